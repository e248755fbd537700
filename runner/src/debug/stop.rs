//! One pause of the replay: says where it stands, and does what the person types until one of those goes on.

use std::time::Duration;

use itertools::Itertools;
use teachreplay_engine::computer::{Handle, Look};
use teachreplay_engine::matching::Wanted;
use teachreplay_engine::model::{Skill, Step};
use teachreplay_engine::names::quoted;
use teachreplay_engine::replay::{Cause, Failure, NoHooks, Pause, Resume, StepRecord, Stop, outline_up_to};
use teachreplay_engine::secrets::{Secrets, mask_credentials};
use teachreplay_engine::source::Source;
use teachreplay_engine::surveyed::SurveyedPage;
use teachreplay_engine::{Diagnostic, Trouble, targets};
use teachreplay_reports::{CaseResult, Evidence, Replay, Verdict, explain};

use super::command::{Command, HELP};
use super::prompt::Typed;
use super::{Debugger, Running, reload};
use crate::Suite;
use crate::inspect::{MAX_ELEMENTS, listing, without_a_role};
use crate::run::evidence::said_at;
use crate::run::witness::AtPause;
use crate::suite::UNIQUE;

/// How often the page is looked after while a line is awaited.
const ATTENTION: Duration = Duration::from_millis(100);

type Resuming = Resume<&'static Skill>;

pub(super) struct Stopped<'s, 'p, 'a, 't> {
    pub debugger: &'s mut Debugger,
    pub pause: &'s mut Pause<'p>,
    pub around: &'s mut AtPause<'a, 't>,
}

/// Why a command came to nothing.
enum Problem {
    /// The person is told, and may type another.
    Mistake(Diagnostic),
    /// The computer has gone.
    Ended(Trouble),
}

impl From<Diagnostic> for Problem {
    fn from(error: Diagnostic) -> Self {
        Self::Mistake(error)
    }
}

impl From<Trouble> for Problem {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Failed(why) => Self::Mistake(Diagnostic::new(why)),
            other => Self::Ended(other),
        }
    }
}

impl Stopped<'_, '_, '_, '_> {
    pub fn attend(mut self) -> Resuming {
        self.print_steps_that_ran();
        let is_at_a_step = self.pause.failure.is_none() && self.next_step().is_some();
        match self.debugger.running {
            Running::ToTheEnd if is_at_a_step => return Resume::Go,
            Running::Until { place, beyond } if is_at_a_step && self.pause.at != place && self.pause.at < beyond => {
                return Resume::Go;
            }
            _ => self.debugger.running = Running::OneStep,
        }
        let resume = self.converse();
        self.debugger.was_left = is_at_a_step && matches!(resume, Ok(Resume::Quit));
        let resume = resume.unwrap_or_else(|trouble| {
            self.debugger.prompt.abandon();
            self.print(&format!("{trouble}\n"));
            Resume::Quit
        });
        self.debugger.has_reloaded = matches!(resume, Resume::With(_));
        if let Some(picking) = self.pause.computer.page.picking() {
            picking.show(None, &[]);
        }
        resume
    }

    fn converse(&mut self) -> Result<Resuming, Trouble> {
        let mut done = self.tell_where().map(|()| None);
        loop {
            match done {
                Ok(Some(resume)) => return Ok(resume),
                Ok(None) => {}
                Err(Problem::Mistake(error)) => self.print(&explain::diagnostic(&error)),
                Err(Problem::Ended(trouble)) => return Err(trouble),
            }
            let Some(line) = self.next_line()? else { return Ok(Resume::Quit) };
            done = Command::parse(&line).map_err(Problem::from).and_then(|command| self.obey(command));
        }
    }

    fn obey(&mut self, command: Command) -> Result<Option<Resuming>, Problem> {
        match command {
            Command::Step => return self.go(Running::OneStep),
            Command::Continue => return self.go(Running::ToTheEnd),
            Command::Until(step) => return self.go(self.until(&step)?),
            Command::Skip if self.next_step().is_none() => return Err(Diagnostic::new("no step is left").into()),
            Command::Skip => {
                self.debugger.was_helped = true;
                return Ok(Some(Resume::Skip));
            }
            Command::Reload => return Ok(Some(Resume::With(self.reload()?))),
            Command::Quit => return Ok(Some(Resume::Quit)),
            Command::Inspect { all } => self.inspect(all)?,
            Command::Truth => self.read_truth()?,
            Command::Try(step) => self.try_step(&step)?,
            Command::Help => self.print(HELP),
        }
        Ok(None)
    }

    fn go(&mut self, running: Running) -> Result<Option<Resuming>, Problem> {
        let has_failed = self.pause.failure.is_some();
        if self.next_step().is_none() && !has_failed {
            return Err(Diagnostic::new("no step is left").help("`quit` gives the verdict").into());
        }
        if matches!(running, Running::Until { place, .. } if place == self.pause.at) && self.pause.round.is_none() {
            return self.tell_next_step().map(|()| None);
        }
        if running != Running::OneStep && self.may_have_acted() && !self.debugger.has_reloaded {
            let error = Diagnostic::new("the step that failed may have reached the app already");
            return Err(error.help("an empty line does it again, and `skip` goes past it").into());
        }
        self.debugger.was_helped |= has_failed;
        self.debugger.running = running;
        Ok(Some(Resume::Go))
    }

    fn next_step(&self) -> Option<&Step> {
        self.debugger.skill.steps.get(self.pause.at)
    }

    /// Whether the step that has failed did so after it had done something.
    fn may_have_acted(&self) -> bool {
        let Some((failure, step)) = self.pause.failure.zip(self.next_step()) else { return false };
        let found_nothing =
            matches!(failure.cause, Cause::TargetMissing | Cause::TargetAmbiguous | Cause::TargetBlocked);
        !self.is_at_success() && (!found_nothing || step.group().is_some())
    }

    /// Whether what has failed is a `[success]`: the skill's, or that of one which it uses.
    fn is_at_success(&self) -> bool {
        self.pause.failure.is_some_and(|failure| failure.cause == Cause::SuccessUnmet)
    }

    /// The way to the next step with this id or number. In a loop, that may be one of the next round.
    fn until(&self, name: &str) -> Result<Running, Diagnostic> {
        let (skill, at) = (&self.debugger.skill, self.pause.at);
        let names_of = |step: &'_ Step| -> Vec<String> { step.id.iter().chain(&step.used_by).cloned().collect() };
        let is_meant = |place: &usize| {
            let step = &skill.steps[*place];
            step.number == name || names_of(step).iter().any(|own| own == name)
        };
        if let Some(place) = (at..skill.steps.len()).find(is_meant) {
            return Ok(Running::Until { place, beyond: place + 1 });
        }
        let group = (0..at).map(|head| skill.extent_of(head)).find(|steps| steps.contains(&at));
        if let Some(steps) = group.filter(|_| self.pause.round.is_some())
            && let Some(place) = (steps.start + 1..at).find(is_meant)
        {
            return Ok(Running::Until { place, beyond: steps.end });
        }
        if (0..at).any(|place| is_meant(&place)) {
            return Err(Diagnostic::new(format!("step {name} has run already")));
        }
        let known: Vec<String> = skill.steps.iter().flat_map(names_of).unique().collect();
        Err(Diagnostic::new(format!("the skill has no step `{name}`")).suggest(name, known.iter().map(String::as_str)))
    }

    fn print(&mut self, text: &str) {
        self.debugger.prompt.print(&self.around.secrets.redact(text));
    }

    fn print_steps_that_ran(&mut self) {
        let records = self.pause.records;
        let new = (self.debugger.printed..records.len()).filter(|index| !records[*index].is_group());
        let text: String = new.map(|index| explain::step(&records[index], &records[index].number_at(index))).collect();
        self.debugger.printed = records.len();
        self.print(&text);
    }

    fn tell_where(&mut self) -> Result<(), Problem> {
        match self.pause.failure {
            Some(_) if self.debugger.has_reloaded && !self.is_at_success() => self.tell_next_step(),
            Some(failure) => {
                self.print_failure(failure, self.pause.records);
                let again = if self.is_at_success() { "looks again" } else { "does the step again" };
                self.print(&format!("stopped at the failure: an empty line {again}; `help` lists the commands\n"));
                Ok(())
            }
            None if self.next_step().is_some() => self.tell_next_step(),
            None => {
                self.print("the replay has reached its end\n");
                self.read_truth()
            }
        }
    }

    fn tell_next_step(&mut self) -> Result<(), Problem> {
        let Some(step) = self.next_step() else { return Ok(()) };
        let id = step.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        let round = self.pause.round.as_ref().map(|round| format!(" in {round}")).unwrap_or_default();
        let subject = step.action.subject(self.pause.values);
        let mut line = format!("next: step {}{id}{round}: {} {subject}", step.number, step.action.name());
        match self.find_target()?.map(|found| found.len()) {
            Some(0) => line.push_str(", which is not on the page now"),
            Some(count @ 2..) => line.push_str(&format!(", which fits {count} elements")),
            _ => {}
        }
        self.print(&explain::plain(&format!("{line}\n")));
        Ok(())
    }

    fn print_failure(&mut self, failure: &Failure, steps: &[StepRecord]) {
        let said = if self.uses_page() {
            said_at(failure, &self.debugger.skill, self.pause.computer.page.as_mut())
        } else {
            Vec::new()
        };
        let result = CaseResult {
            id: self.debugger.case.id.clone(),
            verdict: Verdict::Failed,
            replay: Replay::Failed,
            failure: Some(failure.clone()),
            steps: steps.into(),
            evidence: Some(Box::new(Evidence {
                said: said.into_iter().map(|(said, _)| said).collect(),
                ..Evidence::default()
            })),
            ..CaseResult::default()
        };
        self.print(&explain::red_case(&result));
    }

    fn uses_page(&self) -> bool {
        self.debugger.case.spec.uses_page()
    }

    /// The elements that the next step's target means now, if it has one.
    fn find_target(&mut self) -> Result<Option<Vec<Handle>>, Trouble> {
        let Some(target) = self.next_step().and_then(|step| step.action.target()) else { return Ok(None) };
        let wanted = Wanted::of(target, self.pause.values);
        let look = Look { queries: vec![wanted.query()], ..Look::default() };
        let view = self.pause.computer.page.look(&look, self.debugger.case.spec.timeout)?;
        Ok(view.found.first().map(|found| wanted.matches(found).elements.iter().map(|it| it.handle).collect()))
    }

    /// `None` at the end of the input. The page is looked after meanwhile.
    fn next_line(&mut self) -> Result<Option<String>, Trouble> {
        loop {
            self.debugger.cancel.check()?;
            match self.debugger.prompt.poll(ATTENTION) {
                Typed::Line(line) => return Ok(Some(line)),
                Typed::End => return Ok(None),
                Typed::NothingYet if self.uses_page() => match self.offer_picker() {
                    Ok(()) => self.debugger.page_trouble = None,
                    Err(Trouble::Failed(why)) => {
                        if self.debugger.page_trouble.replace(why.clone()).is_none() {
                            self.print(&format!("{why}\n"));
                        }
                    }
                    Err(trouble) => return Err(trouble),
                },
                Typed::NothingYet => {}
            }
        }
    }

    /// Marks the next step's target, and prints that of each element that the person has clicked.
    fn offer_picker(&mut self) -> Result<(), Trouble> {
        self.pause.computer.page.look(&Look::default(), self.debugger.case.spec.timeout)?;
        let marked = self.find_target()?.unwrap_or_default();
        let title = self.next_step().map_or_else(|| "At the end".into(), |step| format!("Before step {}", step.number));
        let is_shown = self.debugger.is_shown;
        let Some(picking) = self.pause.computer.page.picking().filter(|_| is_shown) else { return Ok(()) };
        picking.show(Some(&title), &marked);
        for seen in picking.take_picked()? {
            let page = SurveyedPage::from(seen.survey);
            let target = page.place_of(seen.element.handle).and_then(|place| targets::best(&page, place));
            let line = target.map_or_else(|| "# no target singles that out".into(), |it| it.literal().to_string());
            self.print(&explain::plain(&format!("{line}\n")));
        }
        Ok(())
    }

    fn inspect(&mut self, all: bool) -> Result<(), Problem> {
        if !self.uses_page() {
            return Err(Diagnostic::new("this case works on no page").into());
        }
        let page = self.pause.computer.page.as_mut();
        let timeout = self.debugger.case.spec.timeout;
        let url = mask_credentials(&page.look(&Look::default(), timeout)?.url);
        let elements = listing(&outline_up_to(MAX_ELEMENTS, page, timeout)?, MAX_ELEMENTS, all);
        let text = format!("# {url}\n{elements}{}", without_a_role(page)?);
        self.print(&explain::plain(&text));
        Ok(())
    }

    fn read_truth(&mut self) -> Result<(), Problem> {
        let checks = &self.debugger.case.spec.truth;
        let names: Vec<&str> = checks.iter().flat_map(|check| check.templates()).flat_map(|it| it.names()).collect();
        let is_unread = |name: &&str| names.contains(name) && !self.pause.values.contains_key(*name);
        if let Some(name) = self.debugger.case.spec.skill.read_names().find(is_unread) {
            return Err(Diagnostic::new(format!("a check needs `{{{{{name}}}}}`, which no step has read yet")).into());
        }
        let findings = self.around.truth.after(self.pause.computer.machine.as_mut(), self.pause.values)?.findings;
        if findings.is_empty() {
            self.print("this case has no ground truth\n");
        }
        for finding in &findings {
            let state = if finding.held { "holds: " } else { "broken:" };
            let words = explain::finding(finding).replace('\n', "\n        ");
            self.print(&explain::plain(&format!("{state} {words}\n")));
        }
        Ok(())
    }

    fn try_step(&mut self, step: &str) -> Result<(), Problem> {
        // A step on a page loads only with a `[success]`.
        let text = format!("id = \"tried\"\nsuccess.url = \":\"\nstep = [\n{step}\n]");
        let path = self.debugger.case.spec.skill.span.source().path().with_file_name("the typed step");
        let mut skill = Skill::parse(&Source::new(path, &text))?;
        skill.success = None;
        if skill.uses_page() && !self.uses_page() {
            return Err(Diagnostic::new("this case works on no page").into());
        }
        skill.check_names(&self.pause.values.keys().map(String::as_str).collect::<Vec<_>>())?;
        self.debugger.was_helped = true;
        let values = self.pause.values.clone();
        let mut replayer = self.around.app.replayer(&skill, &values, self.debugger.case.spec.timeout);
        // The case's own are in force already.
        replayer.stubs = &[];
        let outcome = replayer.replay(self.pause.computer, &mut NoHooks).outcome;
        let on_passwords =
            skill.steps.iter().zip(&outcome.elements).filter(|(_, it)| it.as_ref().is_some_and(|it| it.password));
        let typed = on_passwords.filter_map(|(step, _)| step.password_in(&values));
        self.learn_secrets(skill.secrets(&outcome.values).into_iter().chain(typed).collect());
        for name in skill.read_names() {
            if let Some(value) = outcome.values.get(name) {
                self.pause.values.insert(name.into(), value.clone());
                self.print(&format!("{name} = {}\n", quoted(value)));
            }
        }
        match outcome.ending {
            Ok(()) => self.print(&outcome.steps.iter().map(|step| explain::step(step, "-")).collect::<String>()),
            Err(Stop::Failed(failure)) => self.print_failure(&failure, &outcome.steps),
            Err(Stop::Trouble(trouble)) => return Err(trouble.into()),
        }
        Ok(())
    }

    fn learn_secrets(&mut self, secrets: Vec<String>) {
        *self.around.secrets = Secrets::new(secrets).and(self.around.secrets);
    }

    /// The replay keeps what this gives for as long as it runs, and a person asks for few.
    fn reload(&mut self) -> Result<&'static Skill, Problem> {
        let old = &self.debugger.case;
        let suites = Suite::load_some(&old.suite.root, &self.debugger.overrides, |path| path == old.suite.path)?;
        let mut cases = suites.into_iter().flat_map(|suite| suite.cases);
        let Some(case) =
            cases.find(|case| case.spec.name == old.spec.name && old.id.starts_with(&case.id) && case.row == old.row)
        else {
            return Err(Diagnostic::new(format!("the suite no longer has the case {}", old.id)).into());
        };
        let running = &self.debugger.skill;
        let has_run = self.is_at_success() && self.next_step().is_some();
        let next = if has_run { running.extent_of(self.pause.at).end } else { self.pause.at };
        let skill = reload::spliced(running, next, &self.debugger.skill_in_file, case.spec.replayed())?;
        if skill.uses_page() && !self.uses_page() {
            return Err(Diagnostic::new("the case began with no page").help("quit, and begin again").into());
        }
        // What `setup` and the steps so far have used stays as it is.
        let values = case.values(&self.pause.values[UNIQUE]);
        self.learn_secrets(case.secrets(&values));
        for (name, value) in values {
            self.pause.values.entry(name).or_insert(value);
        }
        self.debugger.skill = skill.clone();
        self.debugger.skill_in_file = case.spec.replayed().clone();
        self.debugger.was_helped = true;
        self.print("the skill was read again; the case keeps its values and its checks\n");
        Ok(Box::leak(Box::new(skill)))
    }
}
