//! `goto`: loads an address. It has worked if the page loaded with a status below 400.

use super::Behaviour;
use crate::computer::{LoadFailure, Look};
use crate::replay::{Cause, Proof, Reason, Replay, Stop, resolve_url};
use crate::terms::not_blank;
use crate::{Template, Trouble, Values, declare};

declare! {
    /// Loads an address.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Goto {
        /// Loads this address, which may be relative to the app's.
        pub url as "goto": Template = not_blank,
    }
}

impl Behaviour for Goto {
    fn subject(&self, values: &Values) -> String {
        self.url.render_url(values)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let url = resolve_url(replay.plan.app_url, &self.url.render_url(&replay.values)).map_err(Trouble::Failed)?;
        replay.let_page_finish()?;
        let loaded = replay.computer.page.load(&url, replay.current.timeout)?;
        judge_load(replay, &url, loaded)
    }
}

/// Judges what came of going to another page, which `place` names.
pub(super) fn judge_load(
    replay: &mut Replay<'_, '_>,
    place: &str,
    loaded: Result<u16, LoadFailure>,
) -> Result<Proof, Stop> {
    replay.form.sent();
    let problem = match &loaded {
        Ok(..400) => return Ok(Proof::Checked),
        // An app says no with a status like 403. The step's condition is what tells.
        Ok(400..500) if replay.step().is_refused => return Ok(Proof::Checked),
        Ok(status) => format!("{place} answered with status {status}"),
        Err(why) => format!("{place} did not load: {why}"),
    };
    // A page that asks before it is left, and a download, both end the navigation.
    let effects = replay.computer.page.look(&Look::default(), replay.answer_time())?.effects;
    replay.judge_dialogs(&effects.dialogs)?;
    match loaded {
        Err(LoadFailure::Aborted) if replay.step().download.is_some() => return Ok(Proof::Checked),
        Err(LoadFailure::StillLoading(_)) => replay.reason = Some(Reason::StillLoading),
        _ => {}
    }
    Err(Cause::NavigationFailed.because(problem))
}
