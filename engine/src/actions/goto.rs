//! `goto`: loads an address. It has worked if the page loaded with a status below 400.

use super::Behaviour;
use crate::computer::{Look, Page};
use crate::replay::{Cause, Proof, Reason, Replay, Stop, resolve_url};
use crate::terms::not_blank;
use crate::{Template, Trouble, Values, declare};
use std::time::Duration;

declare! {
    /// Loads an address.
    #[derive(Clone, Debug)]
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
        load(replay, &url, |page, timeout| page.goto(&url, timeout))
    }
}

/// Goes to another page, which `place` names, and judges what came of that.
pub(super) fn load(
    replay: &mut Replay<'_, '_>,
    place: &str,
    go: impl FnOnce(&mut dyn Page, Duration) -> Result<Result<u16, String>, Trouble>,
) -> Result<Proof, Stop> {
    replay.let_page_finish()?;
    let started = replay.now();
    let loaded = go(replay.computer.page.as_mut(), replay.current.timeout)?;
    replay.current.waits.add_load(replay.now() - started);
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
    if loaded.is_err() && effects.navigation_called_off && replay.step().download.is_some() {
        return Ok(Proof::Checked);
    }
    if loaded.is_err() && effects.navigation_timed_out {
        replay.reason = Some(Reason::StillLoading);
    }
    Err(Cause::NavigationFailed.because(problem))
}
