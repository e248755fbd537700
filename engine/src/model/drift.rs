//! One entry of a case's `drift`, as a suite writes it.

use std::time::Duration;

use super::{Drift, Skill, StepRef, Target};
use crate::drift::Change;
use crate::source::{Declared, Described, Diagnostic, Node, Shape, Unread, Value};
use crate::{Template, declare};

const DEFAULT_DELAY: Duration = Duration::from_millis(300);

declare! {
    /// A drift has exactly one of these.
    struct KindKeys {
        /// Its name gains a mark that means nothing.
        decorate: Option<Unread<Subject>>,
        /// It gets new containers, ids and classes.
        wrap: Option<Unread<Subject>>,
        /// It stands elsewhere.
        moved as "move": Option<Unread<Subject>>,
        /// It shows up later, `by` some time.
        delay: Option<Unread<Subject>>,
        /// A look-alike with a longer name stands before it.
        decoy: Option<Unread<Subject>>,
        /// It is renamed `to` another name.
        rename: Option<Unread<Subject>>,
        /// It is gone.
        remove: Option<Unread<Subject>>,
        /// It is disabled.
        disable: Option<Unread<Subject>>,
        /// Something lies over it.
        cover: Option<Unread<Subject>>,
        /// There are two of it.
        duplicate: Option<Unread<Subject>>,
        /// It trades labels `with` another field.
        swap: Option<Unread<Subject>>,
        /// It swallows events.
        deaden: Option<Unread<Subject>>,
    }
}

declare! {
    struct RenameKeys {
        /// For `rename`: the new name.
        to: Template,
    }
}

declare! {
    struct DelayKeys {
        /// For `delay`: how much later. Default: "300ms".
        by: Option<Duration>,
    }
}

declare! {
    struct SwapKeys {
        /// For `swap`: the other field.
        with: Unread<Subject>,
    }
}

/// The element that a drift changes: a target, or the id or number of a step that has one.
enum Subject {}

impl Described for Subject {
    fn written_shape() -> Shape {
        Shape::Either(vec![Shape::Text, Shape::Integer, Target::shape()])
    }
}

impl Described for Drift {
    fn written_shape() -> Shape {
        let keys = || {
            let mut keys = [KindKeys::keys(), RenameKeys::keys(), DelayKeys::keys(), SwapKeys::keys()].concat();
            for key in &mut keys {
                key.required = false;
            }
            keys
        };
        Shape::Table { name: "Drift", keys }
    }
}

impl Drift {
    /// Reads `{ KIND = TARGET or step, … }`.
    pub fn load(node: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        let arguments = [RenameKeys::KEYS, DelayKeys::KEYS, SwapKeys::KEYS].concat();
        let table = node.table("a drift", &[KindKeys::KEYS, &arguments].concat())?;
        let subject = table.one_of("kind", KindKeys::KEYS)?;
        let mut spelled_out = subject.is_table();
        let mut own_arguments: &[&str] = &[];
        let change = match KindKeys::from_table(table)? {
            KindKeys { decorate: Some(_), .. } => Change::Decorate,
            KindKeys { wrap: Some(_), .. } => Change::Wrap,
            KindKeys { moved: Some(_), .. } => Change::Move,
            KindKeys { decoy: Some(_), .. } => Change::Decoy,
            KindKeys { remove: Some(_), .. } => Change::Remove,
            KindKeys { disable: Some(_), .. } => Change::Disable,
            KindKeys { cover: Some(_), .. } => Change::Cover,
            KindKeys { duplicate: Some(_), .. } => Change::Duplicate,
            KindKeys { deaden: Some(_), .. } => Change::Deaden,
            KindKeys { delay: Some(_), .. } => {
                own_arguments = DelayKeys::KEYS;
                Change::Delay(DelayKeys::from_table(table)?.by.unwrap_or(DEFAULT_DELAY))
            }
            KindKeys { rename: Some(_), .. } => {
                own_arguments = RenameKeys::KEYS;
                Change::Rename(RenameKeys::from_table(table)?.to)
            }
            KindKeys { swap: Some(_), .. } => {
                own_arguments = SwapKeys::KEYS;
                let other = SwapKeys::from_table(table)?.with;
                spelled_out |= other.is_table();
                Change::Swap(target(&other, skill)?)
            }
            _ => unreachable!("`one_of` has found a kind"),
        };
        table.only(&arguments, own_arguments, subject.key())?;
        Ok(Self { target: target(subject, skill)?, change, spelled_out, span: node.span().clone() })
    }

    /// Its target, and the other field of a swap.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        let other = if let Change::Swap(other) = &self.change { Some(other) } else { None };
        std::iter::once(&self.target).chain(other)
    }

    /// Refuses a reference to anything but `known`.
    pub fn check_names(&self, known: &[&str]) -> Result<(), Diagnostic> {
        if let Change::Rename(to) = &self.change {
            to.check(known)?;
        }
        for mut target in self.targets().cloned() {
            for template in target.templates() {
                template.check(known)?;
            }
        }
        Ok(())
    }
}

fn target(node: &Node, skill: &Skill) -> Result<Target, Diagnostic> {
    if node.is_table() {
        return Target::read(node);
    }
    let step = StepRef::load(node)?;
    let found = skill.steps_named(&step).map_err(|error| error.at(node.span()))?;
    let [at] = found[..] else {
        return Err(node.error(format!("`{step}` names {} steps", found.len())).help("name one of them by its number"));
    };
    let target = skill.steps[at].action.target().cloned();
    target.ok_or_else(|| node.error(format!("step `{step}` has no target to change")).help("name a step that has one"))
}
