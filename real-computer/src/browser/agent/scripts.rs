//! The page scripts. `tools/run bundle` makes `page/dist/` from the modules in the folders beside it.

use std::sync::LazyLock;
use std::time::SystemTime;

use super::{calls, expression};
use crate::browser::driver::{Script, User, World};

/// The name of the DOM events between the hooks and the agent. A page cannot guess it.
static CHANNEL: LazyLock<String> = LazyLock::new(crate::host::token);

static AGENT: LazyLock<String> = LazyLock::new(|| with_channel(include_str!("../../../page/dist/agent.js")));
static HOOKS: LazyLock<String> = LazyLock::new(|| with_channel(include_str!("../../../page/dist/hooks.js")));
static STAND_IN: LazyLock<String> = LazyLock::new(|| with_channel(include_str!("../../../page/dist/stand-in.js")));
static START_RECORDING: LazyLock<String> = LazyLock::new(|| expression(&calls::StartRecording {}));
static FOLLOW_GUEST: LazyLock<String> = LazyLock::new(|| expression(&calls::FollowGuest {}));

fn with_channel(bundle: &str) -> String {
    format!("(() => {{\n\"use strict\";\nconst CHANNEL = \"{}\";\n{bundle}}})();", *CHANNEL)
}

/// Sets the clock of each document so that it is this `local` time now, as in `2031-03-04T13:59:00`.
pub fn clock_script(local: &str) -> String {
    let began = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    let clock = serde_json::json!({ "local": local, "began": began });
    format!("(() => {{\n\"use strict\";\nconst CLOCK = {clock};\n{}}})();", include_str!("../../../page/dist/clock.js"))
}

/// What runs in each document ahead of its own scripts. The agent is first, so that its listeners are.
pub fn page_scripts(user: User, is_cut_off: bool) -> Vec<Script> {
    let mut scripts = vec![Script { source: &AGENT, world: World::Agent }];
    // The hooks take the stand-in for the browser's own class.
    if is_cut_off {
        scripts.push(Script { source: &STAND_IN, world: World::Page });
    }
    scripts.push(Script { source: &HOOKS, world: World::Page });
    match user {
        User::Teacher => scripts.push(Script { source: &START_RECORDING, world: World::Agent }),
        User::Guest { .. } => scripts.push(Script { source: &FOLLOW_GUEST, world: World::Agent }),
        User::Runner { .. } => {}
    }
    scripts
}
