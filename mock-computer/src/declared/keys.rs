//! The tables of a `*.mock.toml`, as they are written.

use std::time::Duration;

use teachreplay_engine::model::ROLES;
use teachreplay_engine::source::{
    Declared, Entries, Key, Node, OneOrMany, Scalar, Shape, StringTemplate, Value, Written,
};
use teachreplay_engine::{Diagnostic, Template, declare};

use super::{EffectKind, Event};

declare! {
    #[table(name = "Mock", what = "a mock")]
    pub(super) struct MockKeys {
        /// The format version: 1.
        _version as "version": Option<usize>,
        /// The files that every case starts with: their paths and contents.
        pub files: Entries<Scalar>,
        /// The pages of the app.
        pub page: Vec<PageKeys>,
        /// The commands that exist. Any other exits with 127.
        pub command: Vec<CommandKeys>,
        /// The answers to `http` checks.
        pub http: Vec<HttpKeys>,
    }
}

declare! {
    #[table(name = "Page", what = "a page")]
    pub(super) struct PageKeys {
        /// As in "/report".
        pub path: Written<String> = url_path,
        /// Its HTTP status. Default: 200.
        pub status: Option<u16> = http_status,
        /// The title of its tab.
        pub title: Option<Template>,
        /// What it shows beside its controls.
        pub text: Option<OneOrMany<Template>>,
        /// Its elements, in order.
        pub control: Vec<WrittenControl>,
    }
}

declare! {
    pub(super) struct ControlKeys {
        /// Names the control, and its value in templates.
        pub id: Option<Written<String>>,
        /// Its ARIA role.
        pub role: String = role,
        /// Its accessible name.
        pub name: Option<String>,
        /// Its visible text.
        pub text: Option<String>,
        /// The text that looks like its label.
        pub near: Option<String>,
        /// Its test id, whichever attribute holds that.
        pub test_id: Option<String>,
        /// The CSS selectors that it fits, as targets spell them.
        pub css: Option<OneOrMany<String>>,
        /// The id of an earlier control that is around it.
        pub within: Option<Written<String>>,
        /// What it holds at first.
        pub value: Option<Scalar>,
        /// The labels that it offers to choose from.
        pub options: Option<Vec<Scalar>>,
        /// It takes several options or files at once.
        pub multiple: bool,
        /// Whether it is checked at first.
        pub checked: Option<bool>,
        /// Makes it a password field, a file input, a control that opens a file chooser, or a drop zone.
        pub input_type as "type": Option<InputType>,
        /// It is disabled at first.
        pub disabled: bool,
        /// It is read-only.
        pub read_only: bool,
        /// It is hidden until an effect reveals it.
        pub hidden: bool,
        /// It shows up this long after its page has loaded.
        pub appears_after: Option<Duration>,
        /// It shows up once its list has been scrolled on this many times.
        pub after_scrolls: Option<usize>,
        /// It cuts off text after this many characters.
        pub max_length: Option<usize>,
        /// A question that it asks, in a dialog, before it has any effect.
        pub confirm: Option<String>,
        /// How it differs while some files hold some texts, so that a hook can switch a variant on.
        pub changes: Vec<ChangeKeys>,
    }
}

/// A key that stands for one variant of an enum.
#[derive(Clone, Copy)]
struct KeyFor<T> {
    variant: T,
    name: &'static str,
    /// What the manual says of it.
    about: &'static str,
}

impl<T> KeyFor<T> {
    const fn new(variant: T, name: &'static str, about: &'static str) -> Self {
        Self { variant, name, about }
    }
}

/// The further keys of a control, which give it effects.
const EVENTS: [KeyFor<Event>; 8] = [
    KeyFor::new(Event::Click, "on_click", "What a click does."),
    KeyFor::new(Event::RightClick, "on_right_click", "What a click with the right button does."),
    KeyFor::new(Event::MiddleClick, "on_middle_click", "What a click with the middle button does."),
    KeyFor::new(Event::DoubleClick, "on_double_click", "What a double click does."),
    KeyFor::new(Event::Hover, "on_hover", "What pointing at it does."),
    KeyFor::new(Event::Change, "on_change", "What a new value does."),
    KeyFor::new(Event::Enter, "on_enter", "What Enter does."),
    KeyFor::new(Event::Drop, "on_drop", "What a drop on it does; `{{dropped}}` is the name of what was dragged."),
];

declare! {
    #[table(name = "Change", what = "a change")]
    pub(super) struct ChangeKeys {
        /// The paths of files, with the texts that they must hold when the page loads.
        pub when: Written<Entries<Scalar>>,
        /// Its name then.
        pub name: Option<String>,
        /// Whether it is hidden then.
        pub hidden: Option<bool>,
        /// Whether it is disabled then.
        pub disabled: Option<bool>,
    }
}

/// An effect has exactly one of these keys.
const EFFECT_KINDS: [KeyFor<EffectKind>; 13] = [
    KeyFor::new(EffectKind::Write, "write", "Replaces the file at this path."),
    KeyFor::new(EffectKind::Append, "append", "Adds to the file at this path."),
    KeyFor::new(EffectKind::Remove, "remove", "Removes this file or folder."),
    KeyFor::new(EffectKind::Show, "show", "Adds this text to the page."),
    KeyFor::new(EffectKind::Goto, "goto", "Loads the page at this path."),
    KeyFor::new(EffectKind::Open, "open", "Loads the page at this path in a new tab."),
    KeyFor::new(EffectKind::Copy, "copy", "Puts this text on the clipboard."),
    KeyFor::new(EffectKind::Reveal, "reveal", "Shows the control with this id."),
    KeyFor::new(EffectKind::Hide, "hide", "Hides the control with this id."),
    KeyFor::new(EffectKind::Enable, "enable", "Enables the control with this id."),
    KeyFor::new(EffectKind::Disable, "disable", "Disables the control with this id."),
    KeyFor::new(EffectKind::Set, "set", "Gives the control with this id a value, or else a text."),
    KeyFor::new(EffectKind::Download, "download", "Starts a download with this name."),
];
/// The kinds of effect that have one of [`ContentKeys`].
const WITH_CONTENT: [EffectKind; 4] = [EffectKind::Write, EffectKind::Append, EffectKind::Set, EffectKind::Download];
/// The kinds of effect that name a control of their page.
pub(super) const ON_A_CONTROL: [EffectKind; 5] =
    [EffectKind::Reveal, EffectKind::Hide, EffectKind::Enable, EffectKind::Disable, EffectKind::Set];

declare! {
    pub(super) struct ContentKeys {
        /// The content, as text. `write`, `append`, `set` and `download` need this, `json` or `csv`.
        pub content: Option<Template>,
        /// The content, as a JSON object.
        pub json: Option<Entries<Template>>,
        /// The content, as a CSV row.
        pub csv: Option<Vec<Template>>,
    }
}

declare! {
    pub(super) struct EffectKeys {
        /// Puts the content in upper or lower case.
        pub case: Option<LetterCase>,
        /// It happens this much later.
        pub after: Option<Duration>,
        /// It happens only while these names have these values.
        pub only_if as "if": Entries<Template>,
        /// It happens only while none of these names has its value.
        pub unless: Entries<Template>,
    }
}

declare! {
    #[table(name = "Command", what = "a command")]
    pub(super) struct CommandKeys {
        /// Its words, in which `{{name}}` captures any text.
        pub run: Template,
        /// Names, with the files that fill them. If one is missing, it exits with 1.
        pub read: Entries<Template>,
        /// Its exit code. Default: 0.
        pub exit: Option<u8>,
        /// What it prints.
        pub stdout: Option<Template>,
        /// How long it runs.
        pub takes: Option<Duration>,
        /// What it does.
        pub does: Option<OneOrMany<WrittenEffect>>,
    }
}

declare! {
    #[table(name = "Http", what = "an http answer")]
    pub(super) struct HttpKeys {
        /// As in "/api/latest".
        pub path: Written<String> = url_path,
        /// The method that it answers. Default: "GET".
        pub method: Option<String>,
        /// What it does first. `{{body}}` is what the request has sent.
        pub does: Option<OneOrMany<WrittenEffect>>,
        /// Its HTTP status. Default: 200.
        pub status: Option<u16> = http_status,
        /// The file that is its body. While that is missing, the status is 404.
        pub file: Option<String>,
        /// Its body, unless it has a `file`.
        pub body: Option<String>,
    }
}

pub(super) struct WrittenControl {
    pub keys: ControlKeys,
    pub effects: Vec<(Event, Vec<WrittenEffect>)>,
}

impl Value for WrittenControl {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let events = EVENTS.map(|key| key.name);
        let table = node.table("a control", &[ControlKeys::KEYS, &events].concat())?;
        let keys = ControlKeys::from_table(table)?;
        let mut effects = Vec::new();
        for key in EVENTS {
            if let Some(OneOrMany(list)) = table.read(key.name, OneOrMany::read)? {
                effects.push((key.variant, list));
            }
        }
        Ok(Self { keys, effects })
    }

    fn shape() -> Shape {
        let keys = || {
            let events = EVENTS.map(|key| Key::of::<Option<OneOrMany<WrittenEffect>>>(key.name, key.about));
            [ControlKeys::keys(), events.into()].concat()
        };
        Shape::Table { name: "Control", keys }
    }
}

pub(super) struct WrittenEffect {
    pub kind: EffectKind,
    /// What stands behind the key of its kind.
    pub subject: Template,
    pub content: ContentKeys,
    pub keys: EffectKeys,
}

impl Value for WrittenEffect {
    fn read(node: &Node) -> Result<Self, Diagnostic> {
        let kinds = EFFECT_KINDS.map(|key| key.name);
        let table = node.table("an effect", &[&kinds, ContentKeys::KEYS, EffectKeys::KEYS].concat())?;
        let subject = table.one_of("kind", &kinds)?;
        let key = EFFECT_KINDS.iter().find(|key| key.name == subject.key()).expect("`one_of` has found a kind");
        let kind = key.variant;
        if ON_A_CONTROL.contains(&kind) {
            subject.string()?;
        }
        if WITH_CONTENT.contains(&kind) {
            table.one_of("content", ContentKeys::KEYS)?;
        } else {
            table.only(ContentKeys::KEYS, &[], key.name)?;
        }
        Ok(Self {
            kind,
            subject: subject.template()?,
            content: ContentKeys::from_table(table)?,
            keys: EffectKeys::from_table(table)?,
        })
    }

    fn shape() -> Shape {
        let keys = || {
            let kinds = EFFECT_KINDS.map(|key| Key::of::<Option<StringTemplate>>(key.name, key.about));
            [kinds.into(), ContentKeys::keys(), EffectKeys::keys()].concat()
        };
        Shape::Table { name: "Effect", keys }
    }
}

teachreplay_engine::choices! {
    pub(crate) enum InputType { Password = "password", File = "file", Chooser = "chooser", DropZone = "drop-zone" }
}

teachreplay_engine::choices! {
    pub(super) enum LetterCase { Upper = "upper", Lower = "lower" }
}

fn role(node: &Node) -> Result<String, Diagnostic> {
    let roles: Vec<(&str, &str)> = ROLES.split(' ').map(|role| (role, role)).collect();
    node.choice(&roles).map(str::to_owned)
}

fn url_path(node: &Node) -> Result<Written<String>, Diagnostic> {
    let path = node.string()?;
    if !path.starts_with('/') {
        return Err(node.error("a path begins with `/`").help(format!("write \"/{path}\"")));
    }
    Written::read(node)
}

fn http_status(node: &Node) -> Result<u16, Diagnostic> {
    node.number(100)
}
