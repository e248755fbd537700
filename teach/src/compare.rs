//! Compares a replay with the demonstration: the same requests with the same values.

use teachreplay_engine::computer::PageRequest;
use teachreplay_engine::secrets::Secrets;

use crate::compile::compile;
use crate::session::{Plan, TeachSession};
use crate::writes::{Comparer, Server};

/// What the teacher did, with what no file may hold.
pub struct Demonstrated {
    plan: Plan,
    /// What was sent before the teacher took over.
    sent_earlier: Vec<PageRequest>,
    comparer: Comparer,
}

impl TeachSession {
    /// The demonstration so far, to compare a replay with.
    pub fn demonstrated(&self) -> Demonstrated {
        let plan = self.plan(&self.mends);
        Demonstrated { comparer: Comparer::new(&plan, Server::Live), plan, sent_earlier: self.sent_earlier.clone() }
    }
}

impl Demonstrated {
    /// Where a replay that has `sent` these requests to the app did something else, in the order of the steps.
    pub fn differences(&self, sent: &[PageRequest]) -> Vec<String> {
        let differences = self.of_requests(sent);
        let secrets = Secrets::new(self.plan.secrets.iter().map(|secret| secret.value.clone()));
        differences.iter().map(|text| secrets.redact(text)).collect()
    }

    fn of_requests(&self, replayed: &[PageRequest]) -> Vec<String> {
        let trajectory = &self.plan.trajectory;
        let numbers = compile(trajectory).map(|compiled| compiled.step_numbers).unwrap_or_default();
        let mut differences = Vec::new();
        for difference in self.comparer.differences(&self.plan, &self.sent_earlier, replayed) {
            let in_words = difference.in_words;
            differences.push(match difference.step {
                Some(at) => {
                    let number = numbers.get(at).copied().unwrap_or(at + 1);
                    format!("step {number} ({}): {in_words}", trajectory.steps[at].action)
                }
                None => in_words,
            });
        }
        differences.dedup();
        differences
    }
}
