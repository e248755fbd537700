//! The rehearsal, on one small page for each kind of miss. What the app has stored is the judge.

use std::process::Child;

use serde_json::json;

use crate::support::browser::{Driver, RunningBrowser};
use crate::support::{Project, Ran, Running, live_site, page, wait_until};
use crate::teach::{begin, end_with};

/// A page of a live app, on which the skill `x` is taught.
pub struct Lesson {
    project: Project,
    url: String,
    _app: Running,
}

impl Lesson {
    pub fn on(body: &str) -> Self {
        let project = Project::new();
        let (_app, url) = live_site(&project);
        project.write("site/p.html", page(body));
        Self { project, url, _app }
    }

    pub fn edit_page(&self, old: &str, new: &str) {
        self.project.edit("site/p.html", old, new);
    }

    fn begin(&self, browser: &RunningBrowser, options: &[&str]) -> Child {
        let (url, computer) = (format!("{}/p.html", self.url), browser.computer());
        begin(&self.project, &[], &[&["--url", &url, "--computer", &computer], options].concat())
    }

    /// Demonstrates until the app has `stored` that. The rehearsal may add nothing to it.
    fn teach_with(&self, options: &[&str], stored: &str, demonstrate: impl FnOnce(&Driver)) -> Ran {
        let browser = RunningBrowser::start();
        let child = self.begin(&browser, options);
        demonstrate(&browser.driver("/p.html"));
        wait_until(stored, || self.stored() == stored);
        let ran = end_with(&self.project, child, "");
        assert_eq!(self.stored(), stored);
        ran
    }

    pub fn teach(&self, stored: &str, demonstrate: impl FnOnce(&Driver)) -> Ran {
        self.teach_with(&[], stored, demonstrate)
    }

    fn stored(&self) -> String {
        self.project.read("log.txt").trim_end().into()
    }

    pub fn skill(&self) -> String {
        self.project.read("taught/x.skill.toml")
    }

    fn replay(&self, values: &[&str]) -> Ran {
        self.project.write("log.txt", "");
        let sets = values.iter().flat_map(|value| ["--set", value]);
        self.project.run(&["run", "taught"].into_iter().chain(sets).collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn replays(&self, values: &[&str], stored: &str) {
        println!("{}", self.skill());
        self.replay(values).exits(0);
        assert_eq!(self.stored(), stored);
    }
}

const NAME: &str = "<label>Name <input id=who></label>";

#[test]
fn a_deleted_record_is_there_again_and_the_app_is_asked_nothing() {
    let lesson = Lesson::on(
        "<h2>Pets</h2><div id=list></div><script>
        const draw = async () => $('list').innerHTML = (await (await fetch('/pets.txt')).text()).split(' ').map((pet) =>
          `<div><b>${pet}</b> <button id=${pet} onclick=\"save('gone ${pet}').then(draw)\">Remove ${pet}</button></div>`).join('');
        draw();
        new Worker(URL.createObjectURL(new Blob([`fetch('${location.origin}/log', { method: 'POST', body: 'worker' })`])));
        </script>",
    );
    lesson.project.write("site/pets.txt", "Rex Tom Ada");
    let ran = lesson.teach("worker\ngone Tom", |person| {
        person.sees("Tom");
        wait_until("the worker has written", || lesson.stored() == "worker");
        lesson.project.write("site/pets.txt", "Rex Ada");
        person.click("#Tom").until("!document.getElementById('Tom')");
    });
    ran.exits(0).stdout_is_pinned();
    insta::assert_snapshot!(lesson.skill());
}

#[test]
fn a_name_that_changes_under_the_pointer_is_no_target() {
    let lesson = Lesson::on(
        "<button id=pin onmouseenter=\"this.ariaLabel = 'Pin to the top'\" onmouseleave=\"this.ariaLabel = 'Pin'\"
           aria-label=Pin onclick=\"save('pinned')\">*</button> <button>Other</button>",
    );
    let ran = lesson.teach("pinned", |person| {
        person.click("#pin").sees("Saved");
    });
    ran.exits(0).stdout_is_pinned();
    lesson.replays(&[], "pinned");
}

#[test]
fn a_rows_action_that_is_off_the_screen_until_hovered_gets_a_hover() {
    let row =
        |name: &str| format!("<li id={name}><span>{name}</span> <button onclick=\"save('{name}')\">Archive</button>");
    let style = "<style>li { position: relative } button { position: absolute; left: -9999px } li:hover button { left: 200px }</style>";
    let lesson = Lesson::on(&format!("{style}<ul aria-label=Mail>{}{}</ul>", row("Taxi"), row("Hotel")));
    let ran = lesson.teach("Hotel", |person| {
        person.hover("#Hotel span");
        person.click("#Hotel button").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["mail=Taxi"], "Taxi");
}

#[test]
fn terms_that_have_to_be_scrolled_are_scrolled() {
    let lesson = Lesson::on(
        "<div id=terms style='height: 80px; overflow: auto'
           onscroll=\"$('go').disabled &&= scrollTop + clientHeight < scrollHeight - 2\"><p style='height: 900px'>Terms<p>The end</div>
         <button id=go disabled onclick=\"save('agreed')\">Agree</button>",
    );
    let ran = lesson.teach("agreed", |person| {
        person.until("(terms.scrollTop = 9999) && !go.disabled");
        person.click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&[], "agreed");
}

#[test]
fn so_are_terms_in_a_text_area_ahead_of_a_field() {
    let lesson = Lesson::on(&format!(
        "<textarea id=terms readonly aria-label=Terms onscroll=\"$('who').disabled &&= scrollTop + clientHeight < scrollHeight - 2\">{}</textarea>
         <input id=who aria-label=Name disabled> <button id=go onclick=\"save($('who').value)\">Sign</button>",
        "A term.\n".repeat(50)
    ));
    let ran = lesson.teach("Ann", |person| {
        person.until("(terms.scrollTop = 9999) && !who.disabled");
        person.click("#who").types("Ann").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["name=Bob"], "Bob");
}

#[test]
fn a_price_in_a_button_is_found_out_by_another_value() {
    let lesson = Lesson::on(
        "<label>Seats <input id=seats oninput=\"$('go').textContent = `Book for ${value * 12} EUR`\"></label>
         <button id=go onclick=\"save(JSON.stringify({ seats: $('seats').value }))\">Book</button> <button>Back</button>",
    );
    let ran = lesson.teach(r#"{"seats":"3"}"#, |person| {
        person.click("#seats").types("3").click("#go").sees("Saved");
    });
    ran.exits(0).stdout_is_pinned();
    lesson.replays(&["seats=5"], r#"{"seats":"5"}"#);
}

#[test]
fn a_press_that_is_timed_at_its_release_is_held() {
    let lesson = Lesson::on(
        "<button id=go onpointerdown='window.since = event.timeStamp'
           onpointerup=\"save(event.timeStamp - since > 400 ? 'long' : 'short')\">Talk</button>",
    );
    let ran = lesson.teach("long", |person| person.hold("#go", "performance.now() - since > 500"));
    ran.exits(0);
    lesson.replays(&[], "long");
}

#[test]
fn what_cannot_be_mended_is_told_with_its_step() {
    let body = "<p id=word onclick=\"event.detail === 3 && save('chosen')\">Word</p><button id=go onclick=\"save('done')\">Go</button>";
    let demonstrate = |person: &Driver| {
        person.clicks("#word", 3).sees("Saved").click("#go");
    };
    let lesson = Lesson::on(body);
    let ran = lesson.teach("chosen\ndone", demonstrate).exits(1);
    insta::assert_snapshot!(ran.stderr.split_once("error: ").unwrap().1);
    let lesson = Lesson::on(body);
    lesson.teach_with(&["--no-rehearse"], "chosen\ndone", demonstrate).exits(0);
}

#[test]
fn ids_that_the_page_makes_up_are_no_difference() {
    let lesson = Lesson::on(&format!(
        "{NAME}<button id=go onclick=\"const [id, dice] = [crypto.randomUUID(), Math.random().toString(36).slice(2, 7)];
           fetch('/status/200', {{ method: 'POST', body: JSON.stringify({{ id, dice, name: $('who').value }}) }})
             .then(() => fetch(`/echo?text=${{id}}`)).then((it) => it.text()).then((told) => told === id && save('matched'))\">Go</button>"
    ));
    let ran = lesson.teach("matched", |person| {
        person.click("#who").types("Kim").click("#go").sees("Saved");
    });
    ran.exits(0).prints("rehearsed 3 steps");
    lesson.replays(&["name=Jo"], "matched");
}

#[test]
fn a_socket_is_played_and_a_stream_is_named() {
    let show = "onmessage = () => document.body.append(Object.assign(button('Go'), { id: 'go' }))";
    let lesson =
        Lesson::on(&format!("<script>new WebSocket(`ws://${{location.host}}/socket?after=50`).{show}</script>"));
    lesson
        .teach("Go", |person| {
            person.click("#go").sees("Saved");
        })
        .exits(0)
        .prints("rehearsed 2 steps\n");
    let lesson = Lesson::on(&format!(
        "<script>const events = new EventSource('/events'); events.onerror = events.close; events.{show}</script>"
    ));
    lesson
        .teach("Go", |person| {
            person.click("#go").sees("Saved");
        })
        .exits(0)
        .stdout_is_pinned();
}

#[test]
fn a_text_that_is_added_to_and_one_that_is_copied_follow_the_page() {
    let lesson = Lesson::on(
        "<label>Code <input id=code readonly onclick=select()></label> <label>Again <input id=again></label>
         <label>Notes <textarea id=notes></textarea></label>
         <button id=go onclick=\"save(`${$('again').value === $('code').value} ${$('notes').value}`)\">Go</button>
         <script>fetch('/old.txt').then((it) => it.text()).then((old) => [$('notes').value, $('code').value] = [old, `code of ${old}`])</script>",
    );
    lesson.project.write("site/old.txt", "Old.");
    let ran = lesson.teach("true Old. New.", |person| {
        person.until("code.value !== ''");
        person.click("#code").edits("copy").click("#again").edits("paste");
        person.click("#notes").types(" New.").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.project.write("site/old.txt", "Other.");
    lesson.replays(&[], "true Other. New.");
}

#[test]
fn a_field_that_goes_to_another_record_as_it_is_left_gets_what_was_typed() {
    let lesson = Lesson::on(
        "<table><tr><td id=upper>Oak<td><input id=first aria-label=Height value=7>
         <tr><td id=lower>Elm<td><input id=second aria-label=Height ></table> <button id=go onclick=\"save('end')\">Go</button>
         <script>second.onchange = () => save(`${lower.textContent} ${second.value}`).then(() => {
           [upper.textContent, lower.textContent, first.value, second.value] = ['Elm', 'Oak', second.value, first.value];
         })</script>",
    );
    let ran = lesson.teach("Elm 9\nend", |person| {
        person.click("#second").types("9").hold("#go", "upper.textContent === 'Elm'");
    });
    ran.exits(0);
    lesson.replays(&[], "Elm 9\nend");
}

#[test]
fn back_and_forward_are_both_steps_and_a_menu_is_no_input() {
    let menu = "<ul><li><a id=home href=/p.html>Home</a><li><a id=form href=/q.html>Forms</a></ul>";
    let lesson = Lesson::on(menu);
    lesson.project.write("site/q.html", page(&format!("{menu}<button id=go onclick=\"save('sent')\">Go</button>")));
    let ran = lesson.teach("sent", |person| {
        person.click("#form").sees("Go").goes(-1).until("location.pathname === '/p.html'");
        person.goes(1).click("#go").sees("Saved");
    });
    ran.exits(0);
    insta::assert_snapshot!(lesson.skill());
    lesson.replays(&[], "sent");
}

#[test]
fn records_are_known_by_their_structure_and_keyed_by_what_tells_them_apart() {
    let row = |name: &str| {
        format!(
            "<tr><td>#ff00{}<td><label><input type=checkbox id={name} onclick=\"save('{name}')\"> Select {name}</label><td>Open<td>{name}",
            name.len()
        )
    };
    let fold = |name: &str| {
        format!(
            "<section><h3><button id={name} onclick=\"save('{name}')\">{name}</button></h3><p hidden>More</section>"
        )
    };
    let head = "<tr><th>Colour<th>Pick<th>State<th>Label";
    let body = format!(
        "<table>{head}{}{}</table><h2>Topics</h2><div>{}{}</div>",
        row("Order"),
        row("Pay"),
        fold("Tax"),
        fold("Post")
    );
    let lesson = Lesson::on(&body);
    lesson
        .teach("Order\nPost", |person| {
            person.click("#Order").sees("Saved").click("#Post");
        })
        .exits(0);
    lesson.replays(&["label=Pay", "topic=Tax"], "Pay\nTax");
}

#[test]
fn a_card_with_classes_for_its_layout_is_a_record() {
    let card = |name: &str| {
        format!(
            "<div class='flex boxed'><input type=radio name=plan id={name} onclick=\"save(id)\"><label for={name} class=flex>
               <b>{name}</b> <p>All that a team needs, in words that go on for far too long to be the name of a button</p></label></div>"
        )
    };
    let lesson =
        Lesson::on(&format!("<main class=flex><h2>Plans</h2><div>{}{}</div></main>", card("Basic"), card("Grand")));
    lesson
        .teach("Basic", |person| {
            person.click("#Basic");
        })
        .exits(0);
    lesson.replays(&["plan=Grand"], "Grand");
}

#[test]
fn the_panel_ends_a_demonstration() {
    let (lesson, browser) = (Lesson::on("<button id=go onclick=\"save('done')\">Go</button>"), RunningBrowser::start());
    let mut child = lesson.begin(&browser, &[]);
    let _open_input = child.stdin.take();
    let person = browser.driver("/p.html");
    person.click_with("#go", json!({})).sees("Saved").click_in_panel("toggle");
    person.click_in_panel("finish");
    lesson.project.finish(child).exits(0);
    lesson.replays(&[], "done");
}

/// A script by which a page tells the demonstration from a replay, which makes no stop at `#detour`.
const DETOUR: &str = "<p id=detour onmousemove='window.isTaught = true'>Detour</p>";

#[test]
fn another_id_or_day_in_a_write_is_a_difference_however_long_it_is() {
    for (taught, replayed) in [("4100987", "4100231"), ("2031-09-30T00:00:00Z", "2031-04-01T00:00:00Z")] {
        let lesson = Lesson::on(&format!(
            "{DETOUR}<button id=go onclick=\"save(`due=${{window.isTaught ? '{taught}' : '{replayed}'}}`)\">Go</button>"
        ));
        let ran = lesson.teach(&format!("due={taught}"), |person| {
            person.hover("#detour");
            person.click("#go").sees("Saved");
        });
        ran.exits(1).warns(&format!("had \"{taught}\" as due in the demonstration, and \"{replayed}\" in the replay"));
    }
}

#[test]
fn a_write_that_the_replay_doubles_is_a_difference() {
    let lesson = Lesson::on(&format!(
        "{DETOUR}<button id=go onclick=\"save('one'); window.isTaught || save('one')\">Go</button>"
    ));
    let ran = lesson.teach("one", |person| {
        person.hover("#detour");
        person.click("#go").sees("Saved");
    });
    ran.exits(1).warns("more often than the demonstration did");
}

#[test]
fn a_missing_step_is_neither_made_optional_nor_excused_by_a_silent_stream() {
    let lesson = Lesson::on(&format!(
        "{DETOUR}<button id=approve hidden onclick=\"fetch('/echo?text=3').then(() => hidden = true)\">Approve</button>
         <button id=go onclick=\"save('done')\">Go</button>
         <script>$('detour').onmouseleave = () => $('approve').hidden = !(window.moves > 2);
         $('detour').onmouseenter = () => window.moves = (window.moves ?? 0) + 1;
         new EventSource('/events?silent')</script>"
    ));
    let ran = lesson.teach("done", |person| {
        for _ in 0..3 {
            person.hover("#detour");
            person.hover("#go");
        }
        person.click("#approve").until("approve.hidden");
        person.click("#go").sees("Saved");
    });
    ran.exits(1).warns("target-missing");
    assert!(!lesson.skill().contains("optional"));
}

#[test]
fn a_write_that_does_not_follow_its_input_fails_and_keeps_its_sends() {
    let row =
        |name: &str| format!("<li><span>{name}</span> <button id={name} onclick=\"save('Alpha')\">Archive</button>");
    let lesson = Lesson::on(&format!("<ul aria-label=Name>{}{}</ul>", row("Alpha"), row("Bravo")));
    let ran = lesson.teach("Alpha", |person| {
        person.click("#Alpha").sees("Saved");
    });
    ran.exits(1).warns("with name = \"Bravo\", it still sends \"Alpha\"");
    lesson.replay(&["name=Bravo"]).exits(1);
}

#[test]
fn the_same_write_twice_is_sent_twice() {
    let lesson = Lesson::on("<button id=go onclick=\"save('one')\">Add one</button>");
    let ran = lesson.teach("one\none", |person| {
        person.click("#go").sees("Saved").click("#go");
    });
    ran.exits(0);
    assert_eq!(lesson.skill().matches("sends = ").count(), 2);
}

#[test]
fn a_short_id_in_a_path_and_the_time_of_day_are_no_difference() {
    let lesson = Lesson::on(
        "<button id=go onclick=\"const [id, now] = [`d7${Math.random().toString(36).slice(2, 6)}`, Math.floor(Date.now() / 1000)];
           fetch(`/notes/${id}?now=${now}`, { method: 'POST', body: 'noted' }).then(() => document.body.append('Saved'))\">Go</button>",
    );
    let ran = lesson.teach("noted", |person| {
        person.click("#go").sees("Saved");
    });
    ran.exits(0).prints("rehearsed 2 steps\n");
    lesson.replays(&[], "noted");
}

#[test]
fn statistics_that_carry_a_value_cannot_stand_in_for_the_save() {
    let lesson = Lesson::on(&format!(
        "{NAME}<button id=go onclick=\"save($('who').value.replace('Jo', ''))
           .then(() => fetch('/status/200', {{ method: 'POST', body: $('who').value }})).then(() => window.isCounted = true)\">Go</button>"
    ));
    let ran = lesson.teach("Kim", |person| {
        person.click("#who").types("Kim").click("#go").sees("Saved");
        person.until("window.isCounted");
    });
    ran.exits(0);
    lesson.replays(&["name=Max"], "Max");
    lesson.replay(&["name=Jo"]).exits(1);
}

#[test]
fn a_record_that_a_search_has_found_is_an_input_and_is_keyed_by_its_own_column() {
    let row = |kind: &str, title: &str| {
        format!("<tr><td>{kind}<td>{title}<td><button id={} onclick=\"save('{title}')\">Drop</button>", &title[..4])
    };
    let rows = [row("garden", "Pruning red roses"), row("recipe", "Lentil soup"), row("recipe", "Sour red cabbage")];
    let filter = "for (const row of list.rows) row.hidden = !row.textContent.includes(value)";
    let table = format!("<table><thead><tr><th>Kind<th>Title<th><tbody id=list>{}</table>", rows.concat());
    let lesson = Lesson::on(&table);
    let ran = lesson.teach("Pruning red roses", |person| {
        person.click("#Prun").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["title=Lentil soup"], "Lentil soup");

    let lesson = Lesson::on(&format!("<label>Search <input id=search oninput=\"{filter}\"></label>{table}"));
    let ran = lesson.teach("Lentil soup", |person| {
        person.click("#search").types("soup").click("#Lent").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["search=roses", "title=Pruning red roses"], "Pruning red roses");
}

#[test]
fn an_editor_that_is_the_nameless_body_of_a_frame_is_filled() {
    let lesson = Lesson::on(&format!(
        "{NAME}<iframe id=frame title='Rich text'></iframe>
         <button id=go onclick=\"save($('frame').contentDocument.body.innerText.trim())\">Go</button>
         <script>const inner = $('frame').contentDocument;
         inner.write('<!doctype html><body contenteditable=true class=editable><p><br></p>'); inner.close()</script>"
    ));
    let ran = lesson.teach("Dear all", |person| {
        person.click("#frame >> body").types("Dear all").click("#go").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["value=Hello"], "Hello");
}

#[test]
fn the_one_record_that_a_search_leaves_is_an_input() {
    let lesson = Lesson::on(
        "<label>Search <input id=q oninput=draw()></label><div id=list></div><script>
        const draw = () => $('list').innerHTML = ['Taxi to the fair', 'Hotel in Ghent', 'Lunch']
          .filter((it) => it.toLowerCase().includes($('q').value))
          .map((it) => `<details><summary>${it}</summary><button onclick=\"save('${it}')\">Approve</button></details>`).join('');
        draw();
        </script>",
    );
    let ran = lesson.teach("Taxi to the fair", |person| {
        person.click("#q").types("taxi").click("summary").click("details button").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&["search=hotel", "result=Hotel in Ghent"], "Hotel in Ghent");
}

#[test]
fn an_editor_whose_document_is_empty_once_it_has_the_focus_is_filled() {
    let lesson = Lesson::on(&format!(
        "{NAME}<iframe id=editor srcdoc=\"<!doctype html><body class=text contenteditable style='height: 20px'
           onfocus='document.body.style.height = 0'>\"></iframe>
        <button id=send onclick=\"save($('editor').contentDocument.body.textContent)\">Send</button>"
    ));
    let ran = lesson.teach("Hello", |person| {
        person.click("#who").press("Tab").types("Hello").click("#send").sees("Saved");
    });
    ran.exits(0);
    lesson.replays(&[], "Hello");
}
