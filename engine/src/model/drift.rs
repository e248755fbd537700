//! One entry of a case's `drift`, as a suite writes it.

use std::time::Duration;

use super::{Drift, Fault, Skill, StepRef, Target, WriteFault};
use crate::drift::Change;
use crate::source::{Declared, Described, Diagnostic, Node, Shape, Unread, Value, Written};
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
        /// The writes of this step never arrive.
        lose: Option<Unread<Writer>>,
        /// The writes of this step arrive twice.
        double: Option<Unread<Writer>>,
        /// The writes of this step arrive with the value of an `input` altered.
        garble: Option<Unread<Writer>>,
    }
}

declare! {
    struct GarbleKeys {
        /// For `garble`: the name of the input.
        input: Written<String>,
    }
}

/// One entry of a case's `drift`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum DriftEntry {
    Page(Box<Drift>),
    Write(WriteFault),
}

/// The id or number of a step that writes.
enum Writer {}

impl Described for Writer {
    fn written_shape() -> Shape {
        Shape::Either(vec![Shape::Text, Shape::Integer])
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

impl Described for DriftEntry {
    fn written_shape() -> Shape {
        let keys = || {
            let mut keys =
                [KindKeys::keys(), RenameKeys::keys(), DelayKeys::keys(), SwapKeys::keys(), GarbleKeys::keys()]
                    .concat();
            for key in &mut keys {
                key.required = false;
            }
            keys
        };
        Shape::Table { name: "Drift", keys }
    }
}

impl DriftEntry {
    /// Reads `{ KIND = TARGET or step, … }`.
    pub fn load(node: &Node, skill: &Skill) -> Result<Self, Diagnostic> {
        let arguments = [RenameKeys::KEYS, DelayKeys::KEYS, SwapKeys::KEYS, GarbleKeys::KEYS].concat();
        let table = node.table("a drift", &[KindKeys::KEYS, &arguments].concat())?;
        let subject = table.one_of("kind", KindKeys::KEYS)?;
        let mut spelled_out = subject.is_table();
        let mut own_arguments: &[&str] = &[];
        let fault = |fault, own_arguments| {
            table.only(&arguments, own_arguments, subject.key())?;
            Ok(Self::Write(WriteFault { at: writer(subject, skill)?, fault, span: node.span().clone() }))
        };
        let change = match KindKeys::from_table(table)? {
            KindKeys { lose: Some(_), .. } => return fault(Fault::Lose(Vec::new()), &[]),
            KindKeys { double: Some(_), .. } => return fault(Fault::Double, &[]),
            KindKeys { garble: Some(_), .. } => {
                let input = GarbleKeys::from_table(table)?.input;
                if skill.input(&input).is_none() {
                    return Err(skill.unknown_input(&input).at(&input.span));
                }
                return fault(Fault::Garble(input.value), GarbleKeys::KEYS);
            }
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
        let drift = Drift { target: target(subject, skill)?, change, spelled_out, span: node.span().clone() };
        Ok(Self::Page(Box::new(drift)))
    }
}

impl Drift {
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
    let (step, at) = sole_step(node, skill)?;
    let target = skill.steps[at].action.target().cloned();
    target.ok_or_else(|| node.error(format!("step `{step}` has no target to change")).help("name a step that has one"))
}

/// The place of the step whose writes a fault is for.
fn writer(node: &Node, skill: &Skill) -> Result<usize, Diagnostic> {
    if node.is_table() {
        return Err(node
            .error("a write fault is for a step, and not for a target")
            .help("give that step's id or number"));
    }
    Ok(sole_step(node, skill)?.1)
}

fn sole_step(node: &Node, skill: &Skill) -> Result<(StepRef, usize), Diagnostic> {
    let step = StepRef::load(node)?;
    let found = skill.steps_named(&step).map_err(|error| error.at(node.span()))?;
    if found.len() > 1 && found[..] == Vec::from_iter(skill.extent_of(found[0])) {
        let error = node.error(format!("`{step}` is a group"));
        return Err(error.help(format!("name one of its steps, by its id or as \"{}\"", skill.steps[found[1]].number)));
    }
    let [at] = found[..] else {
        return Err(node.error(format!("`{step}` names {} steps", found.len())).help("name one of them by its number"));
    };
    Ok((step, at))
}
