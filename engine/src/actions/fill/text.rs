//! What a field is to hold, and whether it does.

use super::Date;
use crate::computer::{Act, Element, Kind, Look};
use crate::names::{holds_value, quoted, tidy};
use crate::replay::conditions::holds_instead;
use crate::replay::find::{Found, Intent};
use crate::replay::form::Filled;
use crate::replay::{Cause, Replay, Stop};

pub(super) struct Text {
    pub(super) value: String,
    /// The day that the value stands for, which a field may show in its own format.
    pub(super) date: Option<Date>,
    pub(super) secret: bool,
    /// Set once an editor has refused a paste.
    pub(super) by_keys: bool,
}

/// Whether an editor shows the same lines. Rich text may fold the spaces within a line, but must add none.
fn has_lines(value: &str, shown: &str) -> bool {
    let lines = |text: &str| -> Vec<String> {
        text.trim_end().lines().map(|line| line.replace('\u{a0}', " ").trim_end().into()).collect()
    };
    let (wanted, shown) = (lines(value), lines(shown));
    let same = |(wanted, shown): (&String, &String)| {
        wanted == shown || (tidy(shown) == *shown && holds_value(&tidy(wanted), shown) && !has_closers(wanted, shown))
    };
    wanted.len() == shown.len() && wanted.iter().zip(&shown).all(same)
}

/// Whether an editor has added brackets or quotes of its own.
fn has_closers(wanted: &str, shown: &str) -> bool {
    let count = |text: &str| text.matches([')', ']', '}', '"', '\'', '`']).count();
    count(shown) > count(wanted)
}

impl Text {
    pub(super) fn intent(&self, element: &Element) -> Intent {
        let value = self.value.clone();
        match element.kind {
            Kind::Field | Kind::Editor if element.read_only => Intent::blocked("is read-only"),
            Kind::Editor if !self.by_keys => Intent::unless_disabled(element, Act::Paste(element.handle, value)),
            Kind::Field | Kind::Editor => Intent::unless_disabled(element, Act::Fill(element.handle, value)),
            Kind::Select => Intent::blocked("takes no text; use `select`"),
            Kind::File => Intent::blocked("takes no text; use `upload`"),
            Kind::Other => Intent::blocked("takes no text"),
        }
    }

    pub(super) fn complaint(&self, field: &Element) -> Option<String> {
        let shown = field.value.as_deref().unwrap_or_default();
        let holds = match field.kind {
            Kind::Editor => has_lines(&self.value, shown),
            _ => holds_value(&self.value, shown) || self.date.is_some_and(|date| date.is_plainly_in(shown)),
        };
        if holds {
            return None;
        }
        Some(if self.secret { "holds another value".into() } else { holds_instead(field, &self.value) })
    }
}

impl Filled for Text {
    /// A field may take its value elsewhere as it is left, as a list of tags does; it may not alter or lose it.
    fn confirm_after_leaving(&self, replay: &mut Replay<'_, '_>, found: &Found) -> Result<(), Stop> {
        let is_emptied = |field: &Element| field.gone || field.value.as_deref() == Some("");
        let after = replay.confirm(found, |field| self.complaint(field).filter(|_| !is_emptied(field)))?;
        after.require()?;
        let Some(field) = after.view.elements[0].as_ref().filter(|field| self.complaint(field).is_some()) else {
            return Ok(());
        };
        if after.view.effects.requested || (field.gone && after.view.effects.changed) {
            return Ok(());
        }
        // A popup that closes is a change too, so the value itself has to show.
        let page = replay.when_calm(Look { texts: vec![tidy(&self.value)], ..Look::default() })?;
        if after.view.effects.changed
            && page.texts.places_of(0).is_some_and(|places| !places.is_empty())
            && self.date.is_none()
        {
            return Ok(());
        }
        let value = if self.secret { "its value".into() } else { quoted(&self.value) };
        Err(Cause::NoEffect.because(format!("{} dropped {value} when it was left", found.wanted)))
    }
}

#[cfg(test)]
mod tests {
    use super::has_lines;

    #[test]
    fn lines_come_back_as_the_same_lines() {
        for (value, shown, same) in [
            ("a\n\nb", "a\n\nb\n", true),
            ("a  b", "a b", true),
            ("a\n  b", "a\n\u{a0} b", true),
            ("a\nb", "a\n\nb", false),
            ("a\nb", "a b", false),
            ("a\n  b", "a\n    b", false),
            ("f(x", "f(x)", false),
        ] {
            assert_eq!(has_lines(value, shown), same, "{value:?} as {shown:?}");
        }
    }
}
