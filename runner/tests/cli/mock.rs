//! What only the mock has. `suites/conformance` holds what it shares with a browser.

use crate::support::Project;

/// A project whose one case does `steps` on the mock page with these `controls`, and succeeds if that shows "Done".
fn project(controls: &str, steps: &str, more_of_the_case: &str) -> Project {
    let skill = format!("skill.step = [{{ goto = '/' }}, {steps}]\nskill.success.text = 'Done'");
    let project = Project::with(&format!("mock = 'a.mock.toml'\n[[case]]\nname = 'a'\n{skill}\n{more_of_the_case}"));
    project.write("suites/a.mock.toml", format!("[[page]]\npath = '/'\ncontrol = [{controls}]\n"));
    project
}

const BUTTON: &str = "{ role = 'button', name = 'Go', css = '#row-1', on_click = { show = 'Done' } }";

#[test]
fn what_it_cannot_model_is_an_error_that_no_expect_accepts() {
    let expect = "expect = { fail = ['no-effect', 'target-missing'] }";
    for (step, drift, says) in [
        ("{ click = { css = 'button' } }", "", "cannot tell what fits \"button\""),
        ("{ wait = { gone = { css = '.spinner' } } }", "", "cannot tell what fits \".spinner\""),
        ("{ click = { css = '#row-1' } }", "{ wrap = 2 }", "after `wrap` or `move`"),
        ("{ double_click = { name = 'Go' }, button = 'right' }", "", "cannot model a double click"),
        ("{ type = 'a', on = { name = 'Go' } }", "", "cannot model typing on what is no field"),
        ("{ type = \"a\\n\" }", "", "cannot model a line end"),
    ] {
        project(BUTTON, step, &format!("{expect}\ndrift = [{drift}]"))
            .run(&["run"])
            .exits(3)
            .mentions("/message", says);
    }
}

#[test]
fn a_value_in_a_selector_is_compared_unescaped() {
    project(BUTTON, "{ click = { css = '#row{{n}}' } }", "vars = { n = '-1' }").run(&["run"]).exits(0);
}

#[test]
fn a_control_may_have_a_name_of_the_gesture_as_its_id() {
    let controls =
        "{ id = 'at', role = 'textbox', value = 'Done' }, { role = 'button', on_click = { show = '{{at}}' } }";
    project(controls, "{ click = { role = 'button' }, at = ['1%', '1%'] }", "").run(&["run"]).exits(0);
}

#[test]
fn an_effect_lands_in_the_tab_that_set_it_off() {
    let link = "{ role = 'link', on_click = [{ open = '/' }, { show = 'Done' }, { show = 'Later', after = '1s' }] }";
    let steps = "{ click = { role = 'link' } }, { wait = { no_text = 'Done' } }, { wait = { no_text = 'Later' } }, \
                 { tab = 'close', then = { text = 'Later' } }";
    project(link, steps, "").run(&["run"]).exits(0);
}

#[test]
fn a_code_is_spread_over_its_boxes() {
    let boxes = "{ id = 'code', role = 'group' }, { id = 'a', role = 'textbox', within = 'code', max_length = 2 }, \
                 { role = 'textbox', within = 'code', max_length = 2, on_change = { show = 'Done', if = { a = '12' } } }";
    project(boxes, "{ fill = { role = 'group' }, value = '1234' }", "").run(&["run"]).exits(0);
    project(boxes, "{ fill = { role = 'group' }, value = '12345' }", "")
        .run(&["run"])
        .exits(1)
        .mentions("/failure/message", "does not fit");
}
