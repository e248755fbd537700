//! What version 0.1 published in shapes that cannot grow. No new code looks here.

use serde_json::json;
use teachreplay_engine::teach::Trajectory;

use super::Teaching;

impl Teaching {
    /// Like [`Self::recorded`], without the steps that this type cannot hold.
    pub fn trajectory(&self) -> &Trajectory {
        self.as_released.get_or_init(|| {
            let recorded = self.recorded();
            // Both types are the same JSON.
            let events = recorded.steps.iter().filter_map(|step| serde_json::from_value(json!(step)).ok());
            Trajectory {
                version: recorded.version,
                id: recorded.id.clone(),
                url: recorded.url.clone(),
                suite: recorded.suite.clone(),
                events: events.collect(),
                end: recorded.end.clone(),
                traces: recorded.traces.clone(),
            }
        })
    }
}
