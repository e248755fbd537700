//! `upload`: gives files to a file input. It has worked if the input holds them.

use super::Behaviour;
use crate::computer::{Act, Element, Kind, Look};
use crate::model::Target;
use crate::replay::find::Intent;
use crate::replay::{Proof, Replay, Stop};
use crate::source::OneOrMany;
use crate::{Template, Trouble, declare};

declare! {
    /// Uploads files.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Upload {
        /// Gives files to this file input.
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
        let found = replay.act_on(&self.target, Look::default(), |element, _| match element.kind {
            Kind::File if paths.len() > 1 && !element.multiple => Intent::blocked("takes one file only"),
            Kind::File => Intent::unless_disabled(element, Act::Upload(element.handle, paths.clone())),
            _ => Intent::blocked("takes no files"),
        })?;
        let names: Vec<&str> = paths.iter().filter_map(|path| path.rsplit('/').next()).collect();
        let complain =
            |input: &Element| (input.files != names).then(|| format!("holds {:?}, not {names:?}", input.files));
        replay.confirm(&found, complain)?.require()?;
        replay.note_filled();
        Ok(Proof::Checked)
    }
}
