//! Gives each session of a case a private context of its own, and goes over from one to another.

use std::time::Instant;

use teachreplay_engine::Trouble;
use teachreplay_engine::computer::Session;

use super::driver::ContextId;
use super::running::Browser;
use super::state::{Action, Pages, Step};

/// The sessions that a case has opened.
#[derive(Default)]
pub(super) struct Users {
    /// The name of the one in use; `None` for the one in which the case began.
    current: Option<String>,
    waiting: Vec<Waiting>,
}

/// A session as it was left.
struct Waiting {
    name: Option<String>,
    context: ContextId,
    pages: Pages,
}

impl Browser {
    pub(super) fn change_session(&mut self, name: Option<&str>, login: Option<&Session>) -> Result<(), Trouble> {
        if self.users.current.as_deref() == name {
            return Ok(());
        }
        self.catch_up()?;
        self.finish_wipe()?;
        self.close_last_case()?;
        self.collect_snapshots();
        self.state.wiped_origin = None;
        // A wipe goes by the origins of the whole case, which no one context has all been to.
        self.state.case.needs_new_context = true;
        self.users.waiting.push(Waiting {
            name: std::mem::replace(&mut self.users.current, name.map(Into::into)),
            context: self.driver.set_context_aside(),
            pages: self.state.swap_pages(Pages::default()),
        });
        self.state.action = Action::default();
        match self.users.waiting.iter().position(|waiting| waiting.name.as_deref() == name) {
            Some(at) => self.take_up(at),
            None => self.open_session(login)?,
        }
        // What its pages did meanwhile comes in here, and a popup among that stays behind.
        let has_acted = std::mem::take(&mut self.state.case.has_acted);
        self.catch_up()?;
        self.state.case.has_acted = has_acted;
        self.state.action = Action { began: Some(Instant::now()), navigated: true, ..Action::default() };
        self.state.may_have_changed = true;
        let tab = self.tab()?;
        self.driver.activate_tab(&tab);
        Ok(())
    }

    fn open_session(&mut self, login: Option<&Session>) -> Result<(), Trouble> {
        let step = std::mem::take(&mut self.state.step);
        self.open_context()?;
        if let Some(login) = login {
            self.restore_session(login)?;
        }
        self.state.step = step;
        Ok(())
    }

    fn take_up(&mut self, at: usize) {
        let waiting = self.users.waiting.remove(at);
        self.driver.take_up_context(&waiting.context);
        self.state.swap_pages(waiting.pages);
        self.context.is_private = true;
    }

    /// Throws away all sessions of the last case but one, each once its writes have ended.
    pub(super) fn close_other_sessions(&mut self) -> Result<(), Trouble> {
        self.users.current = None;
        while !self.users.waiting.is_empty() {
            self.let_writes_end()?;
            let case = std::mem::take(&mut self.state.case);
            self.discard_context()?;
            self.state.case = case;
            self.state.step = Step::leaving();
            self.take_up(0);
            self.catch_up()?;
        }
        Ok(())
    }
}
