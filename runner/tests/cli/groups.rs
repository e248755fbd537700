//! What reports and tools say of groups, stubs and page errors. `suites/pages/` has the cases that pass.

use serde_json::json;

use crate::support::{Project, Ran, click, pages_app, repository};

const ARCHIVE_EACH: &str = "[[step]]\ngoto = '/orders.html'\n\n[[step]]\neach = '{{orders}}'\nas = 'order'\nstep = [\n  \
    { click = { role = 'button', name = 'Archive', within = { role = 'row', text = '{{order}}' } } },\n]\n";

fn archiving() -> Project {
    let truth = "truth = [{ file = 'log.txt', contains = '{{orders}}' }]";
    let project = Project::with(&format!("skill = 'a.skill.toml'\n{}[[case]]\nname = 'n'\n{truth}", pages_app()));
    let head = "id = 'a'\ninputs.orders.default = ['1001', '1003']\nsuccess.text = 'Saved'\n";
    project.write("suites/a.skill.toml", format!("{head}{ARCHIVE_EACH}"));
    project
}

fn in_surroundings(button: &str, keys: &str, options: &[&str]) -> Ran {
    let steps = format!("skill.step = [{{ goto = '/surroundings.html' }}, {}]", click(button));
    Project::with(&format!("{}[[case]]\nname = 'n'\n{steps}\n{keys}", pages_app())).run(&[&["run"], options].concat())
}

#[test]
fn they_hold_in_firefox_too() {
    let suites = ["groups", "surroundings"].map(|name| repository(&format!("suites/pages/{name}.suite.toml")));
    Project::new().run(&["run", &suites[0], &suites[1], "--browser", "firefox"]).exits(0);
}

#[test]
fn a_red_names_its_round_and_item() {
    archiving().run(&["run", "--set", r#"orders=["1003", "2000"]"#]).exits(1).stdout_is_pinned();
}

#[test]
fn a_list_that_is_none_is_refused() {
    archiving().run(&["run", "--set", "orders=1003, 1004"]).exits(2).stderr_is_pinned();
}

#[test]
fn drift_reaches_the_steps_of_a_group() {
    archiving().run(&["drift", "--kind", "remove", "--kind", "lose"]).exits(0).stdout_is_pinned();
}

#[test]
fn evolve_mends_a_step_of_a_group() {
    let project = archiving();
    project.edit("suites/a.skill.toml", "'Archive'", "'Archive order'");
    project.run(&["evolve", "suites/a.suite.toml"]).exits(0);
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    assert!(project.read("suites/a.skill.toml").contains(r#"name = "Archive", within"#));
    project.run(&["run"]).exits(0);
}

#[test]
fn a_stubbed_write_is_reported_and_proves_nothing_stored() {
    let keys = "stub = [{ request = 'POST /log', body = 'Saved' }]\nskill.success.text = '200 Saved'\n\
        truth = [{ file = 'log.txt', equals = 'order', within = '100ms' }]";
    let ran = in_surroundings("Order", keys, &[]).exits(1).has("/truth", "broken");
    assert_eq!(ran.report["summary"]["stubbed"], 1);
    ran.stdout_is_pinned();
}

#[test]
fn a_stub_that_nothing_asks_for_is_an_error() {
    let keys = "stub = [{ request = 'POST /logs', status = 500 }]\nskill.success.text = '200 Saved'";
    in_surroundings("Order", keys, &[]).exits(3).stdout_is_pinned();
}

#[test]
fn a_page_that_throws_is_reported_and_red_on_request() {
    let keys = "skill.success.text = 'Pressed'";
    let ran = in_surroundings("Throw", keys, &[]).exits(0);
    assert_eq!(ran.report["summary"]["page_errors"], json!(1));
    ran.mentions("/page_errors/0", "missing is not defined");
    for browser in ["chromium", "firefox"] {
        in_surroundings("Throw", keys, &["--deny-page-errors", "--browser", browser]).exits(1);
    }
}

#[test]
fn a_phone_is_one_for_its_case_alone_and_firefox_names_its_limit() {
    let case = |name: &str, keys: &str| {
        format!(
            "[[case]]\nname = '{name}'\nskill.step = [{{ goto = '/surroundings.html' }}]\nskill.success.text = '{name}'\n{keys}\n"
        )
    };
    let project = Project::with(&[pages_app(), case("Phone", "browser.device = 'phone'"), case("Desk", "")].concat());
    project.run(&["run", "-j1"]).exits(0).passes(2);
    project.run(&["run", "--browser", "firefox"]).exits(3).passes(1).mentions("/message", "a limit of Firefox");
}

#[test]
fn a_record_that_moves_into_the_row_of_another_gets_none_of_its_steps() {
    let body = "<table id=t></table><script>
        const orders = ['1001 Ann Open Oslo', '1002 Bob Open Oslo'];
        t.innerHTML = orders.map((_, at) => `<tr><td></td><td><button onclick='archive(${at})'>Archive</button>`).join('');
        const draw = () => [...t.rows].forEach((row, at) => orders[at] ? row.cells[0].textContent = orders[at] : row.remove());
        const archive = (at) => save(orders.splice(at, 1)[0]).then(draw);
        draw();</script>";
    let archive = "{ click = { role = 'button', within = 'row' }, optional = true }";
    let each = format!("{{ each = {{ role = 'row', text = 'Ann' }}, as = 'row', step = [{archive}, {archive}] }}");
    let keys = "skill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', equals = '1001 Ann Open Oslo' }]";
    Project::on_page(body, &each, keys).run(&["run"]).exits(0);
}

#[test]
fn an_empty_list_takes_no_other_assertion_with_it() {
    let keys = "skill.inputs = { added.default = ['b'], removed.default = [] }\nskill.success.text = 'Saved'\n\
        truth = [{ file = 'log.txt', contains = '{{added}}', not_contains = '{{removed}}', within = '100ms' }]";
    let project = Project::on_page("<button onclick=\"save('a')\">Go</button>", &click("Go"), keys);
    project.run(&["run"]).exits(1).has("/truth", "broken");
}

#[test]
fn whenever_leaves_the_message_that_a_condition_rules_out() {
    let body = "<button onclick='m.hidden = false'>Go</button>
        <p id=m role=alert hidden>Save failed <button onclick='m.hidden = true'>Close</button>";
    for success in ["no_text = 'Save failed'", "gone.role = 'alert'"] {
        let keys = format!("skill.whenever = [{}]\nskill.success.{success}", click("Close"));
        Project::on_page(body, &click("Go"), &keys).run(&["run"]).exits(1).has("/failure/cause", "success-unmet");
    }
}

#[test]
fn a_branch_that_cannot_be_judged_is_an_error() {
    for condition in ["{ visible.role = 'button', count = '{{odd}}' }", "{ input.odd = true }"] {
        let step = format!("{{ unless = {condition}, step = [{}] }}", click("Go"));
        let keys = "skill.inputs.odd.default = 'on'\nskill.success.text = 'Saved'";
        Project::on_page("<button onclick=\"save('a')\">Go</button>", &step, keys).run(&["run"]).exits(3);
    }
}

#[test]
fn a_password_among_the_items_of_a_list_reaches_no_report() {
    let keys = "skill.inputs.users.default = [{ name = 'ann', password = 'opensesame' }]\nskill.success.text = 'a'";
    let project = Project::on_page("", &format!("{{ each = '{{{{users}}}}', step = [{}] }}", click("Go")), keys);
    let ran = project.run(&["run"]).exits(1);
    assert!(!(ran.stdout + &project.contents(".teachreplay")).contains("opensesame"));
}

#[test]
fn a_password_in_a_list_that_no_group_uses_is_masked_in_the_other_cases_too() {
    let project = Project::with(
        "[[case]]
        name = 'stores'
        skill.inputs.users.default = [{ name = 'ann', password = 'opensesame' }]
        skill.step = [{ run = 'true' }]
        [[case]]
        name = 'finds'
        skill.step = [{ run = 'echo open\"\"sesame; false' }]",
    );
    project.run(&["run"]).exits(1).has("/steps/0/output", "[secret]");
}

#[test]
fn a_stub_answers_a_shared_worker_too() {
    let body = "<button onclick=\"new SharedWorker(window.URL.createObjectURL(new Blob([code]))).port.onmessage = ({ data }) => out.append(data)\">Go</button>
        <p id=out></p><script>const code = `onconnect = async ({ ports }) =>
          ports[0].postMessage(await (await fetch('${location.origin}/log', { method: 'POST', body: 'a' })).text())`</script>";
    let keys = "stub = [{ request = 'POST /log', body = 'Stubbed' }]\nskill.success.text = 'Stubbed'";
    Project::on_page(body, &click("Go"), keys).run(&["run", "--repeat", "8", "--jobs", "2"]).exits(0);
}

#[test]
fn a_cell_with_a_field_shows_its_value() {
    let body = "<table><tr><th>Item<th>Count<tr><td>Pen<td><input type=number value=5></table>";
    for (count, code) in [("5", 0), ("", 1)] {
        let keys =
            format!("skill.success = {{ visible.role = 'table', rows = [{{ Item = 'Pen', Count = '{count}' }}] }}");
        Project::on_page(body, "", &keys).run(&["run"]).exits(code);
    }
}
