//! The steps for what the teacher does with the browser's own controls, and with the panel.

use teachreplay_engine::computer::recording::{Browsing, PanelTool};
use teachreplay_engine::computer::{Kind, OpenTab};
use teachreplay_engine::names::tidy;

use super::TeachSession;
use super::choices;
use crate::compile::{Flow, stable_path};
use crate::trajectory::{Choice, RecordedAction, RecordedStep, RecordedTab};
use teachreplay_engine::computer::Handle;
use teachreplay_engine::targets::Purpose;

impl TeachSession {
    pub(super) fn action_of(&self, browsing: &Browsing) -> RecordedAction {
        let go = |direction: &str| RecordedAction::Go { direction: direction.into() };
        let tab = match browsing {
            Browsing::Back => return go("back"),
            Browsing::Forward => return go("forward"),
            Browsing::Reload => return go("reload"),
            Browsing::NewTab => Some(RecordedTab::New),
            Browsing::ToTab { tab, others } => self.tell_apart(tab, others),
        };
        let todo =
            || RecordedAction::Todo { what: "went to a tab that no address or title tells from the others".into() };
        tab.map_or_else(todo, |tab| RecordedAction::Tab { tab })
    }

    /// What only this tab has: a part of its address that has no id in it, or else its title, or else its whole address.
    fn tell_apart(&self, tab: &OpenTab, others: &[OpenTab]) -> Option<RecordedTab> {
        let url = self.relative(&tab.url);
        let is_own_url = |part: &String| !others.iter().any(|other| other.url.contains(part.as_str()));
        let is_own_title = !tab.title.is_empty() && !others.iter().any(|other| other.title.contains(&tab.title));
        let by_path = stable_path(&url, &Flow::default()).filter(is_own_url).map(RecordedTab::Url);
        let by_title = is_own_title.then(|| RecordedTab::Title(tab.title.clone()));
        by_path.or(by_title).or(Some(url).filter(is_own_url).map(RecordedTab::Url))
    }

    /// Takes in what the teacher has said of an element by pointing at it.
    pub(super) fn use_tool(&mut self, tool: PanelTool, handle: Handle) {
        let purpose = if tool == PanelTool::Remember { Purpose::Read } else { Purpose::Act };
        let subject = self.journal.subject(handle, purpose);
        let label = match purpose {
            Purpose::Read => self.journal.label_by(handle, |page, place| Some(choices::label_of_value(page, place))),
            _ => self.journal.label_by(handle, |page, place| Some(choices::label_of_marked_words(page, place))),
        };
        let own_choice = self.journal.label_by(handle, choices::by_own_words).filter(|_| purpose == Purpose::Act);
        let label = own_choice.or(label).unwrap_or_default();
        let element = &subject.element;
        if element.password {
            self.warnings.push("that field holds a secret, which no step compares or stores".into());
            return;
        }
        let is_field = element.kind != Kind::Other;
        let words = element
            .value
            .clone()
            .unwrap_or_else(|| tidy(if element.text.is_empty() { &element.name } else { &element.text }));
        let target = subject.target.clone();
        let action = match tool {
            PanelTool::Input if words.is_empty() => {
                return self.warnings.push("that has no words to make an input of".into());
            }
            PanelTool::Input => return self.trajectory.inputs.push(Choice::new(label, words)),
            PanelTool::Expect if !is_field && element.checked.is_none() && !element.text.is_empty() => {
                RecordedAction::Expect { target: None, value: Some(words), checked: None }
            }
            _ if target.is_none() => {
                return self.warnings.push("no target singles that out; point at something else".into());
            }
            PanelTool::Expect => {
                RecordedAction::Expect { target, value: element.value.clone(), checked: element.checked }
            }
            _ if words.is_empty() => return self.warnings.push("that shows no value to remember".into()),
            _ => RecordedAction::Read { target, label, value: words },
        };
        let choices = if action.target().is_some() { subject.choices } else { Vec::new() };
        self.journal.add_step(RecordedStep { choices, ..action.into() }, false);
    }
}
