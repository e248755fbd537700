//! The page scripts, joined from their modules. See `page/`.

use std::sync::LazyLock;

macro_rules! modules {
    ($folder:literal: $($name:literal)*) => { [$(include_str!(concat!("../../page/", $folder, "/", $name, ".js"))),*] };
}

/// The isolated world in which the agent runs.
pub(super) const WORLD: &str = "teachreplay";
/// The agent's way to the runner.
pub(super) const BINDING: &str = "teachreplayTell";

static CHANNEL: LazyLock<String> = LazyLock::new(crate::host::token);

/// Runs in the page's own world, ahead of the page.
pub(super) static HOOKS: LazyLock<String> =
    LazyLock::new(|| join(&modules!("hooks": "builtins" "causes" "work" "effects" "main")));

/// Runs in the isolated world.
pub(super) static AGENT: LazyLock<String> = LazyLock::new(|| {
    join(&modules!("agent":
        "dom" "roles" "generated" "accname" "visibility" "near" "describe" "identity" "layout" "search" "drift" "aim"
        "guard" "act" "texts" "hints" "look"
        "picture" "storage" "sight" "reveal" "record" "main"))
});

/// Modules, each after those that it uses as it loads, as one script in one scope.
fn join(modules: &[&str]) -> String {
    let mut script = format!("(() => {{\n\"use strict\";\nconst CHANNEL = \"{}\";\n", *CHANNEL);
    let (mut importing, mut commenting) = (false, false);
    for line in modules.iter().flat_map(|module| module.lines()) {
        importing |= line.starts_with("import ");
        let code = line.trim_start();
        // Every document parses this anew, so what is all comment is left out.
        let comment = code.starts_with("//")
            || (code.starts_with("/**") && code.find("*/").is_none_or(|end| end + 2 == code.len()));
        let skipped = importing || commenting || comment || code.is_empty();
        commenting = (commenting || code.starts_with("/**")) && !code.contains("*/");
        if !skipped {
            script.push_str(code.strip_prefix("export ").unwrap_or(code));
            script.push('\n');
        }
        importing &= !line.ends_with(';');
    }
    script + "})();"
}
