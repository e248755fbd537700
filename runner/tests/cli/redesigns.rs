//! Repairs that rest on what a page sends, and what the search may write on its way.

use crate::support::{Project, start_app};
use crate::upgrades::{APP, case, upgraded};

const SUITE: &str = "suites/a.suite.toml";
const OPEN: &str = "{ goto = '/p' }";
const TITLE: &str = "{ fill = { role = 'textbox', name = 'Title' }, value = 'Harvest' }";
const SAVE: &str = "{ click = { role = 'button', name = 'Save' } }";
const EXPORT: &str = "{ click = { role = 'button', name = 'Export' } }";

/// The app with this page at `/p`, and a suite with these cases.
fn with_page(page: &str, cases: &str) -> Project {
    let project = upgraded();
    project.write("suites/pages.html", format!("{}<!-- /p -->{page}", project.read("suites/pages.html")));
    project.write(SUITE, format!("{APP}{cases}"));
    project
}

/// The writes that the app has had.
fn audit(project: &Project) -> String {
    std::fs::read_to_string(project.path("audit.txt")).unwrap_or_default()
}

/// The suite once `evolve` has repaired it.
#[track_caller]
fn repaired(project: &Project) -> String {
    project.run(&["evolve"]).exits(0);
    project.run(&["evolve", "--accept", "--apply"]).exits(0);
    project.run(&["run", "--deny-drift"]).exits(0);
    project.read(SUITE)
}

#[test]
fn the_button_that_sends_the_form_is_found_with_no_other_write_sent() {
    let page = "<input aria-label=Title id=t> <button onclick='save(`x`, ``, `/assign`)'>Save assignee</button>
        <button onclick='save(`x`, ``, `/watch`)'>Submit vote</button> <button onclick='save($(`t`).value)'>Keep it</button>";
    let project = with_page(page, &case("n", &[OPEN, TITLE, SAVE].join(","), "Harvest"));
    project.run(&["evolve", "--max-iterations", "1"]).exits(0).prints("button \"Keep it\" sends what was typed");
    assert!(project.read("audit.txt").lines().all(|line| line == "POST /log Harvest"), "{}", project.read("audit.txt"));
}

#[test]
fn a_write_that_lacks_a_guessed_value_is_held_back() {
    let page = "<input aria-label='Title of a link'> <input aria-label=Heading id=t> <button onclick='save($(`t`).value)'>Save</button>";
    let project = with_page(page, &case("n", &[OPEN, TITLE, SAVE].join(","), "Harvest"));
    project.run(&["evolve"]).exits(0).prints("held back POST /log: it does not carry what step 2 has typed");
    // Only the proof leaves the field out.
    assert_eq!(project.read("audit.txt").lines().filter(|line| *line == "POST /log ").count(), 1);
}

#[test]
fn one_form_has_become_a_mode_a_dialog_a_key_and_two_buttons() {
    let page = "<input type=search aria-label='Find a title'>
        <label><input type=checkbox role=switch onchange='$(`open`).hidden = !checked'> Expert view</label>
        <button id=open hidden onclick='$(`d`).showModal()'>New entry</button>
        <dialog id=d><input role=combobox aria-label=Title id=t onblur='chosen || (value = ``)' onkeydown='chosen = event.key == `Enter`'>
        <button onclick='$(`list`).append($(`t`).value); $(`t`).value = ``; $(`keep`).disabled = false'>Add entry</button>
        <p id=list></p><button id=keep disabled onclick='save($(`list`).textContent); $(`d`).close()'>Finish</button></dialog>
        <script>let chosen = false</script>";
    let steps = [OPEN, TITLE, "{ click = { role = 'button', name = 'Add' } }"].join(",");
    let suite = repaired(&with_page(page, &case("n", &steps, "Harvest")));
    let places = ["Expert view", "New entry", "combobox", "Enter", "Add entry", "Finish"].map(|it| suite.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{suite}");
}

#[test]
fn a_menu_that_is_read_by_post_is_explored_and_a_link_that_writes_is_not_followed() {
    let page = "<a href=/do/unsubscribe>Unsubscribe</a> <a href=/do/approve>Approve</a>
        <button aria-expanded=false onclick='fetch(`/menu`, { method: `POST` }).then(() => $(`e`).hidden = false)'>Tools</button>
        <button id=e hidden onclick='save(`exported`)'>Export</button><script>fetch(`/rows`, { method: `POST` })</script>";
    let project = with_page(page, &case("n", &[OPEN, EXPORT].join(","), "exported"));
    assert!(repaired(&project).contains("Tools"));

    project.write(
        SUITE,
        format!(
            "{APP}{}",
            case("n", &format!("{OPEN}, {{ click = {{ role = 'button', name = 'Print' }} }}"), "printed")
        ),
    );
    project.run(&["evolve", "--max-iterations", "0"]).exits(1);
    assert!(!project.read("audit.txt").contains("/do/"), "{}", project.read("audit.txt"));
}

#[test]
fn a_link_that_has_written_is_no_way_and_is_not_followed_again() {
    let page = "<a href='/do/show?id=1'>Show one</a> <a href='/do/show?id=2'>Show two</a>
        <!-- /do/show?id=1 --><button onclick='save(`exported`)'>Export</button>";
    let project = with_page(page, &case("n", &[OPEN, EXPORT].join(","), "exported"));
    let told = project.run(&["evolve", "--max-iterations", "0"]).exits(1).stdout;
    assert!(!told.contains("is behind"), "{told}");
    assert_eq!(project.read("audit.txt"), "GET /do/show?id=1\n");
}

#[test]
fn a_delete_beside_the_steps_own_write_is_sent_on_an_app_that_is_reset() {
    let page = "<input aria-label=Title id=t>
        <button onclick='save($(`t`).value, ``).then(() => fetch(`/draft`, { method: `DELETE` })).then(() => say(`Saved`))'>Done</button>";
    let cases = case("n", &[OPEN, TITLE, SAVE].join(","), "Harvest");
    with_page(page, &cases).run(&["evolve"]).exits(0).prints("step 3 also sends DELETE /draft");

    let project = with_page(&format!("{page} <button onclick='save($(`t`).value)'>Keep</button>"), &cases);
    assert!(repaired(&project).contains("Keep"));
    assert!(!project.read("audit.txt").contains("DELETE"), "{}", project.read("audit.txt"));
}

#[test]
fn no_guess_follows_a_link_for_which_nothing_speaks_in_the_place_of_a_write() {
    let page = "<a href=/do/unsubscribe>Unsubscribe</a> <a href=/do/approve?id=8>Approve</a>";
    let project = with_page(page, &case("n", &[OPEN, &EXPORT.replace("button", "link")].join(","), "exported"));
    project.run(&["evolve"]).exits(1);
    assert_eq!(audit(&project), "");
}

#[test]
fn a_delete_is_no_read_for_being_sent_on_loading() {
    let page = "<nav><a href=/q>Tidy</a></nav><!-- /q --><script>fetch(`/notes/8/delete`, { method: `POST` })</script>";
    let project = with_page(page, &case("n", &[OPEN, EXPORT].join(","), "exported"));
    project.run(&["evolve"]).exits(1);
    assert_eq!(audit(&project), "");
}

#[test]
fn a_live_app_gets_no_unknown_request_of_a_guess_whatever_its_method() {
    let page = "<button onclick='location = `/do/approve?id=8`'>Approve</button>
        <button aria-expanded=false onclick='fetch(`/do/unsubscribe`)'>More</button>
        <button onclick='save(`op=2`, ``, `/api`)'>File away</button><script>save(`op=1`, ``, `/api`)</script>";
    let project = with_page(page, "");
    project.write(
        "live.py",
        "import os, runpy\nos.environ['AUDIT'] = 'audit.txt'\nrunpy.run_path('suites/app.py', run_name='__main__')",
    );
    let (_app, url) = start_app(&project, "live.py");
    project.write(SUITE, format!("[app]\nurl = '{url}'\n{}", case("n", &[OPEN, EXPORT].join(","), "exported")));
    project.run(&["evolve", "--allow-live"]).exits(1).prints("held back");
    assert!(audit(&project).lines().all(|line| line == "POST /api op=1"), "{}", audit(&project));
}

#[test]
fn sends_alone_does_not_choose_between_two_writes_or_reword_a_message() {
    let save = "{ click = { role = 'button', name = 'Save' }, sends = ['Harvest'] }";
    let suite = format!(
        "[[case]]\nname = 'n'\nskill = {{ step = [{OPEN}, {TITLE}, {save}], success = {{ text = 'Saved' }} }}\n"
    );
    let page =
        "<input aria-label=Title id=t> <button onclick='save($(`t`).value, `Saved`, `/searches`)'>Save search</button>
        <button onclick='save($(`t`).value)'>Create note</button>";
    with_page(page, &suite).run(&["evolve"]).exits(1).prints("by POST /log and by POST /searches");

    let page = "<input aria-label=Title id=t> <button onclick='save($(`t`).value, `Try tomorrow`)'>Save</button>";
    with_page(page, &suite).run(&["evolve"]).exits(1);

    let page = "<input aria-label='Title of a link' id=u> <input aria-label=Heading id=t>
        <button onclick='save(`title=${$(`t`).value}&link=${$(`u`).value}`)'>Save</button>";
    assert!(repaired(&with_page(page, &suite)).contains("Heading"));
}

#[test]
fn sends_alone_proves_a_repair_and_says_so() {
    let page = "<input aria-label=Heading id=t> <button onclick='save($(`t`).value)'>Save</button>";
    let suite = |save: &str| {
        format!(
            "[[case]]\nname = 'n'\nskill = {{ step = [{OPEN}, {TITLE}, {save}], success = {{ text = 'Saved' }} }}\n"
        )
    };
    let project = with_page(page, &suite("{ click = { role = 'button', name = 'Save' }, sends = ['Harvest'] }"));
    project.run(&["evolve", "--json", "out.json"]).exits(0).prints("proved by `sends` alone");
    assert!(project.read("out.json").contains("\"proved_by\": \"sends\""));
    assert!(project.read(".teachreplay/evolve/0001.json").contains("\"version\": 2"));
    with_page(page, &suite(SAVE)).run(&["evolve"]).exits(1).prints("nothing could prove a repair");
}

#[test]
fn a_moved_endpoint_is_mended_only_where_truth_holds() {
    let page = |to: &str| {
        format!("<input aria-label=Title id=t> <button onclick='save($(`t`).value, `Saved`, `{to}`)'>Save</button>")
    };
    let save = "{ click = { role = 'button', name = 'Save' }, sends = { request = 'POST /old', has = ['Harvest'] } }";
    let cases = case("n", &[OPEN, TITLE, save].join(","), "Harvest");
    assert!(repaired(&with_page(&page("/log"), &cases)).contains("request = \"POST /log\", has = ['Harvest']"));
    with_page(&page("/nowhere"), &cases).run(&["evolve"]).exits(1);

    let echoed = page("/log").replace("onclick='", "onclick='save($(`t`).value, ``, `/v2/track`); ");
    with_page(&echoed, &cases).run(&["evolve"]).exits(1);
}

#[test]
fn a_new_table_and_a_new_column_get_their_line_and_truth_is_not_edited() {
    let sql = "update note set title = char(72), edits = 1; insert into history values (7)";
    let seed = "create table note (id integer primary key, title, edits); insert into note values (1, 0, 0); create table history (n)";
    let project = with_page(&format!("<button onclick='save(`{sql}`, `Saved`, `/sql`)'>Save now</button>"), "");
    project.write("suites/seed.py", format!("import sqlite3\nsqlite3.connect('data.db').executescript('{seed}')"));
    let suite = format!(
        "{}[[case]]\nname = 'n'\nskill = {{ step = [{OPEN}, {SAVE}], success = {{ text = 'Saved' }} }}\n\
         [[truth]]\nchanges = 'data.db'\nchanged.note = [{{ where = {{ id = 1 }}, to = {{ title = 'H' }} }}]\n",
        APP.replace("'app.py'", "'app.py', 'seed.py'").replace("rm -f log.txt", "rm -f data.db; python3 seed.py")
    );
    project.write(SUITE, &suite);
    const LINE: &str = "ignore = [\"history\", \"note.edits\"]";
    let told = project.run(&["evolve"]).exits(1).prints(LINE).prints("added history").prints("Save now").stdout;
    assert!(!told.contains("broken"), "{told}");
    assert_eq!(project.read(SUITE), suite);
    project.write(SUITE, suite.clone() + LINE);
    assert!(repaired(&project).contains("Save now"));

    let plain = "<button onclick='save(`update note set title = char(72)`, `Saved`, `/sql`)'>Apply</button>";
    project.write("suites/pages.html", project.read("suites/pages.html") + plain);
    project.write(SUITE, &suite);
    assert!(repaired(&project).contains("Apply"));
}

#[test]
fn a_repair_is_what_a_tester_would_have_written() {
    let page = "<ul><li><b>Harvest</b> <button onclick='$(`f`).hidden = false'>Change</button></li></ul>
        <div id=f hidden><input aria-label='Title *' id=t> <input aria-label=Crop id=c oninput='$(`next`).hidden = false'>
        <input aria-label=Crop id=next hidden> <button onclick='save($(`t`).value + $(`c`).value); this.remove()'>Store</button></div>";
    let suite = "[[case]]\nname = 'n'\ninputs = { title = 'Harvest' }\ntruth = [{ file = 'log.txt', equals = 'Harvestoats' }]\n\
        [case.skill]\ninputs = { title = {} }\nsuccess = { text = 'Saved', gone = { role = 'button', name = 'Save' } }\nstep = [\n\
        { goto = '/p' },\n{ click = { role = 'button', name = 'Edit' } },\n{ fill = { role = 'textbox', name = 'Title' }, value = '{{title}}' },\n\
        { fill = { role = 'textbox', name = 'Crop', nth = 3 }, value = 'oats' },\n{ click = { role = 'button', name = 'Save' } },\n]\n";
    let suite = repaired(&with_page(page, suite));
    for written in [
        r#"name = "Change", within = { role = "listitem", text = "{{title}}" }"#,
        r#"name = "Title *""#,
        r#"name = "Crop", nth = 1"#,
        r#"gone = { role = "button", name = "Store" }"#,
    ] {
        assert!(suite.contains(written), "{written} is not in {suite}");
    }
}

#[test]
fn a_row_is_known_by_its_text_however_far_its_source_is_indented() {
    let page = "<script>document.write(`<table>${[`Oak`, `Elm`].map((name) => `<tr><td>${` `.repeat(400)}
        <button onclick='save(\"${name}\")'>Pin it</button><td>${name}`).join(``)}</table>`)</script>";
    let pin = "{ click = { role = 'button', name = 'Pin', within = { role = 'row', text = 'Elm' } } }";
    let suite = repaired(&with_page(page, &case("n", &[OPEN, pin].join(","), "Elm")));
    assert!(suite.contains(r#"name = "Pin it", within = { role = "row", text = "Elm" }"#), "{suite}");
}

#[test]
fn a_wrong_guess_is_not_blamed_on_the_app() {
    let page = "<input> <input aria-label=Heading id=t> <button onclick='save(`nothing`)'>Save</button>";
    let steps = [OPEN, "{ fill = { role = 'textbox', nth = 5 }, value = 'Harvest' }", SAVE].join(",");
    let told = with_page(page, &case("n", &steps, "Harvest")).run(&["evolve"]).exits(1).stdout;
    assert!(told.contains("does not carry") && !told.contains("is broken") && !told.contains("like the old"), "{told}");
}
