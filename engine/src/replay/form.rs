//! Keeps what steps have filled in until a click or a key sends it.

use super::find::Found;
use super::wait::Moment;
use super::{ActionKind, Cause, Replay, Stop};
use crate::computer::{Act, Element, Handle, Look, WidgetQuestion};
use crate::matching::Wanted;

/// What has been filled in since the last click or key.
#[derive(Default)]
pub(crate) struct Form {
    /// The steps that set a control.
    unsent: Vec<usize>,
    /// A filled field that still has the focus, although a script waits for it to lose it.
    pub focused: Option<FocusedField>,
    /// The button that was given the focus as that field was left.
    focused_ahead: Option<Handle>,
}

/// A filled field that is checked once more when it is left.
pub(crate) struct FocusedField {
    /// The step that filled it.
    pub step: usize,
    pub found: Found,
    pub filled: Box<dyn Filled>,
}

/// What was put into a field.
pub(crate) trait Filled {
    /// Fails unless the field still holds it, now that the focus has left.
    fn confirm_after_leaving(&self, replay: &mut Replay<'_, '_>, found: &Found) -> Result<(), Stop>;
}

/// The roles of what typing into a field brings up. Leaving the field first might take it away again.
const RESULTS: [&str; 10] =
    ["option", "menuitem", "link", "listitem", "row", "cell", "gridcell", "treeitem", "generic", "paragraph"];

impl Form {
    pub fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Stops watching the fields of the steps from that position on.
    pub fn forget_steps_from(&mut self, first: usize) {
        self.unsent.retain(|step| *step < first);
    }

    /// Forgets the fields: the page has been given its chance to send them.
    pub fn sent(&mut self) {
        *self = Self::default();
    }
}

/// A filled field, watched while the step that will send it waits for its own target.
pub(super) struct FilledField {
    /// The step that set it.
    step: usize,
    pub wanted: Wanted,
    /// What it held at the first look, once there has been one. The inner value is `None` if it was not found.
    at_first: Option<Option<Content>>,
}

#[derive(Clone, PartialEq)]
struct Content {
    value: Option<String>,
    checked: Option<bool>,
    files: Vec<String>,
}

impl Content {
    fn of(element: &Element) -> Self {
        Self { value: element.value.clone(), checked: element.checked, files: element.files.clone() }
    }
}

impl Replay<'_, '_> {
    /// Notes that the current step has set a control, which a later step will send.
    pub fn note_filled(&mut self) {
        self.form.unsent.push(self.current.at);
    }

    /// Takes the focus from the last filled field, if a script waits for that. Says whether it did.
    pub fn leave_field(&mut self) -> Result<bool, Stop> {
        let Some(field) = self.form.focused.take() else { return Ok(false) };
        self.leave(&field, None)?;
        Ok(true)
    }

    /// Like [`Self::leave_field`], where acting on `next` would leave the field anyway. A widget that drops its value
    /// then is found out before anything is sent.
    pub fn leave_field_for(&mut self, next: &Element) -> Result<bool, Stop> {
        let Some(field) = self.form.focused.take() else { return Ok(false) };
        let control = field.found.element.handle;
        if control == next.handle || RESULTS.contains(&next.role.as_str()) {
            return Ok(false);
        }
        let question = Look { widget: Some(WidgetQuestion { control, other: Some(next.handle) }), ..Look::default() };
        let Some(widget) = self.computer.page.look(&question, self.answer_time())?.widget else { return Ok(false) };
        let is_its_own = widget.popups.iter().any(|popup| popup.holds_other && (popup.floats || popup.named));
        if is_its_own || !widget.control.focused {
            return Ok(false);
        }
        self.form.focused_ahead = Some(next.handle).filter(|_| next.role == "button");
        self.leave(&field, self.form.focused_ahead)?;
        Ok(true)
    }

    /// The focus that a button was given ahead of its click matters to that step alone.
    pub(super) fn forget_focus_ahead(&mut self) {
        self.form.focused_ahead = None;
    }

    /// Takes the focus from the button that was given it ahead of its click, which may have changed its words. Says
    /// whether there was one.
    pub(super) fn take_focus_back(&mut self) -> Result<bool, Stop> {
        let Some(button) = self.form.focused_ahead.take() else { return Ok(false) };
        self.look_ahead = None;
        self.computer.page.act(&Act::Leave { field: button, towards: None }, self.answer_time())?;
        Ok(true)
    }

    fn leave(&mut self, field: &FocusedField, towards: Option<Handle>) -> Result<(), Stop> {
        let leave = Act::Leave { field: field.found.element.handle, towards };
        self.look_ahead = None;
        self.computer.page.act(&leave, self.answer_time())?;
        field.filled.confirm_after_leaving(self, &field.found).map_err(|stop| self.blame(field.step, stop))
    }

    /// Lets the page send what it was given. A command or another page that follows may count on that.
    pub fn let_page_finish(&mut self) -> Result<(), Stop> {
        if self.has_acted {
            self.leave_field()?;
            self.let_writes_end()?;
        }
        Ok(())
    }

    /// If the current step may send the form, adds the filled fields to its look, right after its own target.
    pub(super) fn watch_filled_fields(&self, question: &mut Look) -> Vec<FilledField> {
        let fields = self.fields_sent_by(self.current.at, None);
        question.queries.splice(1..1, fields.iter().map(|field| field.wanted.query()));
        fields
    }

    /// The filled fields that the step `at` may send. `filling` is a step that is about to have set one more.
    pub(super) fn fields_sent_by(&self, at: usize, filling: Option<usize>) -> Vec<FilledField> {
        let mut fields = Vec::new();
        if matches!(self.plan.steps[at].action.kind(), ActionKind::Click | ActionKind::Press) {
            let earlier = self.form.unsent.iter().copied().filter(|step| Some(*step) != filling);
            for step in earlier.chain(filling) {
                let target = self.plan.steps[step].action.target();
                fields.extend(target.map(|target| FilledField { step, wanted: self.wanted(target), at_first: None }));
            }
        }
        fields
    }

    /// Sets again, once, a field that the page put back while the step waited, as late hydration does.
    /// Says whether it did.
    pub(super) fn refill_emptied_field(&mut self, fields: &mut [FilledField], moment: &Moment) -> Result<bool, Stop> {
        for (field, found) in fields.iter_mut().zip(&moment.view.found[1..]) {
            let now = field.wanted.matches(found).only().map(Content::of);
            let at_first = field.at_first.get_or_insert_with(|| now.clone());
            let (Some(at_first), Some(now)) = (at_first, now) else { continue };
            let untouched = self.elements[field.step].as_ref().map(Content::of);
            let is_empty = now.value.as_deref() == Some("") || Some(&now) == untouched.as_ref();
            if moment.calm && *at_first != now && is_empty {
                self.refill(field).map_err(|stop| self.blame(field.step, stop))?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn refill(&mut self, field: &FilledField) -> Result<(), Stop> {
        if std::mem::replace(&mut self.records[self.latest_records[field.step]].retried, true) {
            return Err(Cause::NoEffect.because(format!("the page keeps undoing {}", field.wanted)));
        }
        // That step runs as the current one, and gives no answer to a dialog a second time.
        let again = super::steps::CurrentStep {
            at: field.step,
            timeout: self.current.timeout,
            answers_given: true,
            ..Default::default()
        };
        let waiting = std::mem::replace(&mut self.current, again);
        let done = self.step().action.replay(self);
        self.current = waiting;
        done.map(drop)
    }
}
