//! Choosing from a list that the page draws itself. It is worked as a person would: open it, search or scroll until
//! the option shows, click that, and look whether the control has taken it.

use super::Label;
use crate::actions::scroll_to::Scrolling;
use crate::actions::widget::{Control, press};
use crate::computer::{Act, Element, Kind, Part, Popup, Widget};
use crate::names::{quoted, tidy};
use crate::replay::find::{Found, Tried};
use crate::replay::wait::Moment;
use crate::replay::{Cause, Replay, Stop, Unmet};
use crate::tokens::count_whole;

/// Where a list has elements with one of these roles, nothing else in it is an option.
const OPTIONS: [&str; 7] = ["option", "menuitem", "menuitemradio", "menuitemcheckbox", "radio", "checkbox", "treeitem"];

pub(super) fn choose(replay: &mut Replay<'_, '_>, found: &Found, labels: &[Label]) -> Result<(), Stop> {
    let mut list = List {
        control: Control::new(replay, found)?,
        several: labels.len() != 1,
        then_proves: replay.then_proves(&found.before),
        seen: Vec::new(),
        typed: None,
    };
    let mut chosen = Vec::new();
    for label in labels {
        chosen.push(list.pick(replay, label)?);
    }
    list.remove_others(replay, &chosen)?;
    let was_shown: Vec<&String> = chosen.iter().filter(|label| list.shows(label)).collect();
    list.control.close(replay)?;
    // A list may forget its choice as it closes.
    match was_shown.iter().find(|label| !list.shows(label) && !list.control.element().gone) {
        Some(lost) => Err(Cause::NoEffect.because(format!("{} lost {} as it closed", found.wanted, quoted(lost)))),
        None => Ok(()),
    }
}

struct List<'f> {
    control: Control<'f>,
    /// Whether the step names several options, or none.
    several: bool,
    /// Whether the step has a `then` that can stand as the proof.
    then_proves: bool,
    /// The label of every option that it has shown.
    seen: Vec<String>,
    /// What was typed into the control itself to search. That it shows this proves nothing.
    typed: Option<String>,
}

/// What has been tried to make one option show.
#[derive(Default)]
struct Tries {
    clicked: bool,
    /// How many texts were typed.
    typed: usize,
    pressed: bool,
    scrolling: Scrolling,
}

/// What to type into a field that also shows the choice. The label comes last, since only another text lets the field
/// show that it has taken the option.
fn search_texts(label: &str) -> Vec<String> {
    let all_but_last = label.char_indices().next_back().map_or("", |(at, _)| label[..at].trim_end());
    let in_other_case = if label == label.to_lowercase() { label.to_uppercase() } else { label.to_lowercase() };
    let mut texts = vec![all_but_last.to_owned(), in_other_case, label.to_owned()];
    texts.retain(|text| !text.is_empty());
    texts.dedup();
    texts
}

pub(in crate::actions) fn label_of(option: &Element) -> String {
    tidy(if option.name.is_empty() { &option.text } else { &option.name })
}

/// The texts by which a control tells what is chosen.
pub(in crate::actions) fn shown_texts(widget: &Widget) -> Vec<String> {
    let control = &widget.control.element;
    let own = control.value.as_ref().unwrap_or(&control.text);
    let all = widget.shown.iter().map(|shown| &shown.text).chain([own]);
    all.map(|text| tidy(text)).filter(|text| !text.is_empty()).collect()
}

/// The parts of some popups that are options.
pub(in crate::actions) fn options_in<'a>(popups: impl Iterator<Item = &'a Popup>) -> Vec<&'a Part> {
    let parts = popups.flat_map(|popup| &popup.parts);
    let mut parts: Vec<&Part> = parts.filter(|part| part.element.kind == Kind::Other).collect();
    if parts.iter().any(|part| OPTIONS.contains(&part.element.role.as_str())) {
        parts.retain(|part| OPTIONS.contains(&part.element.role.as_str()));
    }
    parts.retain(|part| !label_of(&part.element).is_empty());
    parts
}

impl List<'_> {
    fn options(&self) -> Vec<&Part> {
        options_in(self.control.popups().into_iter())
    }

    /// Whether the options stand in the control itself, as those of a radio group do.
    fn is_always_open(&self) -> bool {
        self.control.popups().iter().any(|popup| popup.handle == self.control.element().handle)
            || matches!(self.control.element().role.as_str(), "listbox" | "radiogroup")
    }

    /// Whether a click on a chosen option would take it back.
    fn toggles(&self) -> bool {
        let has_boxes = self.options().iter().any(|option| option.element.role.ends_with("checkbox"));
        self.several || has_boxes || self.is_always_open() || self.control.popups().iter().any(|popup| popup.multiple)
    }

    /// Whether an option is checked, if that can be told. Beside a search field, a list may call the option under the
    /// pointer or the caret selected, so there the control has to show it too.
    fn checked(&self, option: &Element) -> Option<bool> {
        let may_be_highlight = option.role == "option" && !self.is_always_open() && self.search_field().is_some();
        if !may_be_highlight {
            return option.checked;
        }
        let is_its_text = |text: String| text == label_of(option) || text == tidy(&option.text);
        let is_shown = self.control.widget.shown.iter().any(|shown| is_its_text(tidy(&shown.text)));
        option.checked.filter(|checked| *checked && is_shown)
    }

    /// Whether the control's value is what was typed into it to find an option.
    fn holds_only_the_search(&self) -> bool {
        self.typed.is_some() && self.typed == self.control.element().value
    }

    fn has_chip(&self, label: &str) -> bool {
        self.control.widget.shown.iter().any(|shown| shown.remover.is_some() && tidy(&shown.text) == label)
    }

    /// Whether the control shows that an option is chosen. It may show more than the label, as in `Canada, Japan`, or
    /// less, as the name without its description; but what is another option's label is that option.
    fn shows(&self, label: &str) -> bool {
        let at_first = shown_texts(&self.control.at_first);
        let mut texts = shown_texts(&self.control.widget);
        if self.holds_only_the_search() {
            texts.pop();
        }
        texts.iter().any(|text| {
            let overlaps = count_whole(text, label) > 0 || count_whole(label, text) > 0;
            text == label || (overlaps && !at_first.contains(text) && !self.seen.contains(text))
        })
    }

    fn find(&self, label: &Label, settled: bool) -> Result<Element, Unmet> {
        let options = self.options();
        let by = |text: &dyn Fn(&Part) -> String, settled: bool| {
            let texts: Vec<String> = options.iter().map(|option| text(option)).collect();
            let at = label.find(&texts.iter().map(String::as_str).collect::<Vec<_>>(), settled)?;
            Ok(options[at].element.clone())
        };
        match by(&|option| label_of(&option.element), settled) {
            // An option may have a description under its label.
            Err(Unmet { cause: Cause::OptionMissing, .. }) if settled => {
                by(&|option| option.first_line.clone().unwrap_or_else(|| option.element.text.clone()), false)
            }
            found => found,
        }
    }

    fn look(&mut self, replay: &mut Replay<'_, '_>) -> Result<Moment, Stop> {
        let moment = self.control.look(replay)?;
        let labels: Vec<String> = self.options().iter().map(|option| label_of(&option.element)).collect();
        let new: Vec<String> = labels.into_iter().filter(|label| !self.seen.contains(label)).collect();
        self.seen.extend(new);
        Ok(moment)
    }

    /// Makes one option chosen, and gives its label.
    fn pick(&mut self, replay: &mut Replay<'_, '_>, label: &Label) -> Result<String, Stop> {
        let mut tries = Tries::default();
        let mut deadline = replay.now() + replay.current.timeout;
        self.control.restart_wait(replay);
        loop {
            let moment = self.look(replay)?;
            if self.has_chip(&label.text) {
                return Ok(label.text.clone());
            }
            let unmet = match self.find(label, moment.settled) {
                Ok(option) if self.checked(&option) == Some(true) && self.toggles() => return Ok(label_of(&option)),
                Ok(option) if option.disabled => Unmet::new(Cause::TargetBlocked, "has that option disabled"),
                // A list that is fading out takes no click.
                Ok(_) if self.control.is_moving() && !moment.settled => continue,
                Ok(option) => match replay.act(&Act::Click(option.handle), &option)? {
                    Tried::Done => {
                        if count_whole(&label_of(&option), &label.text) == 0 {
                            replay.note_drift(label.drift(&label_of(&option)));
                        }
                        self.confirm(replay, &option)?;
                        return Ok(label_of(&option));
                    }
                    Tried::Stale => Unmet::new(Cause::TargetBlocked, "keeps changing or moving"),
                    Tried::NotYet(unmet) => Unmet::new(unmet.cause, format!("has that option, but it {}", unmet.why)),
                },
                Err(unmet) if unmet.cause != Cause::OptionMissing => unmet,
                Err(_) => {
                    let was_closed = self.options().is_empty();
                    if replay.now() < deadline && self.try_to_show(replay, label, &mut tries, &moment)? {
                        if was_closed {
                            deadline = replay.now() + replay.current.timeout;
                        }
                        continue;
                    }
                    label.missing_from(&self.seen.iter().map(String::as_str).collect::<Vec<_>>())
                }
            };
            if let Some(end) = moment.end {
                return Err(unmet.cause.because(format!("{} {} {end}", self.control.wanted, unmet.why)));
            }
        }
    }

    /// Does the next thing that may bring the option up, and says whether there was one.
    fn try_to_show(
        &mut self,
        replay: &mut Replay<'_, '_>,
        label: &Label,
        tries: &mut Tries,
        moment: &Moment,
    ) -> Result<bool, Stop> {
        if self.control.is_moving() && !moment.settled {
            return Ok(false);
        }
        let is_open = !self.control.popups().is_empty() || self.is_always_open();
        if !is_open && !tries.clicked && tries.typed == 0 {
            tries.clicked = true;
            self.control.click(replay)?;
            return Ok(true);
        }
        let may_type = moment.was_thorough && (tries.typed == 0 || moment.settled);
        if may_type && self.type_next_text(replay, label, tries)? {
            return Ok(true);
        }
        if !is_open && !tries.pressed && moment.settled && self.control.element().role == "combobox" {
            tries.pressed = true;
            replay.computer.page.act(&press(Some(self.control.element().handle), "ArrowDown"), replay.answer_time())?;
            self.control.restart_wait(replay);
            return Ok(true);
        }
        let Some(list) = self.control.popups().first().map(|popup| popup.handle) else { return Ok(false) };
        let may_scroll = moment.was_thorough && (self.search_field().is_none() || moment.settled);
        let scrolled = may_scroll && tries.scrolling.advance(replay, Some(list), moment.settled)?;
        if scrolled {
            self.control.restart_wait(replay);
        }
        Ok(scrolled)
    }

    /// Searches for the option in the next way, and says whether there was one.
    fn type_next_text(&mut self, replay: &mut Replay<'_, '_>, label: &Label, tries: &mut Tries) -> Result<bool, Stop> {
        let Some(field) = self.search_field() else { return Ok(false) };
        let is_control = field.handle == self.control.element().handle;
        let mut texts = if is_control { search_texts(&label.text) } else { vec![label.text.clone()] };
        // A list may search by something other than its labels, and show the option only with no search at all.
        texts.push(String::new());
        let Some(text) = texts.get(tries.typed) else { return Ok(false) };
        tries.typed += 1;
        self.typed = (is_control && !text.is_empty()).then(|| text.clone());
        self.control.act(replay, Act::Fill(field.handle, text.clone()), &field)?;
        Ok(true)
    }

    /// The field that narrows the list: one in the list, or the control itself.
    fn search_field(&self) -> Option<Element> {
        let widget = &self.control.widget;
        let popups = self.control.popups();
        let in_list = popups.iter().flat_map(|popup| &popup.parts);
        let fields = in_list.chain([&widget.control]).chain(&widget.fields).map(|part| &part.element);
        fields
            .into_iter()
            .find(|it| it.kind == Kind::Field && !it.read_only && !it.disabled && it.role != "slider")
            .cloned()
    }

    /// Whether the option with this label is checked, if it is shown and can be.
    fn is_checked(&self, label: &str) -> Option<bool> {
        self.checked(&self.options().iter().find(|option| label_of(&option.element) == label)?.element)
    }

    /// Waits until the control shows that it has taken `option`.
    fn confirm(&mut self, replay: &mut Replay<'_, '_>, option: &Element) -> Result<(), Stop> {
        let label = label_of(option);
        let showed_before = self.shows(&label) && self.control.element().kind != Kind::Field;
        let mut reopened = false;
        self.control.restart_wait(replay);
        loop {
            let moment = self.look(replay)?;
            let effects = &moment.view.effects;
            let reacted = effects.changed || effects.requested || showed_before;
            if reacted && (self.shows(&label) || self.is_checked(&label) == Some(true)) {
                return Ok(());
            }
            if self.then_proves && moment.settled && self.is_checked(&label).is_none() {
                return Ok(());
            }
            // A menu shows its choice only while it is open.
            let is_closed = self.options().is_empty() && !self.control.element().gone;
            if moment.settled && is_closed && option.checked.is_some() && !reopened && !self.then_proves {
                reopened = true;
                self.control.click(replay)?;
                continue;
            }
            if let Some(end) = moment.end {
                let shown = quoted(&shown_texts(&self.control.widget).pop().unwrap_or_default());
                let mut why =
                    format!("{} shows {shown} after a click on {} {end}", self.control.wanted, quoted(&label));
                if self.holds_only_the_search() {
                    why += "; that is only what was typed to find it";
                }
                if self.is_checked(&label).is_none() && replay.step().then.is_none() {
                    why += "; if the choice shows elsewhere, give the step a `then`";
                }
                return Err(Cause::NoEffect.because(why));
            }
        }
    }

    /// The next thing to click so that nothing but `chosen` is chosen.
    fn stray(&self, chosen: &[String]) -> Option<Element> {
        let is_other = |label: &str| {
            !chosen
                .iter()
                .any(|own| count_whole(own, label) > 0 && (own == label || !self.seen.iter().any(|it| it == label)))
        };
        let keeps_chips = chosen.is_empty() || chosen.iter().any(|label| self.has_chip(label));
        for shown in self.control.widget.shown.iter().filter(|_| keeps_chips) {
            if let Some(handle) = shown.remover.filter(|_| is_other(&tidy(&shown.text))) {
                return Some(Element { handle, role: "chip".into(), text: shown.text.clone(), ..Element::default() });
            }
        }
        let options = self.options();
        let mut checked =
            options.iter().map(|option| &option.element).filter(|option| self.checked(option) == Some(true));
        checked.find(|option| self.toggles() && !chosen.contains(&label_of(option))).cloned()
    }

    /// Where several can be chosen, those that were chosen before have to go.
    fn remove_others(&mut self, replay: &mut Replay<'_, '_>, chosen: &[String]) -> Result<(), Stop> {
        let mut removed = Vec::new();
        while let Some(stray) = self.stray(chosen) {
            let label = label_of(&stray);
            if !removed.contains(&label) {
                removed.push(label.clone());
                self.control.act(replay, Act::Click(stray.handle), &stray)?;
            }
            let moment = self.look(replay)?;
            if moment.settled && self.stray(chosen).is_some_and(|still| label_of(&still) == label) {
                return Err(Cause::NoEffect.because(format!(
                    "{} still has {} chosen",
                    self.control.wanted,
                    quoted(&label)
                )));
            }
        }
        let unchecked = chosen.iter().find(|label| self.is_checked(label) == Some(false) && self.toggles());
        let lost = chosen.iter().find(|label| {
            self.several
                && !self.shows(label)
                && self.is_checked(label).is_none()
                && self.shows_one_other(label, chosen)
        });
        match unchecked.or(lost) {
            Some(label) => {
                Err(Cause::NoEffect.because(format!("{} has not kept {} chosen", self.control.wanted, quoted(label))))
            }
            None => Ok(()),
        }
    }

    /// Whether the control shows another of `chosen` and nothing else, as one does that takes a single option.
    fn shows_one_other(&self, label: &str, chosen: &[String]) -> bool {
        let texts = shown_texts(&self.control.widget);
        !texts.is_empty() && texts.iter().all(|text| text != label && chosen.contains(text))
    }
}
