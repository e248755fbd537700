//! What a step can do. Each action is one file, with its keys, its replay and the proof of its effect.
//!
//! To add one, write its file and name it at the three lists here. Its reader, its schema and its row in the manual's
//! reference follow from its keys.

mod check;
mod click;
mod drag;
mod fill;
mod go;
mod goto;
mod group;
mod hover;
mod mouse;
mod press;
mod read;
mod request;
mod run;
mod scroll_to;
mod select;
mod session;
mod tab;
mod typing;
mod upload;
pub mod values;
mod wait;
mod widget;

pub use check::{Check, Uncheck};
pub use click::{Click, DoubleClick};
pub use drag::Drag;
pub use fill::Fill;
pub use go::Go;
pub use goto::Goto;
pub use hover::Hover;
pub use press::Press;
pub use read::Read;
pub use request::Request;
pub use run::Run;
pub use scroll_to::ScrollTo;
pub use select::Select;
pub use session::Session;
pub use tab::Tab;
pub use typing::Type;
pub use upload::Upload;
pub use wait::Wait;

use crate::replay::{ActionKind, AnyAction, Proof, Replay, Stop};
use crate::secrets::names_a_stored_secret;
use crate::source::{Declared, Diagnostic, Key, Table};
use crate::terms::{Group, Target};
use crate::{Template, Values};

/// How an action is replayed. The first of its declared keys is its name.
trait Behaviour {
    /// Does it once, and says how it is known to have worked.
    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop>;

    /// The element that it works on.
    fn target(&self) -> Option<&Target> {
        None
    }

    /// What it works on, in words.
    fn subject(&self, values: &Values) -> String {
        self.target().map(|target| target.describe(values)).unwrap_or_default()
    }

    /// The name under which it stores a value for later steps.
    fn stores(&self) -> Option<&str> {
        None
    }

    /// What its `secret` key says of that value, if it has one.
    fn declared_secret(&self) -> Option<bool> {
        None
    }

    /// Whether that value is a secret, by its `secret` key or else by its name.
    fn stores_a_secret(&self) -> bool {
        self.declared_secret().unwrap_or_else(|| self.stores().is_some_and(names_a_stored_secret))
    }

    /// Whether it takes a browser.
    fn uses_page(&self) -> bool {
        true
    }

    /// Refuses keys of its step that do not go together.
    fn check_keys(&self, _table: Table<'_>) -> Result<(), Diagnostic> {
        Ok(())
    }
}

/// Makes the enum `Action`, with one variant for each of these types, and all that goes through its variants.
macro_rules! actions {
    ($($action:ident),* $(,)?) => {
        /// What a step does.
        #[derive(Clone, Debug)]
        #[allow(missing_docs, clippy::large_enum_variant, reason = "each variant is its type, and a skill has few")]
        pub enum Action {
            $($action($action),)*
            /// It runs the steps that follow it.
            Group(Group),
        }

        impl Action {
            /// The keys of each action.
            pub(crate) const KEYS: &[&[&str]] = &[$($action::KEYS),*];

            pub(crate) fn key_groups() -> Vec<Vec<Key>> {
                vec![$($action::keys()),*]
            }

            /// Reads the action `name` from the table of its step.
            pub(crate) fn read(name: &str, table: Table<'_>) -> Result<Self, Diagnostic> {
                $(if name == $action::KEYS[0] {
                    let action = $action::from_table(table)?;
                    action.check_keys(table)?;
                    if action.stores().is_none() && let Some(secret) = table.get("secret") {
                        return Err(secret.error("`secret` is said of a stored value").help("add into = \"…\""));
                    }
                    return Ok(Self::$action(action));
                })*
                Err(Diagnostic::new(format!("`{name}` is no action")))
            }

            /// Its key in a skill file.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$action(_) => $action::KEYS[0],)*
                    Self::Group(group) => group.word(),
                }
            }

            /// Every string in it.
            pub fn templates(&mut self) -> Vec<&mut Template> {
                let mut all = Vec::new();
                match self {
                    $(Self::$action(action) => action.collect_templates(&mut all),)*
                    Self::Group(group) => group.collect_templates(&mut all),
                }
                all
            }

            fn behaviour(&self) -> &dyn Behaviour {
                match self {
                    $(Self::$action(action) => action,)*
                    Self::Group(group) => group,
                }
            }
        }
    };
}

actions![
    Goto,
    Go,
    Fill,
    Select,
    Check,
    Uncheck,
    Click,
    DoubleClick,
    Hover,
    Press,
    Type,
    Upload,
    Drag,
    ScrollTo,
    Tab,
    Session,
    Request,
    Read,
    Wait,
    Run
];

impl Action {
    /// The element that it works on.
    pub fn target(&self) -> Option<&Target> {
        self.behaviour().target()
    }

    /// What it works on, in words.
    pub fn subject(&self, values: &Values) -> String {
        self.behaviour().subject(values)
    }

    /// The name under which it stores a value for later steps.
    pub fn stores(&self) -> Option<&str> {
        self.behaviour().stores()
    }

    /// Whether that value is a secret.
    pub fn stores_a_secret(&self) -> bool {
        self.behaviour().stores_a_secret()
    }

    pub(crate) fn declared_secret(&self) -> Option<bool> {
        self.behaviour().declared_secret()
    }

    pub(crate) fn uses_page(&self) -> bool {
        self.behaviour().uses_page()
    }
}

impl AnyAction for Action {
    fn name(&self) -> &'static str {
        Action::name(self)
    }

    fn kind(&self) -> ActionKind {
        match self {
            Self::Click(_) => ActionKind::Click,
            Self::Press(_) => ActionKind::Press,
            Self::Type(_) => ActionKind::Type,
            Self::Fill(_) => ActionKind::Fill,
            Self::Run(_) | Self::Request(_) => ActionKind::Run,
            _ => ActionKind::Other,
        }
    }

    fn own_steps(&self) -> usize {
        if let Self::Group(group) = self { group.steps } else { 0 }
    }

    fn target(&self) -> Option<&Target> {
        Action::target(self)
    }

    fn subject(&self, values: &Values) -> String {
        Action::subject(self, values)
    }

    fn stores(&self) -> Option<&str> {
        Action::stores(self)
    }

    fn replay(&self, replay: &mut Replay<'_, '_>) -> Result<Proof, Stop> {
        self.behaviour().replay(replay)
    }
}
