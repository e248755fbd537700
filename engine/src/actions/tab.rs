//! `tab`: makes another tab the current page.

use super::Behaviour;
use crate::computer::{Look, OpenTab, TabChange};
use crate::matching::blank_in;
use crate::names::{quoted, tidy};
use crate::replay::conditions::url_contains;
use crate::replay::{Cause, Proof, Replay, Stop};
use crate::source::{Declared, Diagnostic, Node, Shape, Value};
use crate::terms::not_blank;
use crate::{Template, Values, declare};

declare! {
    /// Changes the tab.
    #[derive(Clone, Debug)]
    pub struct Tab {
        /// The one open tab that holds this `url` and `title`, or "new", or "close" for the one before the current.
        pub(crate) which as "tab": WhichTab,
    }
}

declare! {
    /// What an open tab must hold.
    #[derive(Clone, Debug)]
    pub(crate) struct TabMatch {
        /// Its address contains this.
        pub url: Option<Template> = not_blank,
        /// Its title contains this.
        pub title: Option<Template> = not_blank,
    }
}

/// Which tab becomes the current page.
#[derive(Clone, Debug)]
pub(crate) enum WhichTab {
    /// The one open tab that fits.
    Open(TabMatch),
    /// A new one.
    New,
    /// The one before the current, which is closed.
    Close,
}

impl Value for WhichTab {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        if !node.is_table() {
            let is_new = node.choice(&[("new", true), ("close", false)])?;
            return Ok(if is_new { Self::New } else { Self::Close });
        }
        let wanted = TabMatch::from_node(node, "a tab")?;
        if wanted.url.is_none() && wanted.title.is_none() {
            return Err(node.error("this would fit any tab").help("add url = \"…\" or title = \"…\""));
        }
        Ok(Self::Open(wanted))
    }

    fn shape() -> Shape {
        Shape::Either(vec![Shape::table::<TabMatch>(), Shape::Choice(vec!["new", "close"])])
    }

    fn collect_templates<'a>(&'a mut self, all: &mut Vec<&'a mut Template>) {
        if let Self::Open(wanted) = self {
            wanted.collect_templates(all);
        }
    }
}

impl Behaviour for Tab {
    fn subject(&self, values: &Values) -> String {
        match &self.which {
            WhichTab::Open(wanted) => wanted.describe(values),
            WhichTab::New => "new".into(),
            WhichTab::Close => "close".into(),
        }
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        replay.let_page_finish()?;
        replay.form.sent();
        let change = match &self.which {
            WhichTab::Open(wanted) => TabChange::To(wanted.find(replay)?),
            WhichTab::New => TabChange::New,
            WhichTab::Close if replay.computer.page.tabs()?.list()?.len() < 2 => {
                return Err(Cause::TargetMissing.because("no other tab is open to go back to"));
            }
            WhichTab::Close => TabChange::Close,
        };
        replay.computer.page.tabs()?.change(change)?;
        Ok(Proof::Checked)
    }
}

impl TabMatch {
    fn describe(&self, values: &Values) -> String {
        let mut parts = Vec::new();
        parts.extend(self.url.iter().map(|url| format!("url {}", quoted(&url.render(values)))));
        parts.extend(self.title.iter().map(|title| format!("title {}", quoted(&title.render(values)))));
        parts.join(" and ")
    }

    fn fits(&self, tab: &OpenTab, values: &Values) -> bool {
        let is_blank = self.url.iter().chain(&self.title).any(|text| blank_in(text, values).is_some());
        let has_url = self.url.as_ref().is_none_or(|url| url_contains(&tab.url, &url.render(values)));
        let has_title = self.title.as_ref().is_none_or(|title| tidy(&tab.title).contains(&tidy(&title.render(values))));
        !is_blank && has_url && has_title
    }

    /// Waits until exactly one tab fits, and gives its place.
    fn find(&self, replay: &mut Replay<'_, '_>) -> Result<usize, Stop> {
        let mut wait = replay.begin_wait(Look::default());
        loop {
            let moment = replay.next_calm(&mut wait)?;
            let tabs = replay.computer.page.tabs()?.list()?;
            let fitting: Vec<usize> = (0..tabs.len()).filter(|at| self.fits(&tabs[*at], &replay.values)).collect();
            if let [only] = fitting[..] {
                return Ok(only);
            }
            let Some(end) = moment.end else { continue };
            let open: Vec<String> = tabs.iter().map(|tab| format!("{} at {}", quoted(&tab.title), tab.url)).collect();
            let cause = if fitting.is_empty() { Cause::TargetMissing } else { Cause::TargetAmbiguous };
            let (count, wanted) = (fitting.len(), self.describe(&replay.values));
            return Err(cause.because(format!("{count} tabs have the {wanted} {end}; open are {}", open.join(", "))));
        }
    }
}
