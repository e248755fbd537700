//! Lays a suite over its project's settings, and a profile over both. Each value keeps the place where it was written.

use teachreplay_engine::Diagnostic;
use teachreplay_engine::source::{Node, Shape};

/// The lists that join, with those of the later file last.
const JOINED: [&str; 3] = ["setup", "teardown", "whenever"];
/// These join too. The first stub that fits a request answers it, so those of the later file go first.
const STUBS: &str = "stub";
/// The keys of `[app]` that go only with `start`.
const OF_START: [&str; 3] = ["start", "ready", "start_timeout"];

/// The top level of a suite, with what its project and its profile add.
pub(super) struct Merged {
    pub file: Node,
    /// Whether a later `url` has taken the place of a `start`.
    pub is_start_replaced: bool,
}

/// `shape` is that of the settings which the three have in common.
pub(super) fn layers(
    project: &Node,
    suite: &Node,
    profile: Option<&Node>,
    shape: &Shape,
) -> Result<Merged, Diagnostic> {
    let app_has = |layer: &Node, key: &str| layer.get("app").is_some_and(|app| app.get(key).is_some());
    let mut file = suite.with_entries(entries(project, suite, shape)?);
    if let Some(profile) = profile {
        file = suite.with_entries(entries(&file, profile, shape)?);
    }
    let had_start = app_has(project, "start") || app_has(suite, "start");
    Ok(Merged { is_start_replaced: had_start && app_has(&file, "url"), file })
}

/// The entries of two tables together.
fn entries(earlier: &Node, later: &Node, shape: &Shape) -> Result<Vec<Node>, Diagnostic> {
    let mut all = earlier.entries()?.to_vec();
    for entry in later.entries()? {
        match all.iter_mut().find(|known| known.key() == entry.key()) {
            Some(known) => *known = value(known, entry, shape.of_key(entry.key()))?,
            None => all.push(entry.clone()),
        }
    }
    Ok(all)
}

/// An inline skill and `{ env = "NAME" }` are single values, although they are written as tables. Their shapes say so.
fn value(earlier: &Node, later: &Node, shape: Option<Shape>) -> Result<Node, Diagnostic> {
    Ok(match (later.key(), shape) {
        ("app", Some(shape @ Shape::Table { .. })) => {
            later.with_entries(entries(&app_without_its_address(earlier, later), later, &shape)?)
        }
        (_, Some(shape @ (Shape::Table { .. } | Shape::Map(_)))) => {
            later.with_entries(entries(earlier, later, &shape)?)
        }
        (STUBS, Some(Shape::List(_))) => later.with_items([later.list()?, earlier.list()?].concat()),
        (key, Some(Shape::List(_))) if JOINED.contains(&key) => {
            later.with_items([earlier.list()?, later.list()?].concat())
        }
        _ => later.clone(),
    })
}

/// `url` and `start` exclude each other, and the later wins.
fn app_without_its_address(earlier: &Node, later: &Node) -> Node {
    if later.get("url").is_some() {
        earlier.without(&OF_START)
    } else if later.get("start").is_some() {
        earlier.without(&["url"])
    } else {
        earlier.clone()
    }
}
