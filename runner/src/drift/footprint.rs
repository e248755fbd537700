//! What a run sends and what it leaves on the machine. Write faults are made of the first, and checks of the second.

use std::sync::Arc;

use teachreplay_engine::computer::recording::{RecordedAnswer, Traffic};
use teachreplay_engine::computer::{PageRequest, Response};
use teachreplay_engine::lists::texts_of;
use teachreplay_engine::replay::{Outcome, ReplayHooks, Stop};
use teachreplay_engine::{Computer, Page, Trouble, Values};
use teachreplay_ground_truth::difference::{Watch, Watched};
use teachreplay_teach::Changes;

use crate::Case;
use crate::run::ReadyApp;
use crate::run::witness::{Judged, NewWitness, Testimonies, Witness};

const WORK_FOLDER: &str = ".";

/// What one run has done.
#[derive(Default)]
pub(crate) struct Footprint {
    /// All that it sent to the app's site.
    pub sent: Vec<PageRequest>,
    /// Those of them that may write, in order.
    pub writes: Vec<Write>,
    /// What has become of the sources that could be read.
    pub watched: Vec<Watched>,
    /// With those that steps read.
    pub values: Values,
    pub were_repeats_refused: bool,
    /// In seconds since 1970.
    began: i64,
}

/// A request that may write.
pub(crate) struct Write {
    /// The number of the step that caused it.
    pub step: usize,
    pub request: PageRequest,
    /// As another run may be given it.
    pub answer: Option<Response>,
}

/// What is noted of a run.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    /// The files, folders and databases to watch. With `None`, those of the case's truth, and the work folder.
    pub sources: Option<Vec<String>>,
    pub has_answers: bool,
    /// The number of the step ahead of which the run is to end.
    pub stop_before: Option<usize>,
}

impl Footprint {
    /// Each input of `case` that is no secret, with the value that it had. A list comes once for each text in it.
    pub fn inputs(&self, case: &Case) -> Vec<(String, String)> {
        let inputs = case.spec.skill.inputs.iter().filter(|input| !input.secret);
        let mut all = Vec::new();
        for input in inputs {
            all.extend(texts_of(&self.values, &input.name).into_iter().map(|text| (input.name.clone(), text)));
        }
        all
    }

    pub fn changes(&self, case: &Case) -> Changes {
        let values: Vec<String> = self.inputs(case).into_iter().map(|(_, value)| value).collect();
        Changes::of(&self.watched, &values, self.began)
    }

    /// Those of the inputs that a write of the task itself carries.
    pub fn carried_inputs(&self, case: &Case) -> Vec<(String, String)> {
        let mut inputs = self.inputs(case);
        inputs.retain(|(_, value)| self.own_writes(case).iter().any(|write| write.request.carries(value)));
        inputs
    }

    fn count_of_inputs(&self, case: &Case, write: &Write) -> usize {
        self.inputs(case).iter().filter(|(_, value)| write.request.carries(value)).count()
    }

    /// The writes of the task itself. The first to carry a secret is a login, if it has at most a name beside that, and
    /// another step writes after it.
    pub fn own_writes(&self, case: &Case) -> &[Write] {
        let secrets = case.spec.skill.inputs.iter().filter(|input| input.secret);
        let secrets: Vec<&String> = secrets.filter_map(|input| self.values.get(&input.name)).collect();
        let login = self.writes.iter().find(|write| secrets.iter().any(|secret| write.request.carries(secret)));
        let login = login.filter(|login| self.count_of_inputs(case, login) <= 1);
        let later = login.and_then(|login| self.writes.iter().position(|write| write.step > login.step));
        &self.writes[later.unwrap_or(0)..]
    }
}

/// The witnesses that leave the footprint of each case in `footprints`.
pub(crate) fn witness(notes: Notes, footprints: Testimonies<Footprint>) -> NewWitness {
    Arc::new(move |case| {
        Box::new(Tracker {
            case: case.clone(),
            notes: notes.clone(),
            watch: None,
            app_url: None,
            first_requests: Vec::new(),
            footprint: Footprint::default(),
            footprints: footprints.clone(),
        })
    })
}

struct Tracker {
    case: Case,
    notes: Notes,
    watch: Option<Watch>,
    app_url: Option<String>,
    /// For each time that a step has begun, its number and that of its first request.
    first_requests: Vec<(usize, usize)>,
    footprint: Footprint,
    footprints: Testimonies<Footprint>,
}

impl Tracker {
    /// The lists of sources to try, the fullest first.
    fn sources(&self, values: &Values) -> Vec<Vec<String>> {
        if let Some(sources) = &self.notes.sources {
            return vec![sources.clone()];
        }
        let of_truth = self.case.stores(values);
        let elsewhere = of_truth
            .iter()
            .filter(|source| source.starts_with(['/', '~']) || source.contains("..") || source.contains("://"));
        vec![elsewhere.cloned().chain([WORK_FOLDER.into()]).collect(), of_truth]
    }

    fn note_requests(&mut self, mut sent: Vec<PageRequest>, traffic: Traffic) {
        let app_url = self.app_url.as_deref();
        sent.retain(|request| app_url.is_some_and(|app_url| request.goes_to_site_of(app_url)));
        let mut exchanges = traffic.exchanges;
        for request in sent.iter().filter(|request| request.is_write_to(app_url)) {
            let own =
                exchanges.iter().position(|it| it.request.method == request.method && it.request.url == request.url);
            let answer = match own.map(|at| exchanges.remove(at).answer) {
                Some(RecordedAnswer::Whole(response)) => Some(for_another_run(response, request)),
                _ => None,
            };
            let step = self.first_requests.iter().rfind(|(_, first)| *first <= request.number).map_or(0, |it| it.0);
            self.footprint.writes.push(Write { step, request: request.clone(), answer });
        }
        self.footprint.sent = sent;
    }
}

/// Another run has a session of its own, and may have the app on another port.
fn for_another_run(mut response: Response, request: &PageRequest) -> Response {
    let origin = url::Url::parse(&request.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    response.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("set-cookie"));
    for (_, location) in response.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("location")) {
        if let Some(path) = location.strip_prefix(&origin).filter(|path| path.starts_with('/')) {
            *location = path.to_owned();
        }
    }
    response
}

impl ReplayHooks for Tracker {
    fn permits(&mut self, number: usize, _: &Values) -> bool {
        self.notes.stop_before != Some(number)
    }

    fn step_begins(&mut self, number: usize, _: &Values, page: &mut dyn Page) {
        if self.app_url.is_some() {
            self.first_requests.extend(page.wire().and_then(|wire| Some((number, wire.request_count().ok()?))));
        }
    }
}

impl Witness for Tracker {
    fn before_replay(&mut self, computer: &mut Computer, app: &ReadyApp, values: &Values) -> Result<(), Trouble> {
        let machine = computer.machine.as_mut();
        self.watch = self.sources(values).iter().find_map(|sources| Watch::begin(machine, sources).ok());
        self.footprint.began = jiff::Timestamp::now().as_second();
        if let Some(wire) = computer.page.wire().filter(|_| self.case.spec.uses_page()) {
            self.app_url.clone_from(&app.browser.app_url);
            wire.watch_bodies();
            if self.notes.has_answers {
                wire.keep_traffic();
            }
        }
        Ok(())
    }

    fn after_replay(&mut self, computer: &mut Computer, outcome: &Outcome) -> Result<(), Trouble> {
        self.footprint.were_repeats_refused = outcome.were_repeats_refused;
        let Some(wire) = computer.page.wire() else { return Ok(()) };
        let traffic = if self.notes.has_answers { wire.take_traffic() } else { None };
        if let Some((_, first)) =
            self.first_requests.first().filter(|_| !matches!(outcome.ending, Err(Stop::Trouble(_))))
        {
            let sent = wire.requests_from(*first)?;
            self.note_requests(sent, traffic.unwrap_or_default());
        }
        Ok(())
    }

    fn after_verdict(&mut self, computer: &mut Computer, judged: &Judged<'_>) {
        let watched = self.watch.take().and_then(|mut watch| watch.differences(computer.machine.as_mut()).ok());
        self.footprint.watched = watched.unwrap_or_default();
        self.footprint.values.clone_from(judged.values);
        self.footprints.give(&self.case.id, std::mem::take(&mut self.footprint));
    }
}
