//! `upload`: gives files to a file input, to the chooser that a control opens, or to a drop zone. It has worked if the
//! app took them.

use super::Behaviour;
use crate::computer::{Act, Element, Input, Kind, Performed, Question};
use crate::model::Target;
use crate::replay::find::{Found, Intent, Tried};
use crate::replay::{Cause, Proof, Replay, Stop};
use crate::source::OneOrMany;
use crate::{Template, Trouble, declare};

declare! {
    /// Uploads files.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Upload {
        /// Gives files to this file input, control that opens a file chooser, or drop zone.
        pub target as "upload": Target,
        /// The path of each file on the computer.
        pub files as "file": OneOrMany<Template>,
    }
}

impl Behaviour for Upload {
    fn target(&self) -> Option<&Target> {
        Some(&self.target)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let mut paths = Vec::new();
        for file in self.files.iter().map(|file| file.render(&replay.values)) {
            let missing = || Trouble::Failed(format!("there is no {file} on the computer to upload; add it to `copy`"));
            paths.push(replay.computer.machine.locate(&file)?.ok_or_else(missing)?);
        }
        let found = replay.act_on(&self.target, replay.then_question(), |element, _| match element.kind {
            _ if element.disabled => Intent::blocked("is disabled"),
            Kind::File if paths.len() > 1 && !element.multiple => Intent::blocked("takes one file only"),
            Kind::File => Intent::Act(Act::Upload(element.handle, paths.clone()).into()),
            _ => Intent::Leave,
        })?;
        if found.acted {
            return confirm_input(replay, &found, &paths);
        }
        // A drop that is not taken does nothing, whereas a click on what is no button might do anything.
        let is_button = matches!(found.element.role.as_str(), "button" | "link" | "menuitem");
        if is_button && choose(replay, &found.element, &paths)? {
            return Ok(Proof::NotNeeded);
        }
        if let Tried::Done = replay.act(&Input::DropFiles(found.element.handle, paths.clone()), &found.element)? {
            return Ok(Proof::Reaction(Box::new(found.before)));
        }
        if !is_button && choose(replay, &found.element, &paths)? {
            return Ok(Proof::NotNeeded);
        }
        Err(Cause::TargetBlocked
            .because(format!("{} takes no files: it opens no file chooser, and takes no drop", found.wanted)))
    }
}

/// An input holds its files, unless the app took them out of it at once.
fn confirm_input(replay: &mut Replay<'_, '_>, found: &Found, paths: &[String]) -> Result<Proof, Stop> {
    let names: Vec<&str> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
    let complain = |input: &Element| (input.files != names).then(|| format!("holds {:?}, not {names:?}", input.files));
    let after = replay.confirm(found, complain)?;
    let is_emptied = after.element().is_none_or(|input| input.files.is_empty());
    if is_emptied && (after.view.effects.changed || after.view.effects.requested) {
        return Ok(Proof::Checked);
    }
    after.require()?;
    replay.note_filled();
    Ok(Proof::Checked)
}

/// Clicks a control, and gives the files to the chooser that this opens. Says whether it opened one.
fn choose(replay: &mut Replay<'_, '_>, control: &Element, paths: &[String]) -> Result<bool, Stop> {
    super::widget::act_until_done(replay, &Act::Click(control.handle).into(), control)?;
    let mut wait = replay.begin_wait(Question::default());
    loop {
        let moment = replay.next_calm(&mut wait)?;
        match replay.computer.page.perform(&Input::ChooseFiles(paths.into()), replay.answer_time())? {
            Performed::Done => return Ok(true),
            Performed::Blocked(why) => return Err(Cause::TargetBlocked.because(format!("the file chooser {why}"))),
            Performed::Stale if moment.settled => return Ok(false),
            Performed::Stale | Performed::Interrupted => {}
        }
    }
}
