//! What a run does and says on a page that is never idle, and with input that is large.

use crate::support::{Project, click, pages_app};

/// A page that polls, with a skill whose second step clicks `button`.
fn on_a_polling_page(button: &str, timeout: &str, cases: &str) -> Project {
    Project::with(&format!(
        "timeout = '{timeout}'\nskill.success.text = 'Saved'\n\
         skill.step = [{{ goto = '/polling.html' }}, {{ click = {{ role = 'button', name = '{button}' }} }}]\n\
         case = [{cases}]\n{}",
        pages_app()
    ))
}

#[test]
fn a_step_that_drift_stops_does_not_wait_out_its_timeout() {
    let cases = "
        { name = 'remove', drift = [{ remove = 2 }], expect.fail = 'target-missing' },
        { name = 'rename', drift = [{ rename = 2, to = 'Send' }], expect.fail = 'target-missing' },
        { name = 'disable', drift = [{ disable = 2 }], expect.fail = 'target-blocked' },
        { name = 'cover', drift = [{ cover = 2 }], expect.fail = 'target-blocked' },
        { name = 'duplicate', drift = [{ duplicate = 2 }], expect.fail = 'target-ambiguous' },
        { name = 'deaden', drift = [{ deaden = 2 }], expect.fail = 'no-effect' },
        { name = 'the fallback still applies', drift = [{ rename = 2, to = 'Save…' }] },
    ";
    let ran = on_a_polling_page("Save", "30s", cases).run(&["run"]).exits(0);
    for case in &ran.cases()[..6] {
        assert!(case["failure"]["message"].as_str().unwrap().contains("with the drift in force"), "{case:#}");
    }
}

#[test]
fn a_long_wait_is_explained_and_later_cases_can_be_left_out() {
    let project = on_a_polling_page("Send", "2s", "{ name = 'a' }, { name = 'b' }, { name = 'c' }");
    let ran = project
        .run(&["run", "-j1", "--max-failures", "2"])
        .exits(1)
        .mentions("/failure/message", "waited out the timeout of 2s");
    assert_eq!(ran.column("verdict"), ["failed", "failed", "skipped"]);
    assert_eq!(ran.cases()[2]["message"], "too many earlier cases were red (--max-failures 2)");
    let notice = "a::a: step 2 is waiting for button \"Send\"; the page keeps polling /echo\n";
    assert!(ran.stderr.contains(notice), "{}", ran.stderr);
}

#[test]
fn a_value_beyond_the_size_of_an_environment_reaches_a_command_whole() {
    let value = "it's $x\\n".repeat(30_000);
    let project = Project::with(&format!(
        "case = [{{ name = 'n', vars.v = \"{value}\", truth = [{{ file = 'out', equals = '{{{{v}}}}' }}] }}]\n\
         skill.step = [{{ run = 'printf %s {{{{v}}}} > out' }}]"
    ));
    project.run(&["run", "--require-truth"]).exits(0);
}

#[test]
fn thousands_of_lines_reach_the_app_from_one_field() {
    let lines: Vec<String> = (0..3000).map(|number| format!("line {number}")).collect();
    let project = Project::with(&format!(
        "skill.step = [
           {{ goto = '/fields.html' }},
           {{ fill = {{ role = 'textbox', name = 'Story' }}, value = '{{{{story}}}}' }},
           {{ click.name = 'Save' }},
         ]
         skill.success.text = 'Saved'
         case = [{{ name = 'n', vars.story = '''{}''', truth = [{{ file = 'log.txt', equals = 'story={{{{story}}}}' }}] }}]
         {}",
        lines.join("\n"),
        pages_app()
    ));
    project.run(&["run", "--require-truth"]).exits(0);
}

#[test]
fn a_debounce_is_waited_for_even_beyond_the_timeout() {
    let body = "<input aria-label=Find oninput='clearTimeout(window.due); due = setTimeout(() => first.value = value, 2500)'>\
                <button id=first value=Ann onclick='save(value)'>Archive</button>";
    let steps = format!("{{ fill.name = 'Find', value = 'Bo' }}, {}", click("Archive"));
    Project::on_page(body, &steps, "skill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', equals = 'Bo' }]")
        .run(&["run"])
        .exits(0);
}

#[test]
fn the_timer_of_a_click_is_waited_for_only_where_it_could_change_the_verdict() {
    // The toast's end is written down, and `teardown` copies what is written by then.
    let body = "<button onclick='save(`sent`); setTimeout(save, 4000, `faded`)'>Send</button>";
    for (check, status, written) in [
        ("contains = 'sent'", 0, "sent\n"),
        ("contains = 'faded'", 0, "sent\nfaded\n"),
        ("not_contains = 'faded'", 1, "sent\nfaded\n"),
    ] {
        let keys = format!(
            "skill.success.text = 'Saved'\ntruth = [{{ file = 'log.txt', {check} }}]\nteardown = [{{ run = 'cp log.txt $PROJECT' }}]"
        );
        let project = Project::on_page(body, &click("Send"), &keys);
        project.run(&["run"]).exits(status);
        assert_eq!(project.read("log.txt"), written, "{check}");
    }
}

#[test]
fn what_enter_or_an_event_stream_brings_is_waited_for() {
    let archive = "<button id=first value=Ann onclick='save(value)'>Archive</button>";
    let keys = "skill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', equals = 'ready' }]";
    for (control, step) in [
        (
            "<input aria-label=Find onkeydown='setTimeout(() => first.value = `ready`, 1100)'>",
            "{ press = 'Enter', on.name = 'Find', effect = 'none' }".into(),
        ),
        (
            "<button onclick='new EventSource(`/events`).onmessage = (it) => first.value = it.data'>Open</button>",
            click("Open"),
        ),
    ] {
        Project::on_page(&format!("{control}{archive}"), &format!("{step}, {}", click("Archive")), keys)
            .run(&["run"])
            .exits(0);
    }
}

#[test]
fn an_autosave_that_looks_every_so_often_gets_its_next_round() {
    let body = "<input id=note aria-label=Note><script>setInterval(() => note.value && save(1), 1500)</script>";
    let keys = "skill.success.url = 'p.html'\nread_only = true\ntruth = [{ file = 'log.txt', exists = false }]";
    Project::on_page(body, "{ fill.name = 'Note', value = 'draft' }", keys)
        .run(&["run"])
        .exits(1)
        .has("/mismatch", "false-success");
}

#[test]
fn a_callback_that_never_comes_is_given_up() {
    let body = "<iframe id=box></iframe><button onclick='save(1)'>Send</button>\
                <script>box.src = `${otherOrigin}/p.html?inner=1`; onmessage = () => box.hidden = true;\
                const redraw = () => { parent.postMessage(1, `*`); setTimeout(() => requestAnimationFrame(() => {}), 300) };\
                if (query.inner) document.body.innerHTML = `<input aria-label=Code oninput='redraw()'>`</script>";
    let steps = format!("{{ type = '1', on.name = 'Code', effect = 'none' }}, {}", click("Send"));
    Project::on_page(body, &steps, "skill.success.text = 'Saved'").run(&["run"]).exits(0);
}

#[test]
fn no_step_waits_for_an_old_toast_or_for_the_long_animation_of_a_page() {
    let toast = "<button onclick='setTimeout(save, 25000, `late`); innerText = `Hello`'>Greet</button>
        <button onclick='save(`sent`)'>Send</button>";
    let again = "{ click = { role = 'button', name = 'Send' }, timeout = '40s' }";
    let animation = "<style>@keyframes fade { to { opacity: 0.5 } }</style>
        <p style='animation: fade 25s' onanimationend='save(`late`)'>Welcome</p><button onclick='save(`sent`)'>Send</button>";
    let optional = "{ click = { role = 'button', name = 'Accept' }, optional = true, timeout = '40s' }";
    for (body, steps, written) in [
        (toast, [&click("Greet"), &click("Send"), again].join(","), "sent\nsent\n"),
        (animation, [optional, &click("Send")].join(","), "sent\n"),
    ] {
        let keys = "skill.success.text = 'Saved'\nteardown = [{ run = 'cp log.txt $PROJECT' }]";
        let project = Project::on_page(body, &steps, keys);
        project.run(&["run"]).exits(0);
        assert_eq!(project.read("log.txt"), written);
    }
}

#[test]
fn a_plain_cause_is_told_while_the_step_still_waits() {
    let body = "<button disabled>Locked</button><button onclick='fetch(`/status/404`, { method: `POST` })'>Send</button>\
                <script>setInterval(() => {}, 100)</script>";
    for (step, notice) in [
        (click("Locked"), "is waiting for its target (button \"Locked\" is disabled)"),
        (
            "{ click.name = 'Send', sends.request = 'POST /status/404' }".into(),
            "is waiting for its effect (POST /status/404 was answered with 404)",
        ),
    ] {
        let ran = Project::on_page(body, &step, "skill.success.text = 'Saved'").run(&["run"]).exits(1);
        assert_eq!(ran.stderr.matches(notice).count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn the_report_says_what_a_slow_step_has_waited_for() {
    let body = "<input aria-label=Find oninput='setTimeout(save, 600, value)'>";
    let project = Project::on_page(body, "{ fill.name = 'Find', value = 'B' }", "skill.success.text = 'Saved'");
    let ran = project.run(&["run"]).exits(0);
    let waits = &ran.cases()[0]["steps"][1]["waits"];
    assert!(waits["reaction_ms"].as_u64().unwrap() > 0, "{waits}");
}

#[test]
fn the_next_round_of_a_long_poll_is_no_effect_of_the_click_that_has_ended_the_last() {
    // The first round ends during the click. The second is written to the log when it ends, which no step may wait for.
    for send in [
        "(url) => fetch(url, { method: 'POST', body: 'round' })",
        "(url) => new Promise((done) => { const it = new XMLHttpRequest(); it.onload = done; it.open('POST', url); it.send('round') })",
    ] {
        let body = format!(
            "<button onclick='setTimeout(save, 900, `saved`)'>Save</button>\
             <script>const send = {send}; send('/poll?ms=2500').then(() => send('/poll?ms=4000'))</script>"
        );
        let keys = "timeout = '20s'\nskill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', lines = 2 }]";
        Project::on_page(&body, &click("Save"), keys).run(&["run"]).exits(0);
    }
}

#[test]
fn a_save_to_the_address_of_a_slow_request_is_no_long_poll() {
    // The page's own request ends during the click. The save is sent by an interval, so nothing ties it to the click.
    let body = "<button onclick='setTimeout(() => (due = true), 400); setTimeout(() => {}, 900); show.hidden = false'>Save</button>\
                <p id=show hidden>Saved</p><script>const send = (ms) => fetch(`/api?ms=${ms}`, { method: 'POST', body: 'sent' }); let due = false;\
                send(2200); setInterval(() => { if (due) send(1500); due = false }, 20)</script>";
    let keys = "timeout = '20s'\nskill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', lines = 1 }]";
    let ran = Project::on_page(body, &click("Save"), keys).run(&["run"]).exits(1);
    assert_eq!(ran.cases()[0]["mismatch"], "false-success");
}

#[test]
fn a_secret_that_the_last_step_has_read_is_not_told_while_success_is_waited_for() {
    let step = "{ run = 'echo plum-$((6 * 7))-tree', into = 'token', secret = true }";
    let body = "<script>setInterval(() => {}, 100)</script>";
    let ran = Project::on_page(body, step, "skill.success.text = '{{token}}'").run(&["run"]).exits(1);
    assert!(ran.stderr.contains("is waiting for its condition") && !ran.stderr.contains("plum-42"), "{}", ran.stderr);
}

#[test]
fn an_until_does_not_end_on_a_state_that_a_timer_takes_back() {
    let body = "<button id=next disabled onclick='save(`next`); disabled = true'>Next</button>\
                <script>setTimeout(() => (next.disabled = false), 1500)</script>";
    let step = format!("{{ until = {{ visible.name = 'Next', enabled = false }}, step = [{}] }}", click("Next"));
    let keys = "timeout = '20s'\nskill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', equals = 'next' }]";
    Project::on_page(body, &step, keys).run(&["run"]).exits(0);
}

#[test]
fn an_until_that_holds_does_not_wait_for_the_timers_of_the_page() {
    let body = "<p>Found</p><button onclick='save(`next`)'>Next</button><button onclick='save(`taken`)'>Take</button>\
                <script>setTimeout(save, 4900, `late`)</script>";
    let steps = format!("{{ until.text = 'Found', step = [{}] }}, {}", click("Next"), click("Take"));
    let keys = "timeout = '20s'\nskill.success.text = 'Saved'\ntruth = [{ file = 'log.txt', equals = 'taken' }]";
    Project::on_page(body, &steps, keys).run(&["run"]).exits(0);
}
