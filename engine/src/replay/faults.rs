//! Puts a case's write faults into force. The writes of a step are those that begin before the next step does.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use url::Url;

use super::Replay;
use crate::Trouble;
use crate::computer::{Handling, PageRequest, Request, RequestHandler, Response};
use crate::terms::{Fault, WriteFault};

/// The headers that belong to one connection, and that the machine sets by itself.
const OF_THE_CONNECTION: [&str; 4] = ["host", "connection", "content-length", "accept-encoding"];

/// What has become of the write faults of a replay.
#[derive(Default)]
pub(super) struct Faults {
    /// That of the step which began last, if it has any fault.
    in_force: Option<Arc<Saboteur>>,
    /// The places among the case's faults of those that have met a write.
    applied: Vec<usize>,
    /// Whether the app has refused each write that came a second time.
    pub were_repeats_refused: bool,
}

/// Handles the requests of one step.
struct Saboteur {
    /// Each with its place among the case's faults.
    faults: Vec<(usize, Fault)>,
    values: crate::Values,
    app_url: Option<String>,
    met: Mutex<Met>,
}

#[derive(Default)]
struct Met {
    applied: Vec<usize>,
    lost: usize,
    /// The writes that are to arrive again.
    repeats: Vec<PageRequest>,
}

impl Saboteur {
    fn met(&self) -> MutexGuard<'_, Met> {
        self.met.lock()
    }
}

impl RequestHandler for Saboteur {
    fn handle(&self, request: &PageRequest) -> Handling {
        if !request.is_write_to(self.app_url.as_deref()) {
            return Handling::Send;
        }
        let mut met = self.met();
        let mut altered: Option<PageRequest> = None;
        for (place, fault) in &self.faults {
            let sent = altered.as_ref().unwrap_or(request);
            match fault {
                Fault::Lose(answers) => {
                    met.applied.push(*place);
                    met.lost += 1;
                    return Handling::Answer(
                        answers.get(met.lost - 1).cloned().unwrap_or_else(|| empty_answer(request)),
                    );
                }
                Fault::Double if sent.is_known_whole() => met.repeats.push(sent.clone()),
                Fault::Double => continue,
                Fault::Garble(input) => {
                    let texts = crate::lists::texts_of(&self.values, input);
                    let Some(garbled) = texts.iter().find_map(|text| sent.garbled(text)) else { continue };
                    altered = Some(garbled);
                }
            }
            met.applied.push(*place);
        }
        altered.map_or(Handling::Send, |altered| Handling::Alter {
            url: Some(altered.url).filter(|url| *url != request.url),
            body: (altered.body != request.body).then(|| altered.body.into()),
        })
    }
}

fn empty_answer(request: &PageRequest) -> Response {
    Response { status: 200, ..Response::default() }.readable_by(request)
}

fn origin_of(url: Option<&str>) -> Option<String> {
    Some(Url::parse(url?).ok()?.origin().ascii_serialization())
}

impl Replay<'_, '_> {
    /// Ends the faults of the last step, and begins those of the step at `at`.
    pub(super) fn begin_faults(&mut self, at: usize) -> Result<(), Trouble> {
        self.end_faults()?;
        let own = self.plan.faults.iter().enumerate().filter(|(_, fault)| fault.at == at);
        let faults: Vec<(usize, Fault)> = own.map(|(place, it)| (place, it.fault.clone())).collect();
        if faults.is_empty() {
            return Ok(());
        }
        let Some(wire) = self.computer.page.wire() else {
            return Err(Trouble::Failed("a write fault needs a browser, and this computer has none".into()));
        };
        let app_url = self.plan.app_url.map(Into::into);
        let saboteur = Arc::new(Saboteur { faults, values: self.values.clone(), app_url, met: Mutex::default() });
        wire.handle_with(Some(saboteur.clone()));
        self.faults.in_force = Some(saboteur);
        Ok(())
    }

    /// Lets the writes of a step with faults end, and then sends again those that are to arrive twice.
    pub(super) fn end_faults(&mut self) -> Result<(), Trouble> {
        if self.faults.in_force.is_none() {
            return Ok(());
        }
        let ended = self.let_writes_end();
        let Met { applied, repeats, .. } = self.lift_faults();
        ended?;
        self.faults.applied.extend(applied);
        let statuses = repeats.iter().map(|write| self.repeat(write)).collect::<Result<Vec<_>, _>>()?;
        self.faults.were_repeats_refused |= !statuses.is_empty() && statuses.iter().all(|status| *status >= 400);
        Ok(())
    }

    /// Has requests go their way again.
    fn lift_faults(&mut self) -> Met {
        let Some(saboteur) = self.faults.in_force.take() else { return Met::default() };
        if let Some(wire) = self.computer.page.wire() {
            wire.handle_with(None);
        }
        std::mem::take(&mut *saboteur.met())
    }

    /// The same after trouble, when nothing more is sent.
    pub(super) fn drop_faults(&mut self) {
        self.lift_faults();
    }

    /// Sends a write once more, from the machine, so that the page knows nothing of it. Gives the status of its answer.
    fn repeat(&mut self, write: &PageRequest) -> Result<u16, Trouble> {
        // The browser may know the app by another address than the machine does.
        let origins = origin_of(self.plan.app_url).zip(origin_of(self.plan.app_url_on_machine));
        let on_machine = |text: &str| match &origins {
            Some((in_browser, on_machine)) if text.starts_with(in_browser) => text.replacen(in_browser, on_machine, 1),
            _ => text.to_owned(),
        };
        let mut request = Request::new(on_machine(&write.url), self.plan.timeout);
        request.method.clone_from(&write.method);
        request.body = Some(write.body.clone().into());
        for (name, value) in &write.headers {
            if !OF_THE_CONNECTION.contains(&name.to_lowercase().as_str()) {
                request.headers.push((name.clone(), on_machine(value)));
            }
        }
        let cookies = self.computer.page.sessions()?.cookies(&write.url)?;
        if !cookies.is_empty() {
            request.add_missing_header("Cookie", &cookies.join("; "));
        }
        if let Some(browser) = self.plan.browser {
            request.add_app_credentials(self.plan.app_url_on_machine, browser);
        }
        let answered = self.computer.machine.request(&request)?;
        let unsent = |why| Trouble::Failed(format!("{} could not be sent a second time: {why}", write.shown_route()));
        answered.map(|reply| reply.status).map_err(unsent)
    }

    /// The error for the first write fault that never took place.
    pub(super) fn unapplied_fault(&self) -> Option<String> {
        let mut all = self.plan.faults.iter().enumerate();
        let (_, WriteFault { at, fault, span }) = all.find(|(place, _)| !self.faults.applied.contains(place))?;
        let write = match fault {
            Fault::Lose(_) => "no write".into(),
            Fault::Double => "no write that can be sent again".into(),
            Fault::Garble(input) => format!("no write in which {input} can be altered"),
        };
        let step = self.plan.steps.get(*at).map_or((at + 1).to_string(), |step| step.number.clone());
        Some(format!("the drift `{}` at {} never applied: step {step} sent {write}", fault.kind(), span.place()))
    }
}
