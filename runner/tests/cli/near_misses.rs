//! What a red case says of a target that is missing.

use crate::support::{Project, pages_app};

#[test]
fn a_target_in_a_closed_menu_is_said_to_be_there() {
    let case = r#"
[[case]]
name = "archive"
skill.step = [{ goto = "/widgets.html?widget=menu" }, { click = { role = "button", name = "Archive" } }]
skill.success = { text = "Saved" }
"#;
    let project = Project::with(&(pages_app() + case));
    project
        .run(&["run"])
        .exits(1)
        .has("/failure/cause", "target-missing")
        .mentions("/failure/message", r#"it is in the menu "More", which is closed"#);
}
