use serde_json::{Value, json};
use teachreplay_teach::import::Imported;

use crate::{import, missing_of, steps_of, text_of};

fn recorded(steps: Value) -> Imported {
    import(&json!({ "title": "X", "steps": steps }))
}

#[test]
fn keys_keep_their_order_and_their_modifiers() {
    let imported = recorded(json!([
        { "type": "keyDown", "key": "CapsLock" },
        { "type": "keyDown", "key": "ShiftLeft" }, { "type": "keyDown", "key": "Shift" },
        { "type": "keyDown", "key": "Tab" }, { "type": "keyUp", "key": "Shift" },
        { "type": "keyDown", "key": "NumpadEnter" },
        { "type": "keyDown", "key": "Control" }, { "type": "keyDown", "key": "KeyC" },
    ]));
    assert_eq!(
        steps_of(&imported),
        [r#"press = "Shift+Tab""#, r#"press = "Enter""#, r#"press = "Control+c"; effect = "none""#]
    );
    assert!(imported.missing.is_empty());
}

#[test]
fn a_click_keeps_its_button_its_keys_and_its_length() {
    let row = json!([["aria/Row"]]);
    let imported = recorded(json!([
        { "type": "click", "selectors": row, "button": "auxiliary" },
        { "type": "click", "selectors": row, "duration": 800 },
        { "type": "click", "selectors": row, "button": "back" },
        { "type": "keyDown", "key": "Meta" }, { "type": "doubleClick", "selectors": row },
    ]));
    assert_eq!(
        steps_of(&imported),
        [
            r#"click = { name = "Row" }; button = "middle""#,
            r#"click = { name = "Row" }; hold = "800ms""#,
            r#"go = "back""#,
            r#"double_click = { name = "Row" }; modifiers = ["Meta"]"#,
        ]
    );
}

#[test]
fn a_page_of_the_browser_is_left_out_but_work_on_it_is_missing() {
    let imported = recorded(json!([
        { "type": "navigate", "url": "chrome://new-tab-page/" },
        { "type": "click", "selectors": [["aria/Shop"]] },
        { "type": "navigate", "url": "https://shop.example/cart" },
    ]));
    assert_eq!(steps_of(&imported), [r#"goto = "/cart""#]);
    assert_eq!(missing_of(&imported), ["step 2 (click)"]);
}

#[test]
fn a_selector_is_the_last_resort() {
    let imported = recorded(json!([
        { "type": "click", "selectors": [["#a"], ["aria/Save"]] },
        { "type": "click", "selectors": [["#b"], ["[data-testid='b']"]] },
        { "type": "scroll", "selectors": [["#list"]] },
        { "type": "click", "selectors": [["xpath///i"], ["my-card", "i"]] },
        { "type": "click", "selectors": [["xpath///i"]] },
        { "type": "click", "selectors": [["#map > canvas"]] },
        { "type": "change", "selectors": [["#file"]], "value": "C:\\fakepath\\a.csv" },
    ]));
    let in_the_card = r#"{ css = "i", within = { css = "my-card" } }"#;
    assert_eq!(
        steps_of(&imported),
        [
            r#"click = { name = "Save" }"#.into(),
            r#"click = { test_id = "b" }"#.into(),
            format!("scroll_to = {in_the_card}"),
            format!("click = {in_the_card}"),
        ]
    );
    assert_eq!(missing_of(&imported), ["step 5 (click)", "step 6 (click)", "step 7 (change)"]);
}

#[test]
fn a_password_that_only_a_selector_names_stays_out_of_the_skill() {
    let imported = recorded(json!([{ "type": "change", "selectors": [["#login-pwd"]], "value": "plum tree" }]));
    let text = text_of(&imported.skill.unwrap());
    assert!(text.contains("secret = true") && !text.contains("plum"), "{text}");
}

#[test]
fn a_wait_keeps_its_count_and_its_properties() {
    let wait = |mut keys: Value| {
        keys["type"] = "waitForElement".into();
        keys["selectors"] = json!(["li"]);
        keys
    };
    let imported = recorded(json!([
        wait(json!({ "operator": "==", "count": 3.0 })),
        wait(json!({ "visible": false })),
        wait(json!({ "properties": { "innerText": "Paid", "disabled": true } })),
        wait(json!({ "operator": "<=", "count": 2 })),
        wait(json!({ "attributes": { "lang": "de" } })),
    ]));
    assert_eq!(
        steps_of(&imported),
        [
            r#"wait = { visible = { css = "li" }, count = 3 }"#,
            r#"wait = { gone = { css = "li" } }"#,
            r#"wait = { visible = { css = "li" }, value = "Paid", enabled = false }"#,
        ]
    );
    assert_eq!(missing_of(&imported), ["step 4 (waitForElement)", "step 5 (waitForElement)"]);
}

#[test]
fn a_popup_is_closed_and_the_way_back_to_an_open_tab_takes_the_app() {
    let click = |tab: &str| json!({ "type": "click", "target": tab, "selectors": [["aria/Go"]] });
    let popup = "https://shop.example/help";
    let closed =
        recorded(json!([click(popup), { "type": "close", "target": popup }, click("main"), { "type": "close" }]));
    assert_eq!(steps_of(&closed)[1..], [r#"tab = "close""#, r#"click = { name = "Go" }"#]);
    assert!(closed.missing.is_empty());
    assert_eq!(missing_of(&recorded(json!([click(popup), click("main")]))), ["step 2 (click)"]);
}

#[test]
fn a_step_that_would_not_load_costs_no_other() {
    let imported = recorded(
        json!([{ "type": "navigate" }, { "type": "navigate", "url": "/a" }, { "type": "click", "selectors": [["text/ "]] }]),
    );
    assert_eq!(steps_of(&imported), [r#"goto = "/a""#]);
    assert_eq!(missing_of(&imported), ["step 1 (navigate)", "step 3 (click)"]);
}
