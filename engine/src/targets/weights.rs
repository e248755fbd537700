//! What each way of writing a target costs. The cheapest target that means the element alone is the one written.
//!
//! The cost of a target is that of its own description, plus that of its scope, plus any penalties. Every scope
//! costs less than the step from one description to the next: a name within a dialog beats a selector by itself.

pub(super) type Cost = u32;

// The element by what a person sees of it

/// `{ role = "tab", text = "Issues" }` for a tab that reads `Issues 2`.
pub(super) const TEXT_WITHOUT_COUNT: Cost = 0;
/// `{ role = "status" }`, since the text of a message will change.
pub(super) const MESSAGE_ROLE: Cost = 0;
/// `{ role = "button", name = "Save" }`
pub(super) const NAME: Cost = 100;
/// The same with the count of its badge, which will change.
pub(super) const NAME_WITH_BADGE: Cost = 200;
/// `{ role = "link", text = "Ann" }`, where the caller has given `Ann` as a key.
pub(super) const GIVEN_TEXT: Cost = 200;
/// `{ role = "textbox", near = "City" }`
pub(super) const LABEL: Cost = 300;
/// `{ text = "More" }`
pub(super) const TEXT: Cost = 400;
/// `{ css = ".tag", text = "More" }`
pub(super) const CLASS_AND_TEXT: Cost = 500;
/// `{ role = "textbox" }`, which says more to a reader than the field's markup does.
pub(super) const FIELD_ROLE: Cost = 600;

// The element by its markup

/// `{ test_id = "save" }`
pub(super) const TEST_ID: Cost = 1000;
/// `{ css = "#save" }`
pub(super) const ID: Cost = 1100;
/// `{ css = ".save" }`, or by an attribute or an icon.
pub(super) const SELECTOR: Cost = 1200;

// The element by what is left

/// `{ role = "textbox", near = "We have sent a code to Ann." }`: a sentence may hold data, or be reworded.
pub(super) const SENTENCE_FOR_A_LABEL: Cost = 1410;
/// `{ role = "button", near = "Ann" }` for an icon, whose neighbour is seldom its label.
pub(super) const LABEL_OF_AN_ICON: Cost = 1300;
/// A name in the characters of an icon font, which no reader of the skill can see.
pub(super) const GLYPH: Cost = 1300;
/// `{ role = "button" }` or `{ css = "div" }`
pub(super) const KIND_ALONE: Cost = 1400;
/// `{ role = "textbox", near = "1" }`: a number or a single letter beside a field is seldom its label.
pub(super) const LABEL_WITHOUT_A_WORD: Cost = 1450;
/// `{ role = "button", text = "Pay" }` for `Pay $19`. The number may be what tells it, unless it is known to change.
pub(super) const TEXT_WITHOUT_NUMBER: Cost = 1460;
/// `{ role = "cell", near = "Total" }` for a value that is read.
pub(super) const LABEL_OF_A_VALUE: Cost = 1500;

// Scopes

/// The scope that the caller asked for first.
pub(super) const FIRST_SCOPE: Cost = 0;
/// None at all.
pub(super) const NO_SCOPE: Cost = 1;
/// `{ role = "dialog", name = "Rename" }` or `{ role = "form" }`
pub(super) const AREA: Cost = 10;
/// A record, by a key that the caller has given.
pub(super) const GIVEN_KEY: Cost = 15;
/// A record, by a text that it shows.
pub(super) const KEY: Cost = 20;
/// By its test id or id.
pub(super) const SCOPE_BY_ID: Cost = 30;
/// By a class.
pub(super) const SCOPE_BY_CLASS: Cost = 40;
/// `{ role = "table" }`: the only one of its role, which is no area.
pub(super) const SCOPE_BY_ROLE: Cost = 50;

// Penalties

/// It has words that look like data. They still beat the markup.
pub(super) const MAY_CHANGE: Cost = 550;
/// It is within a record, by markup that the other records lack, and so would fit none of them.
pub(super) const OWN_TO_ITS_RECORD: Cost = 560;
/// It has words and needs `nth`, and the caller prefers that to the markup.
pub(super) const COUNTED_BY_WISH: Cost = 570;
/// It does not name the record that it should keep to.
pub(super) const OUTSIDE_ITS_RECORD: Cost = 3_000;
/// It has words that are known to change.
pub(super) const WILL_CHANGE: Cost = 6_000;
/// It is within the second or so of the records that show its key, as `Tables` is after `Foreign Tables`.
pub(super) const COUNTED_RECORD: Cost = 15_000;
/// It needs `nth`, and so means another element once the order is another.
pub(super) const COUNTED: Cost = 20_000;
