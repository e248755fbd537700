use serde_json::json;
use teachreplay_teach::import::Imported;

use crate::{import, missing_of, steps_of, text_of};

fn recorded(commands: &[[&str; 3]]) -> Imported {
    let command = |[name, target, value]: &[&str; 3]| json!({ "command": name, "target": target, "value": value });
    let commands: Vec<_> = commands.iter().map(command).collect();
    import(&json!({ "url": "https://shop.example/admin/", "tests": [{ "name": "X", "commands": commands }] }))
}

#[test]
fn an_address_is_relative_to_that_of_the_project() {
    let imported = recorded(&[["open", "orders", ""], ["open", "", ""], ["open", "/help", ""]]);
    assert_eq!(steps_of(&imported), [r#"goto = "/admin/orders""#, r#"goto = "/admin/""#, r#"goto = "/help""#]);
}

#[test]
fn send_keys_appends_and_mixes_text_with_keys() {
    let imported = recorded(&[
        ["sendKeys", "css=input", "Ber${KEY_TAB}${KEY_SHIFT}${KEY_TAB}${KEY_SHIFT}lin${KEY_ENTER}"],
        ["sendKeys", "css=input", "${city}"],
    ]);
    assert_eq!(
        steps_of(&imported),
        [
            r#"type = "{{value}}"; on = { css = "input" }"#,
            r#"press = "Tab"; on = { css = "input" }"#,
            r#"press = "Shift+Tab""#,
            r#"press = "Enter""#,
        ]
    );
    assert_eq!(missing_of(&imported), ["step 1 (sendKeys)", "step 2 (sendKeys)"]);
    assert!(imported.missing[0].contains("give --url"), "the field that takes `lin` is not known");
}

#[test]
fn a_password_that_is_sent_as_keys_stays_out_of_the_skill() {
    let imported = recorded(&[["sendKeys", "name=password", "plum${KEY_LEFT}pear"]]);
    let text = text_of(&imported.skill.unwrap());
    assert!(!text.contains("plum") && !text.contains("pear"), "{text}");
}

#[test]
fn a_text_is_asserted_whole_and_of_its_element() {
    let imported = recorded(&[["assertText", "css=h2", "Paid {{x}}"], ["assertText", "xpath=//h2", "Paid"]]);
    assert_eq!(steps_of(&imported), [r#"wait = { visible = { css = "h2" }, value = "Paid {{\"{{\"}}x}}" }"#]);
    assert_eq!(missing_of(&imported), ["step 2 (assertText)"]);
}

#[test]
fn only_a_script_that_does_nothing_more_is_carried_over() {
    let imported = recorded(&[
        ["runScript", "window.scrollTo(0,120.5)", ""],
        ["executeScript", "history.back();", ""],
        ["runScript", "window.scrollTo(0,1); pay()", ""],
    ]);
    assert_eq!(steps_of(&imported), [r#"go = "back""#]);
    assert_eq!(missing_of(&imported), ["step 3 (runScript)"]);
}

#[test]
fn what_stands_in_a_condition_is_missing_with_it() {
    let imported =
        recorded(&[["if", "1 > 2", ""], ["click", "css=.delete", ""], ["end", "", ""], ["click", "css=.save", ""]]);
    assert_eq!(steps_of(&imported), [r#"click = { css = ".save" }"#]);
    assert_eq!(missing_of(&imported), ["step 1 (if)"]);
}

#[test]
fn a_press_and_a_release_are_a_click_or_a_drag() {
    let imported = recorded(&[
        ["mouseDownAt", "css=a", "5,5"],
        ["mouseMoveAt", "css=a", "5,5"],
        ["mouseUpAt", "css=a", "5,5"],
        ["click", "css=a", ""],
        ["mouseDown", "css=a", ""],
        ["mouseUp", "css=b", ""],
        ["mouseDownAt", "css=a", "5,5"],
        ["mouseUpAt", "css=a", "90,5"],
    ]);
    assert_eq!(steps_of(&imported), [r#"click = { css = "a" }"#, r#"drag = { css = "a" }; to = { css = "b" }"#]);
    assert_eq!(missing_of(&imported), ["step 8 (mouseUpAt)"]);
}

#[test]
fn each_dialog_is_answered_once_by_the_step_that_opens_it() {
    let imported = recorded(&[
        ["click", "css=a", ""],
        ["dismissConfirmation", "", ""],
        ["assertAlert", "Kept", ""],
        ["acceptAlert", "", ""],
    ]);
    assert_eq!(steps_of(&imported), [r#"click = { css = "a" }; dialog = ["dismiss", "accept"]"#]);
}
