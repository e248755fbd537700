//! The write faults that apply to each step of a case that passed.

use teachreplay_engine::document::{Entries, Value};
use teachreplay_engine::model::{Fault, StepRef};

use super::footprint::{Footprint, Write};
use super::generate::Mutation;
use crate::Case;

/// Those of the step with this `number`, which a suite names by `reference` and a report by `name`.
pub(super) fn of_step(base: &Case, plain: &Footprint, number: usize, reference: &StepRef, name: &str) -> Vec<Mutation> {
    let writes: Vec<&Write> = plain.own_writes(base).iter().filter(|write| write.step == number).collect();
    if writes.is_empty() {
        return Vec::new();
    }
    let mutation = |fault: Fault| {
        let kind = fault.kind();
        let mut declaration = Entries::of(kind, reference);
        let mut title = format!("{kind} {name}");
        if let Fault::Garble(input) = &fault {
            declaration.set("input", Value::text(input));
            title = format!("{kind} {input} in {name}");
        }
        Mutation { kind, harmless: false, title, declaration, fault: Some(fault) }
    };
    let mut mutations = vec![mutation(Fault::Lose(writes.iter().map_while(|write| write.answer.clone()).collect()))];
    if writes.iter().any(|write| write.request.is_known_whole()) {
        mutations.push(mutation(Fault::Double));
    }
    let mut carried = plain.inputs(base);
    carried.retain(|(_, value)| writes.iter().any(|write| write.request.garbled(value).is_some()));
    carried.dedup_by(|(one, _), (other, _)| one == other);
    mutations.extend(carried.into_iter().map(|(input, _)| mutation(Fault::Garble(input))));
    mutations
}

/// Whether a fault is likely to have done harm where the app's data cannot be seen. The last step that may write does
/// write, and so does one that has a `sends`. Of the methods, only `POST` may do something else the second time.
pub(super) fn is_likely_harmful(base: &Case, plain: &Footprint, faulty: &Footprint, step: usize, kind: &str) -> bool {
    let is_last = plain.writes.last().is_some_and(|write| write.step == step);
    let writes = !base.spec.read_only && (is_last || base.spec.skill.steps[step - 1].sends.is_some());
    let has_post = plain.writes.iter().any(|write| write.step == step && write.request.method == "POST");
    writes && (kind != Fault::Double.kind() || (has_post && !faulty.were_repeats_refused))
}
