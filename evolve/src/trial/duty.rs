//! What the writes of a step have to show in a trial, from what the skill has typed and what is known of the step.

use std::sync::Arc;

use teachreplay_engine::Values;
use teachreplay_engine::computer::{PageRequest, RequestFilter};

use crate::facts::fingerprint::Fingerprints;
use crate::facts::sent::Doubt;
use crate::facts::watched::Watched;
use crate::facts::writes::{WriteShape, route_by_names};
use crate::gates::requests::{Duty, Rule};
use crate::patches::candidate::{Trust, Version, sets_a_field};

/// Which writes of a trial are sent, beyond what its red lines say.
#[derive(Clone, Default)]
pub(crate) enum Writing {
    /// Any, as in `run`.
    #[default]
    Any,
    /// From the first guess on, those that show themselves to be the task's own.
    Proven,
    /// From a step on, those to these routes. Without a step that picks a record, a write may be for another.
    Only { from: usize, routes: Vec<String> },
}

impl Writing {
    /// For the step at `at`, which is about to act.
    pub fn rule_at(
        &self,
        at: usize,
        version: &Version,
        seen: &Watched,
        values: &Values,
        fingerprints: &Fingerprints,
    ) -> Rule {
        match self {
            Self::Only { from, routes } if at >= *from => {
                let (routes, values) = (routes.clone(), values.clone());
                let fits = move |request: &PageRequest| routes.contains(&route_by_names(request, &values));
                Rule::Proven(Duty {
                    own_route: Some(Arc::new(fits)),
                    doubt: Some(Doubt::OtherRoute),
                    ..Duty::default()
                })
            }
            Self::Proven if seen.has_to_prove(at) && version.steps[at].origin.trust != Trust::Released => {
                Rule::Proven(duty_at(at, version, seen, values, fingerprints))
            }
            _ => Rule::Any,
        }
    }
}

fn duty_at(at: usize, version: &Version, seen: &Watched, values: &Values, fingerprints: &Fingerprints) -> Duty {
    let mut unsent = seen.before(at).map(|page| seen.unsent(&page.url)).unwrap_or_default();
    // A field that saves itself sends its own value.
    unsent.retain(|typed| typed.at == at || !sets_a_field(version.action(at)));
    let guessed = unsent.iter().filter(|typed| version.is_guessed(typed.at));
    let guessed_values = guessed.map(|typed| (typed.at, typed.value.clone())).collect();
    if !version.is_guessed(at) {
        return Duty { guessed_values, ..Duty::default() };
    }

    let pattern = version.skill.steps[at].sends.as_ref().and_then(|sends| sends.request.as_ref());
    let (own_route, doubt): (RequestFilter, _) = match pattern {
        Some(pattern) => (Arc::new(pattern.matcher(values, None)), Some(Doubt::OtherRoute)),
        None => {
            let (known, values) = (version.known_writes(at, fingerprints), values.clone());
            let fits =
                move |it: &PageRequest| known.iter().any(|known| known.is_of_a_kind(&WriteShape::of(it, &values)));
            (Arc::new(fits), (version.steps[at].origin.trust == Trust::Doubted).then_some(Doubt::Unfounded))
        }
    };
    Duty {
        guessed_values,
        unsent_values: unsent.iter().map(|typed| typed.value.clone()).collect(),
        typed_values: seen.typed.iter().map(|typed| typed.value.clone()).collect(),
        own_route: Some(own_route),
        doubt,
    }
}
