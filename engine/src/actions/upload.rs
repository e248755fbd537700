//! `upload`: gives files to a file input, to the chooser that a control opens, or to a drop zone. It has worked if the
//! app took them.

use super::Behaviour;
use crate::computer::{Act, Acted, Element, Kind, Look, Obstacle};
use crate::lists::spread_all;
use crate::matching::Candidate;
use crate::names::listed;
use crate::replay::find::{Found, Intent};
use crate::replay::{Cause, Proof, Replay, Status, Stop};
use crate::source::OneOrMany;
use crate::terms::Target;
use crate::{Template, Trouble, declare};

declare! {
    /// Uploads files.
    #[derive(Clone, Debug)]
    pub struct Upload {
        /// Gives files to this file input, control that opens a file chooser, or drop zone.
        pub target as "upload": Target,
        /// The path of each file on the computer. A list input stands for all its items.
        pub files as "file": OneOrMany<Template>,
    }
}

impl Behaviour for Upload {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let files = spread_all(&self.files, &replay.values).map_err(Trouble::Failed)?;
        if files.is_empty() {
            replay.record().status = Status::Skipped;
            return Ok(Proof::Checked);
        }
        let mut paths = Vec::new();
        for file in files.iter().map(|file| file.render(&replay.values)) {
            let missing = || Trouble::Failed(format!("there is no {file} on the computer to upload; add it to `copy`"));
            paths.push(replay.computer.machine.locate(&file)?.ok_or_else(missing)?);
        }
        let found = replay.act_on(&self.target, replay.then_question(), |element, _| match element.kind {
            _ if element.disabled => Intent::blocked("is disabled"),
            Kind::File if paths.len() > 1 && !element.multiple => Intent::blocked("takes one file only"),
            Kind::File => Intent::Act(Act::Upload(element.handle, paths.clone())),
            _ => Intent::NoAction,
        })?;
        if found.acted {
            return confirm_input(replay, found, &paths);
        }
        // A drop that is not taken does nothing, whereas a click on what is no button might do anything.
        let element = &found.element;
        let is_button = match element.role.as_str() {
            "link" => !leads_away(replay, element)?,
            role => matches!(role, "button" | "menuitem"),
        };
        let [first_way, second_way] = if is_button { [choose, drop_on] } else { [drop_on, choose] };
        let were_given = first_way(replay, element, &paths)? || second_way(replay, element, &paths)?;
        if !were_given {
            let why = format!("{} takes no files: it opens no file chooser, and takes no drop", found.wanted);
            return Err(Cause::TargetBlocked.because(why));
        }
        Ok(Proof::ReactionToFiles(Box::new(found.before)))
    }
}

/// Whether a link has the address of a page, and so is no button that opens a file chooser.
fn leads_away(replay: &mut Replay<'_, '_>, link: &Element) -> Result<bool, Trouble> {
    let address = replay.computer.page.inspecting().traits(link.handle)?.address;
    Ok(address.is_some_and(|address| address.starts_with("http") && !address.contains('#')))
}

/// An input holds its files. An app that takes them out of it at once has to show that it did something with them.
fn confirm_input(replay: &mut Replay<'_, '_>, found: Found, paths: &[String]) -> Result<Proof, Stop> {
    let names: Vec<&str> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
    let complain = |input: &Element| {
        let holds_others = !input.files.is_empty() && input.files != names;
        holds_others.then(|| format!("holds {}, not {}", listed(&input.files), listed(&names)))
    };
    let after = replay.confirm(&found, complain)?;
    let is_emptied = after.element().is_none_or(|input| input.files.is_empty());
    after.require()?;
    if is_emptied {
        return Ok(Proof::ReactionToFiles(Box::new(found.before)));
    }
    replay.note_filled();
    Ok(Proof::Checked)
}

/// Drops the files on an element. Says whether it took them.
fn drop_on(replay: &mut Replay<'_, '_>, zone: &Element, paths: &[String]) -> Result<bool, Stop> {
    let mut wait = replay.begin_wait(Look::default());
    loop {
        let why = match replay.perform(&Act::DropFiles(zone.handle, paths.into()), zone)? {
            Acted::Done => return Ok(true),
            Acted::Blocked(Obstacle::IgnoresFiles) => return Ok(false),
            Acted::Blocked(obstacle) => obstacle.to_string(),
            Acted::Stale | Acted::Interrupted | Acted::ClickedOnce => "keeps changing or moving".into(),
        };
        if let Some(end) = replay.next_calm(&mut wait)?.end {
            return Err(Cause::TargetBlocked.because(format!("{} {why} {end}", Candidate::from(zone))));
        }
    }
}

/// Clicks a control, and gives the files to the chooser that this opens. Says whether it opened one.
fn choose(replay: &mut Replay<'_, '_>, control: &Element, paths: &[String]) -> Result<bool, Stop> {
    super::widget::act_until_done(replay, &Act::Click(control.handle), control)?;
    let mut wait = replay.begin_wait(Look::default());
    loop {
        let moment = replay.next_calm(&mut wait)?;
        match replay.computer.page.act(&Act::ChooseFiles(paths.into()), replay.answer_time())? {
            Acted::Done => return Ok(true),
            Acted::Blocked(why) => return Err(Cause::TargetBlocked.because(format!("the file chooser {why}"))),
            Acted::Stale if moment.settled || moment.end.is_some() => return Ok(false),
            Acted::Stale | Acted::Interrupted | Acted::ClickedOnce => {}
        }
    }
}
