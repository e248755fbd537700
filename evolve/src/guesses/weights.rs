//! The numbers by which guesses are ordered. None decides whether a guess is kept: that is for the suite to prove.
//!
//! A score is from 0 to 1. The sign behind each weight says how it is used:
//!
//! | sign | use |
//! |---|---|
//! | `=` | it is the score |
//! | `+`, `−` | it is added to the score, or taken from it |
//! | `×` | the score is multiplied by it |
//! | `^` | the score is raised to this power |
//! | `≥`, `≤` | a threshold, or the most that a score can be |

/// How likely it is that an element is the one that a target used to mean.
pub(crate) mod rank {
    pub const OUTSIDE_ITS_RECORD: f64 = 0.5; // × It is not in the record that the old target named.
    pub const ANOTHER_STEPS_TARGET: f64 = 0.85; // ×
    pub const BEHIND_A_NEW_LAYER: f64 = 0.6; // ×
    pub const BEING_FEW: f64 = 0.2; // + Shared among all the elements that fit the step.
    pub const FITTING_THE_STEP: f64 = 0.04; // +
    pub const WORDS: f64 = 0.62; // + For words that are the same as the old ones.
    pub const PLACE: f64 = 0.3; // + For the best place; see `place`.
    pub const ALIKE: f64 = 0.3; // ≥ Its words speak for it.
    pub const FINGERPRINT_LEAD: f64 = 0.7; // + Of what its fingerprint's likeness has over its score.
    pub const FINGERPRINT: f64 = 0.2; // + Of what that likeness has over the next figure, or lacks of it.
    pub const EVEN_FINGERPRINT: f64 = 0.5; // ≥
    pub const MAY_BE_A_RETREAT: f64 = 0.6; // ≥ A word such as "Cancel" is then what the step looked for.
    pub const UNLIKE_A_RISK: f64 = 0.35; // ×
    pub const LEAST: f64 = 0.13; // ≥
    pub const MOST_FOR_A_FACELESS_PRESS: f64 = 0.4; // ≤ Nothing is known of the old target, so any control would fit it.
    pub const MOST: f64 = 0.95; // ≤
}

/// How well an element's place fits that of its step among the others.
pub(crate) mod place {
    pub const ANYWHERE: f64 = 0.1; // +
    pub const BETWEEN_ITS_NEIGHBOURS: f64 = 0.2; // +
    pub const CLOSE_TO_A_NEIGHBOUR: f64 = 0.3; // + Divided by the number of controls between the two.
    pub const IN_THE_SAME_FORM: f64 = 0.15; // +
    pub const SENDS_THAT_FORM: f64 = 0.25; // +
    pub const NEW: f64 = 0.3; // +
    pub const NEW_ABOVE_THE_PAGE: f64 = 0.2; // +
    pub const ANSWERS_A_QUESTION: f64 = 0.3; // +
    pub const IN_ITS_RECORD: f64 = 0.4; // +
    pub const IN_THE_OLD_SCOPE: f64 = 0.3; // +
    pub const ONE_OF_MANY: f64 = 0.3; // ×
    pub const IN_THE_PAGES_FRAME: f64 = 0.6; // ×
}

/// What each of an element's words count for, where its name counts for 1.
pub(crate) mod source {
    pub const LABEL: f64 = 0.9; // ×
    pub const TOOLTIP: f64 = 0.95; // ×
    pub const ID: f64 = 0.85; // ×
    pub const ADDRESS: f64 = 0.7; // ×
    pub const ICON: f64 = 0.7; // ×
    pub const BESIDE_A_BUTTON: f64 = 0.4; // ×
    pub const SECOND_BEST: f64 = 0.3; // + Of what the best source leaves open.
    pub const SHOWS_THE_VALUE: f64 = 0.5; // +
    pub const SHOWS_LITTLE_ELSE: f64 = 0.5; // + Divided by the number of its other words, plus one.
    pub const NAMED_BY_THE_VALUE: f64 = 0.75; // = A field or a box, where the old one had only a selector in that record.
    pub const NO_WORDS_TO_COMPARE: f64 = 0.3; // +
    pub const HINTS_ALONE: f64 = 0.5; // +
    pub const HINTS: f64 = 0.45; // + Of what the old words leave open.
}

/// How well an element's kind fits a step, where the kind that it was taught on is 1.
pub(crate) mod kind {
    pub const RELATED_ROLE: f64 = 0.93; // ×
    pub const UNASKED_PASSWORD: f64 = 0.4; // ×
    pub const UNASKED_SEARCH: f64 = 0.4; // ×
    pub const LIST_FOR_FIELD: f64 = 0.8; // ×
    pub const SLIDER_FOR_FIELD: f64 = 0.8; // ×
    pub const FIELD_FOR_LIST: f64 = 0.8; // ×
    pub const OPENER_FOR_LIST: f64 = 0.85; // ×
    pub const BUTTON_FOR_LIST: f64 = 0.5; // ×
    pub const BUTTON_FOR_BOX: f64 = 0.6; // ×
    pub const BUTTON_FOR_FILE_INPUT: f64 = 0.5; // ×
    pub const BOX_FOR_BUTTON: f64 = 0.65; // ×
    pub const DISABLED: f64 = 0.85; // ×
    pub const LIST_FOR_BUTTON: f64 = 0.5; // ×
    pub const SAME_TEXT: f64 = 0.6; // ≥
    pub const TEXT_FOR_TEXT: f64 = 0.7; // ×
    pub const NAME_IN_A_LIST: f64 = 0.6; // ×
    pub const RECORD_FOR_RECORD: f64 = 0.9; // ×
    pub const ANYTHING_LABELLED: f64 = 0.7; // ×
}

/// The shares of a fingerprint's parts in its likeness.
pub(crate) mod fingerprint {
    pub const IDENTIFIERS: f64 = 3.0; // +
    pub const ADDRESS: f64 = 2.0; // +
    pub const WORDS: f64 = 2.0; // +
    pub const CLASSES: f64 = 1.0; // +
    pub const NEIGHBOURS: f64 = 1.0; // +
    pub const POSITION: f64 = 1.0; // +
    pub const FAR: f64 = 400.0; // ≤ At this many pixels from where it was, an element's position says nothing for it.
    pub const TAG_AND_ROLE: f64 = 0.5; // +
    pub const SUBMITTING: f64 = 0.5; // +
    pub const KEPT_ID: f64 = 0.9; // = The likeness of an element that has the old one's id, whatever else has changed.
}

/// Guesses that give a step another target or gesture.
pub(crate) mod retarget {
    pub const AS_IN_AN_EARLIER_STEP: f64 = 0.8; // =
    pub const CLICK_FOR_HOVER: f64 = 0.65; // =
    pub const TWIN_IN_THE_PAGES_FRAME: f64 = 0.9; // ×
    pub const OLD_TWIN: f64 = 0.9; // ×
    pub const NONE_OF_THE_TWINS: f64 = 0.6; // ×
    pub const SAME_WORDS: f64 = 0.9; // ≥
    pub const EACH_LATER_TARGET: f64 = 0.85; // ×
    pub const EACH_OPENER: f64 = 0.93; // ×
    pub const ON_ANOTHER_PAGE: f64 = 0.85; // ×
    pub const OPENER_THAT_WRITES: f64 = 0.5; // ×
    pub const LACKS_THE_NEXT_TARGET: f64 = 0.85; // ×
    pub const REVEALS_THE_NEXT_TARGET: f64 = 0.55; // ≥
    pub const OPENER_FOR_THE_NEXT_STEP: f64 = 0.85; // ×
    pub const ENTER_FOR_SECOND_CLICK: f64 = 0.93; // =
    pub const ENTER_BESIDE_A_BUTTON: f64 = 0.2; // =
    pub const ENTER: f64 = 0.5; // =
    pub const TARGET_HAD_NO_EFFECT: f64 = 0.55; // ×
    pub const DOUBLE_CLICK: f64 = 0.3; // =
    pub const BUTTON_FOR_KEY: f64 = 0.8; // ×
    pub const PREVIOUS_CLICK: f64 = 0.35; // ×
    pub const OTHER_NUMBER: f64 = 0.6; // ×
    pub const PRESSED_IN_VAIN: f64 = 0.4; // ×
    pub const BESIDE_A_LIKELY_HEIR: f64 = 0.6; // × A new step, where an element is likely to be the missing one.
}

/// Guesses that come of what was sent.
pub(crate) mod sending {
    pub const SENDS_A_VALUE: f64 = 0.68; // +
    pub const SENDS_EVERY_VALUE: f64 = 0.3; // + Times the share of the values that the write carries.
    pub const LEFT_OUT_OF_THE_WRITE: f64 = 0.8; // =
    pub const TYPED_INTO_A_CHOOSER: f64 = 0.6; // =
    pub const TYPED_JUST_BEFORE: f64 = 0.25; // =
    pub const ENTER_IN_A_PLAIN_FIELD: f64 = 0.7; // ×
    pub const OFFERED: f64 = 0.9; // ×
    pub const BUTTON_BEHIND_THE_FIELD: f64 = 0.8; // ×
    pub const MOVED_REQUEST: f64 = 0.95; // =
}

/// What is worth opening in search of a missing target.
pub(crate) mod openers {
    pub const PROMISING: f64 = 0.2; // ≥ Below this, an opener is tried only when everything is.
    pub const HOVER_THE_RECORD: f64 = 1.0; // =
    pub const RIGHT_CLICK_THE_RECORD: f64 = 0.5; // =
    pub const CLICK_THE_RECORD: f64 = 0.45; // =
    pub const WORTH_REVEALING: f64 = 0.3; // ≥ The likeness of a hidden control.
    pub const HOVER_AHEAD_OF_HIDDEN: f64 = 0.25; // +
    pub const LIKENESS_OF_HIDDEN: f64 = 0.6; // +
    pub const CLICK_AHEAD_OF_HIDDEN: f64 = 0.3; // +
    pub const OPENS_HIDDEN: f64 = 0.2; // +
    pub const LINK_AHEAD_OF_HIDDEN: f64 = 0.4; // ×
    pub const HOVER_AROUND_HIDDEN: f64 = 0.2; // +
    pub const ANY_CONTROL: f64 = 0.05; // +
    pub const OPENS: f64 = 0.3; // +
    pub const NAMED_AS_AN_OPENER: f64 = 0.2; // +
    pub const MARKED_AS_A_MENU: f64 = 0.15; // +
    pub const IN_THE_RECORD: f64 = 0.4; // +
    pub const LIKENESS: f64 = 0.5; // +
    pub const NAMED_AFTER_THE_TASK: f64 = 0.45; // +
    pub const DEEPER_FOR_A_TARGET: f64 = 0.9; // × A gesture in what another has opened.
    pub const DEEPER_FOR_THE_WRITE: f64 = 0.5; // ×
    pub const SWITCHES_THE_MODE: f64 = 0.25; // +
    pub const NAVIGATES: f64 = 0.7; // ×
    pub const ON_OTHER_PAGES_TOO: f64 = 0.6; // ×
    pub const COMMITS: f64 = 0.1; // ×
    pub const OUTSIDE_THE_RECORD: f64 = 0.6; // ×
}

/// New steps that clear the way to a target.
pub(crate) mod obstacle {
    pub const SAME_WORDS: f64 = 0.9; // ≥
    pub const BOX_FOR_BLOCKED_TARGET: f64 = 0.35; // +
    pub const BOX: f64 = 0.1; // +
    pub const DISMISSES: f64 = 0.3; // +
    pub const TARGET_IS_BEHIND: f64 = 0.3; // +
    pub const FLOATS: f64 = 0.25; // +
    pub const LEADS_AWAY_FROM_TARGET: f64 = 0.4; // ×
    pub const CLOSES_WHAT_WAS_OPENED: f64 = 0.25; // ×
    pub const LEAST: f64 = 0.1; // ≥
    pub const ESCAPE: f64 = 0.3; // =
}

/// New steps that lead on to a target.
pub(crate) mod way {
    pub const SAYS_NEXT: f64 = 0.4; // +
    pub const SENDS_THE_FORM: f64 = 0.2; // +
    pub const CONFIRMS: f64 = 0.45; // +
    pub const UNEXPLORED_OPENER: f64 = 0.45; // +
    pub const EXPLORED_OPENER: f64 = 0.1; // +
    pub const NEW_ABOVE_THE_PAGE: f64 = 0.15; // +
    pub const NAMED_AFTER_THE_STEP: f64 = 0.3; // +
    pub const MOST: f64 = 0.7; // ≤
    pub const LINK: f64 = 0.8; // ×
}

/// New steps that answer a question.
pub(crate) mod answer {
    pub const ANY_CONTROL: f64 = 0.1; // +
    pub const NO_LINK: f64 = 0.15; // +
    pub const CONFIRMS: f64 = 0.3; // +
    pub const NAMED_AFTER_THE_STEP: f64 = 0.45; // + In place of `CONFIRMS`, where it gives more.
    pub const FLOATS: f64 = 0.15; // +
    pub const SUBMITS: f64 = 0.15; // +
    pub const WAS_THERE_BEFORE: f64 = 0.45; // ×
    pub const AFTER_THE_WRITE: f64 = 0.3; // × The step has sent its values, and the page has gone on.
    pub const UNRELATED_ON_ANOTHER_PAGE: f64 = 0.5; // ×
    pub const LEAST: f64 = 0.2; // ≥
    pub const ENTER_ON_AWAITED_TEXT: f64 = 0.9; // =
    pub const ENTER_ON_OPEN_FIELD: f64 = 0.45; // =
    pub const ACCEPT_NEW_DIALOG: f64 = 0.7; // =
    pub const NO_DIALOG_AND_DONE: f64 = 0.9; // =
    pub const NO_DIALOG: f64 = 0.3; // =
    pub const IN_PLACE_OF_A_DIALOG: f64 = 0.15; // +
    pub const MOST: f64 = 0.95; // ≤
}

/// New steps that fill in what a form has come to ask for.
pub(crate) mod fields {
    pub const LEAST_TO_JOIN: f64 = 0.5; // ≥ Fillings from this score on are also tried together.
    pub const ALL_TOGETHER: f64 = 0.01; // + Puts them just ahead of the best one alone.
    pub const REQUIRED: f64 = 0.45; // +
    pub const IN_A_NEW_DIALOG: f64 = 0.1; // +
    pub const MOST: f64 = 0.9; // ≤
    pub const FORM_WAS_ACCEPTED: f64 = 0.3; // ×
    pub const LEAST: f64 = 0.15; // ≥
    pub const CONSENT: f64 = 0.5; // +
    pub const OTHER_BOX: f64 = 0.1; // +
    pub const FIRST_OPTION: f64 = 0.15; // +
    pub const DEMANDED_TEXT: f64 = 0.75; // +
    pub const EACH_LATER_TEXT: f64 = 0.1; // −
    pub const SAME_WORDS: f64 = 0.9; // ≥
    pub const REPEATED_VALUE: f64 = 0.7; // +
    pub const INPUT_OF_THAT_NAME: f64 = 0.3; // +
    pub const MADE_UP_VALUE: f64 = 0.15; // +
}

/// Guesses for a `select`.
pub(crate) mod options {
    pub const VALUE: f64 = 0.9; // × What a form sends for an option, where its label counts for 1.
    pub const ANY_OPTION: f64 = 0.2; // +
    pub const LIKENESS: f64 = 0.75; // +
    pub const LEAST_LIKENESS_OF_A_CONTROL: f64 = 0.6; // ≥
    pub const AS_A_BOX: f64 = 0.85; // ×
    pub const AS_A_BUTTON: f64 = 0.6; // ×
}

/// Guesses for a `goto`.
pub(crate) mod address {
    pub const OTHER_ENDING: f64 = 0.4; // = With or without its last slash.
    pub const ROUTE_AS_PATH: f64 = 0.45; // = `/users` for `/#/users`.
    pub const LINK_TEXT: f64 = 0.8; // × Where the link's path counts for 1.
    pub const LEAST_LIKENESS: f64 = 0.3; // ≥
    pub const LINK: f64 = 0.9; // ×
    pub const LINK_ABOVE: f64 = 0.85; // ×
    pub const HAS_LOADED: f64 = 0.4; // × The `goto` has passed, and the step after it has failed.
}

/// Guesses for a condition.
pub(crate) mod reword {
    pub const ONLY_WHAT_STILL_HOLDS: f64 = 0.2; // =
    pub const LOSES_A_VALUE: f64 = 0.6; // ×
    pub const TRUTH_IS_OPEN: f64 = 0.75; // ×
    pub const ALIKE: f64 = 0.3; // ≥
    pub const ANY_NEW_LINE: f64 = 0.25; // +
    pub const LIKENESS: f64 = 0.5; // +
    pub const MESSAGE: f64 = 0.1; // +
    pub const REPORTS_SUCCESS: f64 = 0.15; // +
    pub const EACH_SHORTER_PART: f64 = 0.8; // ×
    pub const TEXT_FOR_ANOTHER_KIND: f64 = 0.7; // ×
    pub const ADDRESS_FOR_ADDRESS: f64 = 0.8; // =
    pub const ADDRESS_FOR_ANOTHER_KIND: f64 = 0.3; // =
    pub const NEXT_TARGET: f64 = 0.55; // =
    pub const FORM_HAS_GONE: f64 = 0.4; // =
    pub const OLD_WORD: f64 = 0.7; // ≥
}

/// Guesses that remove a step.
pub(crate) mod remove {
    pub const TASK_IS_DONE: f64 = 0.9; // =
    pub const NEXT_TARGET_IS_THERE: f64 = 0.58; // =
    pub const LEAST_OF_NEXT_TARGET: f64 = 0.4; // ≥
    pub const NEXT_TARGET_MAY_BE_THERE: f64 = 0.7; // ×
    pub const NO_NEXT_TARGET: f64 = 0.3; // =
}

/// Guesses that move a step.
pub(crate) mod reorder {
    pub const PAGES_TRADED_FIELDS: f64 = 0.9; // =
    pub const LATER_PAGE: f64 = 0.25; // =
    pub const FIELD_ON_EARLIER_PAGE: f64 = 0.85; // =
    pub const OTHER_ON_EARLIER_PAGE: f64 = 0.25; // =
    pub const AFTER_THE_OTHER_FIELDS: f64 = 0.3; // =
}

/// The guess that a step needs more time.
pub(crate) mod timeout {
    pub const CAME_LATE: f64 = 0.9; // =
    pub const NEVER_CAME: f64 = 0.14; // =
}

/// The order of the search. A task's priority is its score times the weight of its lead.
pub(crate) mod search {
    pub const LIKELY: f64 = 0.62; // ≥ Such an element is likely to be the one that is sought.
    pub const LEAST: f64 = 0.06; // ≥ Nothing is run below this priority.
    pub const TRUSTED: f64 = 0.6; // ≥ Such a lead is probably right: its page is explored at once, and a report tells of it.
    pub const OTHERS_AFTER_A_FIELD: f64 = 0.8; // × The waiting tasks, once a guess at a field is confirmed.
    pub const OTHERS_AFTER_A_PRESS: f64 = 0.5; // × The same for any other guess.
    pub const OTHERS_ONCE_THE_TASK_IS_DONE: f64 = 0.2; // ×
    pub const CONFIRMED_FIELD: f64 = 0.25; // ^ The weight of a lead is the score of its guess to this power.
    pub const UNCONFIRMED_FIELD: f64 = 0.75; // ^
    pub const SAME_PAGE_AGAIN: f64 = 0.3; // ×
    pub const DETOUR: f64 = 0.75; // ^
    pub const PASSES_IN_PART: f64 = 0.9; // = The weight of a lead with which some cases pass.
    pub const REFUSAL_WORTH_TELLING: f64 = 0.15; // ≥
    pub const FOUNDED: f64 = 0.5; // ≥ The writes of such a guess are sent, unless they lack what was typed.
    pub const ONLY_LOOKED_UP: f64 = 0.4; // × The weight of a lead whose field has sent its value in a read alone.
    pub const SEND_WITHOUT_GUESSED_VALUE: f64 = 0.3; // × Of its guess: a write that was held back is sent after all.
    pub const SEND_WITHOUT_ANY_VALUE: f64 = 0.2; // ×
    pub const SEND_ON_OTHER_ROUTE: f64 = 0.6; // ×
    pub const SEND_UNFOUNDED: f64 = 0.2; // ×
    pub const SEND_NAMED_AFTER_THE_STEP: f64 = 0.7; // + To one of the last two, times the likeness of its address.
    pub const SEND_WITH_ANOTHER_DELETE: f64 = 0.15; // = Of a guess that also deletes what the run has not written.
    pub const LEAST_TO_SEND: f64 = 0.12; // ≥
    pub const EXPLORE_EVERYTHING: f64 = 0.35; // =
    pub const EXPLORE_THE_REST: f64 = 0.2; // =
    pub const EXPLORE_FOR_BLOCKED_TARGET: f64 = 0.3; // =
    pub const LOOK_FOR_PASSING_MESSAGE: f64 = 0.4; // =
    pub const WAIT_OUT_TIMEOUTS: f64 = 0.24; // =
}
