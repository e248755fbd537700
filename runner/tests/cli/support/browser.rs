//! A browser that is already running, and a driver of it that shares no code with the product.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use headless_chrome::browser::tab::point::Point;
use headless_chrome::protocol::cdp::{DOM, Input, Page};
use headless_chrome::{Browser, Tab};
use serde_json::{Value, json};

use super::wait_until;

pub struct RunningBrowser {
    pub socket: String,
    process: Child,
    _profile: tempfile::TempDir,
}

impl RunningBrowser {
    /// Cross-origin frames are in processes of their own, as in a desktop browser.
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        let program = std::env::var("TEACHREPLAY_BROWSER").unwrap_or_else(|_| "chromium-headless-shell".into());
        let mut command = Command::new(program);
        command.args([
            "--headless",
            "--remote-debugging-port=0",
            "--site-per-process",
            "--disable-gpu",
            "--window-size=1280,1400",
        ]);
        command.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
        command
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command
            .arg("about:blank")
            .process_group(0)
            .stderr(Stdio::piped())
            .spawn()
            .expect("a browser is installed; see tools/run setup");
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let socket = log.find_map(|line| line.strip_prefix("DevTools listening on ").map(str::to_owned)).unwrap();
        std::thread::spawn(move || log.count());
        Self { socket, process, _profile: profile }
    }

    pub fn computer(&self) -> String {
        format!("cdp:http://{}", self.socket.split('/').nth(2).unwrap())
    }

    /// Drives the tab whose address contains `part`.
    pub fn driver(&self, part: &str) -> Driver {
        Driver::attach(&self.socket, part)
    }
}

impl Driver {
    pub fn attach(socket: &str, part: &str) -> Self {
        let browser = Browser::connect(socket.into()).unwrap();
        let mut found = None;
        wait_until("the tab is there", || {
            browser.register_missing_tabs();
            found = browser.get_tabs().lock().unwrap().iter().find(|tab| tab.get_url().contains(part)).cloned();
            found.is_some()
        });
        Driver { tab: found.unwrap(), _browser: browser }
    }
}

impl Drop for RunningBrowser {
    fn drop(&mut self) {
        let group = rustix::process::Pid::from_child(&self.process);
        rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
        self.process.wait().ok();
    }
}

pub struct Driver {
    pub tab: Arc<Tab>,
    _browser: Browser,
}

impl Driver {
    /// The value of an expression, once it is neither false nor an exception.
    pub fn until(&self, expression: &str) -> Value {
        let mut value = Value::Null;
        wait_until(expression, || {
            let text =
                self.tab.evaluate(&format!("JSON.stringify({expression})"), false).ok().and_then(|result| result.value);
            value = text.and_then(|text| serde_json::from_str(text.as_str()?).ok()).unwrap_or_default();
            !value.is_null() && value != false
        });
        value
    }

    /// The middle of an element. ` >> ` goes into a shadow root or a frame of the same origin.
    fn middle(&self, selector: &str) -> Point {
        let found = self.until(&format!(
            "(() => {{ let [root, x, y, box] = [document, 0, 0];
              for (const part of {}.split(' >> ')) {{
                const element = root.querySelector(part);
                element.scrollIntoViewIfNeeded();
                box = element.getBoundingClientRect();
                if (element.contentDocument) [x, y] = [x + box.x + 2, y + box.y + 2];
                root = element.shadowRoot ?? element.contentDocument;
              }}
              return document.readyState === 'complete' && box.width > 0 && [x + box.x + box.width / 2, y + box.y + box.height / 2]; }})()",
            json!(selector)
        ));
        Point { x: found[0].as_f64().unwrap(), y: found[1].as_f64().unwrap() }
    }

    fn mouse(&self, kind: &str, at: Point, clicks: u8) {
        let held = kind == "mousePressed" || (kind == "mouseMoved" && clicks > 0);
        let event = json!({ "type": kind, "x": at.x, "y": at.y, "button": if clicks > 0 { "left" } else { "none" }, "buttons": u8::from(held), "clickCount": clicks });
        // A click may close its own tab.
        self.tab.call_method(serde_json::from_value::<Input::DispatchMouseEvent>(event).unwrap()).ok();
    }

    pub fn hover(&self, selector: &str) -> Point {
        let at = self.middle(selector);
        self.mouse("mouseMoved", at, 0);
        at
    }

    pub fn clicks(&self, selector: &str, count: u8) -> &Self {
        let at = self.hover(selector);
        (1..=count)
            .for_each(|click| ["mousePressed", "mouseReleased"].iter().for_each(|kind| self.mouse(kind, at, click)));
        self
    }

    pub fn click(&self, selector: &str) -> &Self {
        self.clicks(selector, 1)
    }

    /// Clicks a button of the teacher's panel. The panel is closed to the page's scripts, but not to the protocol.
    pub fn click_in_panel(&self, button: &str) {
        let mut middle = None;
        wait_until("the panel has that button", || {
            middle = self.middle_in_panel(button);
            middle.is_some()
        });
        for (kind, clicks) in [("mouseMoved", 0), ("mousePressed", 1), ("mouseReleased", 1)] {
            self.mouse(kind, middle.unwrap(), clicks);
        }
    }

    fn middle_in_panel(&self, button: &str) -> Option<Point> {
        let document =
            self.tab.call_method(DOM::GetDocument { depth: Some(u32::MAX >> 1), pierce: Some(true) }).ok()?;
        let mut nodes = vec![document.root];
        while let Some(node) = nodes.pop() {
            if node.attributes.iter().flat_map(|all| all.chunks(2)).any(|pair| pair == ["data-button", button]) {
                let asked = json!({ "backendNodeId": node.backend_node_id });
                let model =
                    self.tab.call_method(serde_json::from_value::<DOM::GetBoxModel>(asked).unwrap()).ok()?.model;
                let [left, top, _, _, right, bottom, ..] = model.border[..] else { return None };
                return Some(Point { x: (left + right) / 2.0, y: (top + bottom) / 2.0 });
            }
            nodes.extend(node.children.into_iter().chain(node.shadow_roots).flatten());
        }
        None
    }

    /// `how` has more fields of the protocol's mouse event, such as `button`.
    pub fn click_with(&self, selector: &str, how: Value) -> &Self {
        let at = self.hover(selector);
        for kind in ["mousePressed", "mouseReleased"] {
            let mut event = json!({ "type": kind, "x": at.x, "y": at.y, "button": "left", "clickCount": 1 });
            event.as_object_mut().unwrap().extend(how.as_object().unwrap().clone());
            self.tab.call_method(serde_json::from_value::<Input::DispatchMouseEvent>(event).unwrap()).unwrap();
        }
        self
    }

    /// Keeps the button down on an element until an expression holds.
    pub fn hold(&self, selector: &str, until: &str) {
        let at = self.hover(selector);
        self.mouse("mousePressed", at, 1);
        self.until(until);
        self.mouse("mouseReleased", at, 1);
    }

    /// Gives one of the browser's editing commands, such as `copy`.
    pub fn edits(&self, command: &str) -> &Self {
        let event = json!({ "type": "rawKeyDown", "key": "Control", "modifiers": 2, "commands": [command] });
        self.tab.call_method(serde_json::from_value::<Input::DispatchKeyEvent>(event).unwrap()).unwrap();
        self
    }

    /// Goes through the history, as the browser's own buttons do.
    pub fn goes(&self, distance: i32) -> &Self {
        let mut history = None;
        wait_until("the tab tells its history", || {
            history = self.tab.call_method(Page::GetNavigationHistory(None)).ok();
            history.is_some()
        });
        let history = history.unwrap();
        let entry_id = history.entries[history.current_index.checked_add_signed(distance).unwrap() as usize].id;
        self.tab.call_method(Page::NavigateToHistoryEntry { entry_id }).unwrap();
        self
    }

    /// Draws an arch from the middle of an element.
    pub fn draw(&self, selector: &str) {
        let Point { x, y } = self.hover(selector);
        self.mouse("mousePressed", Point { x, y }, 1);
        self.mouse("mouseMoved", Point { x: x + 20.0, y: y - 25.0 }, 1);
        self.mouse("mouseMoved", Point { x: x + 40.0, y }, 1);
        self.mouse("mouseReleased", Point { x: x + 40.0, y }, 1);
    }

    /// Clicks, and accepts the dialog that opens.
    pub fn click_and_accept(&self, selector: &str) {
        std::thread::scope(|scope| {
            scope.spawn(|| self.click(selector));
            wait_until("the dialog opens", || {
                self.tab.call_method(Page::HandleJavaScriptDialog { accept: true, prompt_text: None }).is_ok()
            });
        });
    }

    pub fn drag(&self, from: &str, to: &str) {
        let (end, start) = (self.middle(to), self.hover(from));
        self.mouse("mousePressed", start, 1);
        self.mouse("mouseMoved", Point { x: start.x + 9.0, y: start.y + 9.0 }, 1);
        self.mouse("mouseMoved", end, 1);
        self.mouse("mouseReleased", end, 1);
    }

    pub fn types(&self, text: &str) -> &Self {
        self.tab.type_str(text).unwrap();
        self
    }

    pub fn press(&self, key: &str) -> &Self {
        self.tab.press_key(key).unwrap();
        self
    }

    pub fn sees(&self, text: &str) -> &Self {
        self.until(&format!("document.body.innerText.includes({})", json!(text)));
        self
    }
}
