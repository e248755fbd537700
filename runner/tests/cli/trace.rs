//! The trace of a case, as a browser shows it.

use serde_json::{Value, json};

use crate::support::browser::{Driver, RunningBrowser};
use crate::support::{Project, Ran, pages_app, repository};

const PASSWORD: &str = "Canary&Bird 7";
/// The snapshot that the viewer shows.
const PAGE: &str = "document.querySelector('.screen > iframe').contentDocument";

fn trace_file(project: &Project, ran: &Ran, at: usize) -> Option<String> {
    let folder = ran.cases()[at]["evidence"]["folder"].as_str()?;
    std::fs::read_to_string(project.path(folder).join("trace.html")).ok()
}

struct Viewer(Driver);

impl Viewer {
    fn press(&self, selector: &str, text: &str) {
        let buttons = format!("[...document.querySelectorAll('{selector} > button')]");
        self.0.until(&format!("{buttons}.find((it) => it.textContent.startsWith('{text}')).click() ?? true"));
    }

    fn show(&self, step: usize, view: &str) {
        self.0.until(&format!("document.querySelectorAll('.steps > button')[{}].click() ?? true", step - 1));
        self.press(".toolbar > .tabs", view);
        self.0.until("document.querySelector('.address').textContent !== ''");
    }

    /// The value of an expression in which `$` finds an element of the snapshot, and `css` gives its style.
    fn read(&self, expression: &str) -> Value {
        let helpers = format!(
            "const page = {PAGE}, $ = (selector) => page.querySelector(selector), css = (it) => getComputedStyle(it)"
        );
        self.0.until(&format!("(() => {{ {helpers}; return [{expression}]; }})()"))
    }

    /// The label of each mark, with the text or tag of what lies in the middle of it.
    fn marks(&self) -> Value {
        self.read(
            "...Array.from(document.querySelectorAll('.boxes > div'), (box) => {
               let [x, y] = [box.offsetLeft + box.offsetWidth / 2, box.offsetTop + box.offsetHeight / 2];
               let under = page.elementFromPoint(x, y);
               const { left, top } = under.getBoundingClientRect();
               under = under.contentDocument?.elementFromPoint(x - left, y - top) ?? under.shadowRoot?.elementFromPoint(x, y) ?? under;
               return `${box.textContent}: ${(under.labels?.[0] ?? under).textContent.trim()}`;
             })",
        )
    }

    fn panel(&self, name: &str) -> String {
        self.press(".details > .tabs", name);
        self.0.until("document.querySelector('.panel').innerText").as_str().unwrap().into()
    }
}

#[test]
fn a_red_case_can_be_looked_into_from_the_report_alone() {
    let skill = repository("fixtures/pages/traced/order.skill.toml");
    let truth = "[{ file = 'log.txt', contains = 'sent' }, { file = 'log.txt', lines = 1 }]";
    // The app's address is a secret too, which must not cost the snapshots their styles.
    let app = pages_app() + "env.HOST = { env = 'SHOP_HOST' }\n";
    let project = Project::with(&format!("skill = '{skill}'\ntruth = {truth}\n{app}[[case]]\nname = 'a'"));
    let ran = project
        .run_with(&[("SHOP_PASSWORD", PASSWORD), ("SHOP_HOST", "127.0.0.1")], &["run", "--html", "r.html"])
        .exits(1);
    assert_eq!(ran.cases()[0]["checks"][1]["held"], true, "the form was sent once");
    assert!(trace_file(&project, &ran, 0).is_some());
    let everything = [ran.stdout, ran.stderr, project.contents(".teachreplay"), project.read("r.html")].concat();
    for secret in ["Canary", "Bird", "unlisted", "127.0.0.1"] {
        assert!(!everything.contains(secret), "{secret} got out");
    }

    // The app has stopped, and now the run's folder is gone too.
    std::fs::remove_dir_all(project.path(".teachreplay")).unwrap();
    let browser = RunningBrowser::start();
    let driver = browser.driver("about:blank");
    driver.tab.navigate_to(&format!("file://{}", project.path("r.html").display())).unwrap();
    driver.click(".primary").sees("target-missing");
    let viewer = Viewer(driver);

    viewer.0.until("document.querySelector('.address').textContent.endsWith('/review.html')");
    assert_eq!(viewer.marks(), json!(["1: Send later", "2: Send and print"]));
    assert_eq!(viewer.read("$('img').naturalWidth, $('#again').value"), json!([24, "[secret]"]));
    assert!(viewer.panel("Step").contains("order.skill.toml:13"));
    viewer.read("$('a').click(), $('a').dispatchEvent(new PointerEvent('pointerup', { bubbles: true }))");
    assert!(viewer.panel("Element").contains("body › p › a"));

    viewer.show(2, "Before");
    assert_eq!(viewer.marks(), json!(["target: Password"]));
    let styles = "css($('h1')).color, css($('h1')).letterSpacing, css(page.body).fontFamily";
    assert_eq!(viewer.read(styles), json!(["rgb(90, 40, 140)", "2px", "sans-serif"]));
    let fields = "$('#password').value, $('select').value, $('[type=checkbox]').checked";
    assert_eq!(viewer.read(fields), json!(["", "Small", false]));

    viewer.show(5, "After");
    assert_eq!(viewer.marks(), json!(["target: Street"]));
    assert_eq!(viewer.read(fields), json!(["********", "Large", true]));
    let card = "...Array.from($('shop-card').shadowRoot.querySelectorAll('input, output'), (it) => it.value),
                css($('shop-card').shadowRoot.firstChild).color, css($('shop-card')).visibility";
    assert_eq!(viewer.read(card), json!(["Elm 5", "5", "rgb(0, 100, 0)", "visible"]));

    viewer.show(6, "After");
    assert_eq!(viewer.marks(), json!(["target: Note"]));
    assert_eq!(viewer.read("$('iframe').contentDocument.querySelector('input').value"), json!(["Ring twice"]));

    let items = "$('ul').children.length, $('ul').scrollTop, $('dialog').matches(':modal')";
    viewer.show(7, "Before");
    assert_eq!(viewer.read(items), json!([0, 0, false]));
    viewer.show(7, "After");
    assert_eq!(viewer.read(items), json!([20, 60, true]));
    assert!(viewer.panel("Step").contains("The stock is unknown: 503"));
    viewer.show(9, "Before");
    assert_eq!(viewer.marks(), json!(["target: Review"]));

    let requests = viewer.panel("Requests");
    assert!(requests.contains("7\t503\tGET\t/status/503?token=[secret]\tfetch\t"), "{requests}");
    assert!(requests.contains("9\t303\tPOST\t/order?"), "{requests}");
    assert!(viewer.panel("Console").contains("Rejected [secret]"));
    let truth = viewer.panel("Truth");
    assert!(truth.contains("no such file") && truth.contains("order=1"), "{truth}");
    assert!(viewer.0.until("document.title").as_str().unwrap().ends_with("teachreplay"));
}

#[test]
fn the_option_says_which_cases_get_a_trace() {
    let suite = r#"
        [[case]]
        name = "passes"
        skill.step = [{ run = "true" }]
        [[case]]
        name = "fails"
        skill.step = [{ run = "false" }]
        [[case]]
        name = "flaky"
        retries = 1
        skill.step = [{ run = "test -e tried || { touch tried; echo not yet; exit 1; }" }]
    "#;
    let project = Project::with(suite);
    for (options, expected) in [
        (&[][..], [false, true, true]),
        (&["--trace=on-failure"], [false, true, true]),
        (&["--trace", "suites"], [true, true, true]),
        (&["--trace=always"], [true, true, true]),
        (&["--trace=off"], [false, false, false]),
    ] {
        let ran = project.run(&[&["run", "-j1"], options].concat()).exits(1);
        assert_eq!([0, 1, 2].map(|at| trace_file(&project, &ran, at).is_some()), expected, "{options:?}");
        let of_the_red_attempt = |trace: String| trace.contains("command-failed");
        assert!(trace_file(&project, &ran, 2).is_none_or(of_the_red_attempt));
    }
}
