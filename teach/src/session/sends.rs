//! Gives each step that wrote its `sends`: the values that it carried, or else the request itself.

use teachreplay_engine::computer::{Carried, PageRequest, RequestStatus};
use teachreplay_engine::names::{has_a_word, has_words};
use url::Origin;

use super::plan::PlannedStep;
use crate::trajectory::{RecordedAction, RecordedSends};
use crate::writes::is_read;

pub(super) fn add_to(steps: &mut [PlannedStep], app: Option<&Origin>) {
    let mut all = vec![RecordedSends::default(); steps.len()];
    let mut given = Vec::new();
    let sent: Vec<Vec<Carried<'_>>> =
        steps.iter().map(|step| step.sent.iter().filter(has_gone_well).map(PageRequest::carried).collect()).collect();
    for (at, step) in steps.iter().enumerate() {
        for value in values_of(step) {
            // A user's name, such as `admin`, is in many later requests for other reasons.
            let is_user_name = steps[at + 1..].iter().take(2).any(|next| next.is_secret);
            let most = if is_user_name { 1 } else { usize::MAX };
            for carrier in carriers_of(value, &steps[at..], &sent[at..]).into_iter().take(most) {
                all[at + carrier].take_in(RecordedSends { values: vec![value.into()], ..RecordedSends::default() });
            }
            given.push(value);
        }
        let writes: Vec<&PageRequest> = step.sent.iter().filter(has_gone_well).collect();
        let is_own = |request: &PageRequest| !request.is_message() && !is_read(request, steps);
        let values = &all[at].values;
        let write = writes.iter().find(|write| is_own(write) && values.iter().all(|value| write.carries(value)));
        if let Some(write) = write.filter(|_| !is_typing(&step.step.action) && !only_leads_on(step)) {
            let stands_in = |it: &&PageRequest| it.route() != write.route() && values.iter().any(|own| it.carries(own));
            all[at].has_rival = writes.iter().any(stands_in);
            all[at].request = Some(write.pattern(&given, app));
        }
    }
    for (step, mut sends) in steps.iter_mut().zip(all) {
        // A word that was searched for is in the text that is saved, and need not be in the next.
        let values = sends.values.clone();
        sends.values.retain(|value| !values.iter().any(|other| other != value && has_words(other, value)));
        step.step.sends = sends;
    }
}

fn has_gone_well(request: &&PageRequest) -> bool {
    matches!(request.status, RequestStatus::Answered(..400) | RequestStatus::NeedsNoAnswer)
}

/// Whether a step goes to another address by the browser's own controls, or by a link that a script follows. What is
/// asked for then is that address's data, whatever the method.
fn only_leads_on(planned: &PlannedStep) -> bool {
    let step = &planned.step;
    let is_routed = !planned.led_away && !step.appeared.url.is_empty() && step.dialog.is_none();
    step.action.only_goes() || (is_routed && planned.facts.role == "link")
}

fn is_typing(action: &RecordedAction) -> bool {
    matches!(action, RecordedAction::Fill { .. } | RecordedAction::Type { .. })
}

/// What the teacher typed or chose in a step, if another value would be sent in its place.
fn values_of(planned: &PlannedStep) -> Vec<&str> {
    let step = &planned.step;
    let is_sent_as_code = planned.facts.options.iter().any(|it| !it.value.is_empty() && !it.value.contains(&it.label));
    if planned.is_secret || is_sent_as_code {
        return Vec::new();
    }
    let mut values = step.action.values();
    values.extend(step.choices.iter().map(|choice| choice.value.as_str()));
    if let RecordedAction::Check { target } = &step.action
        && planned.facts.list.is_some()
        && step.choices.is_empty()
    {
        values.push(target.label());
    }
    values.extend(step.dialog.iter().filter_map(|answer| answer.text.as_deref()));
    values
}

/// A number, or a letter or two, is in many a request by chance, and counts only as a whole field or word.
fn carries(carried: &Carried<'_>, value: &str) -> bool {
    let is_telling = value.len() > 4 || (value.len() > 2 && has_a_word(value));
    let is_same_number = |own: &str| own.parse::<f64>().is_ok_and(|own| value.parse() == Ok(own));
    let is_a_field = || {
        carried.request.fields().iter().any(|(_, own)| own.split(' ').any(|word| word == value) || is_same_number(own))
    };
    carried.has(value) && (is_telling || is_a_field())
}

/// The places of the steps that are to send a value, which the first of `steps` gives. They end with its page: what a
/// server has had and given back may be spelt otherwise for another value. `sent` has the requests of each.
fn carriers_of(value: &str, steps: &[PlannedStep], sent: &[Vec<Carried<'_>>]) -> Vec<usize> {
    let leaves =
        |(at, step): (usize, &PlannedStep)| (step.led_away || (at > 0 && step.step.action.only_goes())).then_some(at);
    let last = steps.iter().enumerate().find_map(leaves).unwrap_or(steps.len() - 1);
    let (mut on_purpose, mut by_the_way) = (Vec::new(), Vec::new());
    for (at, step) in steps[..=last].iter().enumerate().filter(|(_, step)| step.step.action.works_the_page()) {
        let mut carriers = sent[at].iter().filter(|it| carries(it, value)).peekable();
        if carriers.peek().is_none() {
            continue;
        }
        let is_saved = carriers.any(|it| !it.request.is_routine) && !is_typing(&step.step.action);
        if is_saved { on_purpose.push(at) } else { by_the_way.push(at) }
    }
    // A draft is not waited for where a later step saves, and an autosave only once.
    if on_purpose.is_empty() { by_the_way.into_iter().take(1).collect() } else { on_purpose }
}
