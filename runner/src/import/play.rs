//! Plays foreign steps into a lesson. With a browser, each is also done, so that the next finds its page.

use teachreplay_engine::computer::Kind;
use teachreplay_engine::model::Skill;
use teachreplay_engine::replay::{DEFAULT_TIMEOUT, Stop, resolve_url};
use teachreplay_engine::source::Source;
use teachreplay_engine::targets::locate;
use teachreplay_engine::teach::{
    Deed, Draft, Event, Lesson, Line, Observation, Screen, Sighting, Spot, Trajectory, compile, write_step,
};
use teachreplay_engine::{Computer, Template, Trouble};

use super::{Foreign, Locator, Meaning, Recording, id_from};
use crate::teach::perform;

/// What became of one recording.
pub(crate) struct Outcome {
    pub title: String,
    /// The skill, unless there is nothing to make one of.
    pub draft: Option<Draft>,
    /// The steps that were left out to no harm, each with the reason.
    pub needless: Vec<String>,
    /// The steps that matter and are missing, each with the reason.
    pub missing: Vec<String>,
}

/// A browser on the app that was recorded.
pub(crate) struct Stage<'a> {
    pub computer: &'a mut Computer,
    pub url: &'a str,
}

pub(super) fn wait_for(key: &str, spot: &Spot, state: &str) -> Deed {
    Deed::Wait { condition: format!("{key} = {}{state}", spot.target(&Template::literal)) }
}

/// The target of each locator of a step, and the first one's element if it was seen.
type Found = (Vec<Spot>, Option<Sighting>);

struct Player<'a, 'b> {
    lesson: Lesson,
    stage: Option<&'a mut Stage<'b>>,
    /// The origin that the recording began on, which the app's takes the place of.
    origin: Option<String>,
    last_url: String,
}

pub(crate) fn convert(recording: Recording, stage: Option<&mut Stage<'_>>) -> Result<Outcome, Trouble> {
    let (title, base_url, steps) = match recording {
        Recording::Steps { title, base_url, steps } => (title, base_url, steps),
        Recording::Skill(draft, mut missing) => {
            let loaded =
                Skill::parse(&Source::new(&draft.id, &draft.to_string())).and_then(|skill| skill.check_names(&[]));
            missing.extend(loaded.as_ref().err().map(|error| error.message.clone()));
            return Ok(Outcome {
                title: draft.id.clone(),
                draft: loaded.ok().map(|()| draft),
                needless: Vec::new(),
                missing,
            });
        }
    };
    let first = steps.iter().find_map(|step| {
        if let Meaning::Plain(Deed::Goto { url }) = &step.meaning { url::Url::parse(url).ok() } else { None }
    });
    let recorded = base_url.and_then(|url| url::Url::parse(&url).ok()).or(first);
    let origin =
        recorded.map(|url| url.origin()).filter(url::Origin::is_tuple).map(|origin| origin.ascii_serialization());
    let lesson = Lesson::new(Trajectory::new(&id_from(&title)), stage.as_ref().map(|stage| stage.url));
    let mut player = Player { lesson, stage, origin, last_url: String::new() };
    let mut outcome = Outcome { title, draft: None, needless: Vec::new(), missing: Vec::new() };
    for (at, Foreign { label, meaning }) in steps.iter().enumerate() {
        let later =
            steps[at + 1..].iter().map(|step| &step.meaning).find(|meaning| !matches!(meaning, Meaning::Needless(_)));
        let dialog = if let Some(Meaning::Answer(answer)) = later { Some(answer.clone()) } else { None };
        let played = match meaning {
            Meaning::Needless(why) => {
                outcome.needless.push(format!("{label}: {why}"));
                continue;
            }
            Meaning::Shown(url, text) => {
                let lines = text.lines().map(|line| Line { text: teachreplay_engine::names::tidy(line), weight: 0 });
                player.lesson.observe(Observation::Shown(Screen { url: url.clone(), lines: lines.collect() }));
                continue;
            }
            Meaning::Answer(answer) => {
                player.lesson.observe(Observation::Answered(answer.clone()));
                continue;
            }
            Meaning::Impossible(why) => Err(why.clone()),
            Meaning::Plain(deed) => player.play(Event { dialog, ..deed.clone().into() }, None)?,
            Meaning::On(locators, deed) => match player.find_all(locators)? {
                Ok((spots, seen)) => player.play(Event { dialog, ..deed(spots).into() }, seen)?,
                Err(why) => Err(why),
            },
        };
        outcome.missing.extend(played.err().map(|why| format!("{label}: {why}")));
    }
    let mut trajectory = player.lesson.trajectory();
    if trajectory.end.url.is_empty() {
        trajectory.end = Screen { url: player.last_url, lines: Vec::new() };
    }
    match compile(&trajectory) {
        Ok(compiled) => outcome.draft = Some(compiled.draft),
        Err(error) if outcome.missing.is_empty() => outcome.missing.push(error.message),
        Err(_) => {}
    }
    let recorded_on = player
        .origin
        .map(|origin| format!("Recorded on {origin}: give that, or your app's address, as --url or [app] url."));
    outcome.draft.iter_mut().for_each(|draft| draft.notes.extend(recorded_on.clone()));
    Ok(outcome)
}

impl Player<'_, '_> {
    fn find_all(&mut self, locators: &[Locator]) -> Result<Result<Found, String>, Trouble> {
        let (mut spots, mut first) = (Vec::new(), None);
        for locator in locators {
            let seen = self.sight(locator)?;
            let located = seen.as_ref().and_then(|Sighting { element, page }| locate(element, page));
            let selector = locator.selectors.first().map(|chain| chain.join(" ")).unwrap_or_default();
            spots.push(match (located, &locator.spot, &self.stage) {
                (Some(target), ..) => Spot::from(&target),
                (None, Some(spot), _) => spot.clone(),
                (None, None, None) => {
                    return Ok(Err(format!(
                        "it has only a selector, `{selector}`; give --url to find its role and name"
                    )));
                }
                _ if seen.is_some() => {
                    return Ok(Err(format!("`{selector}` finds an element that no role, name or text singles out")));
                }
                _ => return Ok(Err(format!("`{selector}` finds nothing on the page"))),
            });
            first = first.or(seen);
        }
        Ok(Ok((spots, first)))
    }

    fn sight(&mut self, locator: &Locator) -> Result<Option<Sighting>, Trouble> {
        let Some(Stage { computer, .. }) = self.stage.as_deref_mut().filter(|_| !locator.selectors.is_empty()) else {
            return Ok(None);
        };
        for patient in [false, true] {
            if patient {
                crate::workshop::let_settle(computer)?;
            }
            for selector in &locator.selectors {
                if let Some(found) = computer.page.teachable().map(|page| page.sight(selector)).transpose()?.flatten()
                    && locator
                        .spot
                        .iter()
                        .filter_map(|spot| spot.name.as_ref())
                        .all(|name| found.element.name.contains(name))
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Adds a step as what it is on the element that was `seen`, and does it if there is a browser.
    fn play(&mut self, mut event: Event, seen: Option<Sighting>) -> Result<Result<(), String>, Trouble> {
        let element = seen.map(|seen| seen.element).unwrap_or_default();
        let secret = element.password
            || event.deed.parts().1.is_some_and(|spot| spot.label().to_lowercase().contains("password"));
        event.deed = match event.deed {
            Deed::Goto { url } => {
                let inside = self
                    .origin
                    .as_deref()
                    .and_then(|origin| url.strip_prefix(origin))
                    .filter(|rest| rest.is_empty() || rest.starts_with('/'));
                self.last_url =
                    inside.map_or_else(|| url.clone(), |path| if path.is_empty() { "/".into() } else { path.into() });
                Deed::Goto { url: self.last_url.clone() }
            }
            // Recorders note the value of an option, and a skill names its label.
            Deed::Fill { target, value }
                if element.kind == Kind::Select
                    || (element.role.is_empty() && target.role.as_deref() == Some("combobox")) =>
            {
                let option = element.options.iter().find(|option| option.value == value);
                Deed::Select { target, values: vec![option.map_or(value, |option| option.label.clone())] }
            }
            Deed::Click { target } if matches!(element.role.as_str(), "checkbox" | "radio" | "switch") => {
                match element.checked {
                    Some(true) if element.role != "radio" => Deed::Uncheck { target },
                    _ => Deed::Check { target },
                }
            }
            Deed::Click { .. } if element.kind == Kind::Select => return Ok(Ok(())),
            deed => deed,
        };
        self.lesson.add(event.deed.clone(), secret);
        let Some(Stage { computer, url }) = self.stage.as_deref_mut() else { return Ok(Ok(())) };
        // Commands from a file that is only being converted are not run, and nor is anything but the app visited.
        match &event.deed {
            Deed::Run { .. } => return Ok(Ok(())),
            Deed::Goto { url: address } if resolve_url(None, address).is_ok() => {
                return Ok(Err(format!("{address} is not on the app of --url")));
            }
            _ => {}
        }
        let step: String = write_step(&event).iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let done =
            match perform(computer, &format!("{step}timeout = \"{}s\"", DEFAULT_TIMEOUT.as_secs() / 2), Some(url)) {
                Ok(Ok(())) => Ok(()),
                Ok(Err(Stop::Failed(failure))) => Err(format!("{}: {}", failure.cause, failure.message)),
                Ok(Err(Stop::Trouble(trouble))) => return Err(trouble),
                Err(error) => Err(error.message),
            };
        computer
            .page
            .teachable()
            .map(|page| page.screen())
            .transpose()?
            .into_iter()
            .for_each(|screen| self.lesson.observe(Observation::Shown(screen)));
        Ok(done.map_err(|why| {
            format!(
                "it is in the skill, but failed on the app{}",
                if secret { String::new() } else { format!(": {why}") }
            )
        }))
    }
}
