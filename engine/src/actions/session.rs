//! `session`: goes over to another user's browser.

use super::Behaviour;
use crate::replay::{Proof, Replay, Stop};
use crate::terms::not_blank;
use crate::{Template, Trouble, Values, declare};

declare! {
    /// Changes the session.
    #[derive(Clone, Debug)]
    pub struct Session {
        /// Goes on in the browser of this `[session.NAME]` of the suite, as it was left.
        pub name as "session": Template = not_blank,
    }
}

impl Behaviour for Session {
    fn subject(&self, values: &Values) -> String {
        self.name.render(values)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        let name = self.name.render(&replay.values);
        let sessions = replay.plan.sessions;
        let Some(login) = sessions.logins.get(&name) else {
            return Err(Trouble::Failed(format!("there is no session `{name}`")).into());
        };
        replay.let_page_finish()?;
        replay.form.sent();
        replay.computer.page.sessions()?.change(sessions.browser_of(&name), login.as_ref())?;
        Ok(Proof::Checked)
    }
}
