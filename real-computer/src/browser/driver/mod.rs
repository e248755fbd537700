//! What the rest of this module needs of a browser, whatever protocol that speaks.
//!
//! A driver translates, and decides nothing. Each call sends its commands and returns at once with a [`Pending`]
//! reply, so that several can be on their way. A caller that needs no reply drops it.

pub mod cookies;
mod event;
mod input;
pub mod json;
mod pending;

pub use event::{
    Body, Commit, Dialog, DialogKind, Event, FileChooser, LoadFailure, NavigationKind, NewRequest, Resource,
    TrafficEvent,
};
pub use input::{Button, DragPhase, Input, KeyAction, Modifiers, Point, PointerAction};
pub use pending::{Pending, Promise, Refusal};

use std::time::Duration;

use cookie::Cookie;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use teachreplay_engine::computer::{BrowserSettings, Response};
use url::Url;

use crate::BrowserName;

/// A browser. It has one context in use at a time, and reports the tabs of that one alone. Others may be set aside.
pub trait Driver: Send {
    /// Waits for the browser's next message, and gives the events in it. A reply has none: it settles its
    /// [`Pending`]. `None` once `timeout` has passed.
    fn receive(&mut self, timeout: Duration) -> Result<Option<Vec<Event>>, Disconnected>;
    /// What makes [`Self::receive`] return, from another thread. Only a browser that can be lent needs one.
    fn waker(&self) -> Box<dyn Fn() + Send + Sync> {
        Box::new(|| {})
    }
    fn abilities(&self) -> Abilities;
    /// The browser's name and version, as in `Firefox/153.0`.
    fn version(&mut self) -> Pending<String>;

    // Contexts

    /// Sets what each tab and frame gets from now on, before any code of its page runs.
    fn set_up(&mut self, setup: Setup);
    /// Makes a private context and uses it. Its pages may write to the clipboard, and its downloads go to `downloads`.
    fn create_context(&mut self, downloads: &str) -> Pending<()>;
    /// Throws the private context away, if there is one, and forgets all tabs. The default context is then in use.
    fn discard_context(&mut self);
    /// Stops using the private context, and leaves its tabs open. Their events are held back until it is taken up.
    fn set_context_aside(&mut self) -> ContextId;
    /// Uses a context that was set aside, when no private one is in use.
    fn take_up_context(&mut self, context: &ContextId);
    /// Readies the default context. It saves its downloads in `folder`, under their own names.
    fn use_default_context(&mut self, folder: &str);
    /// All cookies of the context.
    fn cookies(&mut self) -> Pending<Cookies>;
    fn set_cookies(&mut self, tab: &FrameId, cookies: &Cookies) -> Pending<()>;
    /// The cookies that a tab would send to `url`, each as `name=value`.
    fn cookies_for(&mut self, tab: &FrameId, url: &str) -> Pending<Vec<String>>;
    /// Sets or removes a cookie, as if `url` had answered a tab with it. It is refused where a browser would ignore it.
    fn set_cookie(&mut self, tab: &FrameId, url: &Url, cookie: &Cookie<'_>) -> Pending<()>;
    /// Removes one kind of thing that the pages of a tab have left behind.
    fn clear(&mut self, tab: &FrameId, data: BrowsingData) -> Pending<()>;

    // Tabs

    /// Opens a blank tab, which [`Event::TabOpened`] then reports.
    fn open_tab(&mut self) -> Pending<()>;
    /// Brings a tab to the front.
    fn activate_tab(&mut self, tab: &FrameId) -> Pending<()>;
    fn close_tab(&mut self, tab: &FrameId) -> Pending<()>;
    fn navigate(&mut self, tab: &FrameId, destination: Destination) -> Pending<Navigation>;
    fn stop_loading(&mut self, tab: &FrameId);
    /// It is refused if the browser does not know the zone.
    fn set_timezone(&mut self, tab: &FrameId, zone: &str) -> Pending<()>;
    /// Frees the documents that a tab has left.
    fn collect_garbage(&mut self, tab: &FrameId);
    /// A PNG picture of what is in view.
    fn screenshot(&mut self, tab: &FrameId) -> Pending<Option<Vec<u8>>>;
    /// The content of a style sheet, picture or font that a frame's document has loaded, if it is still in memory.
    fn resource(&mut self, frame: &FrameId, url: &str) -> Pending<Option<Vec<u8>>>;

    // Scripts

    /// Evaluates an expression in the agent's world, and gives the JSON value that it comes to, awaited.
    fn evaluate(&mut self, frame: &FrameId, expression: &str) -> Pending<Value>;
    /// Like [`Self::evaluate`], for an expression that comes to an element.
    fn evaluate_to_element(&mut self, frame: &FrameId, expression: &str) -> Pending<Option<ElementRef>>;
    /// Calls a function in the agent's world of `parent`, with the element that holds the frame `child`. Once this is
    /// settled, the function runs before any that is sent later.
    fn call_with_frame_element(&mut self, parent: &FrameId, child: &FrameId, function: String) -> Pending<()>;
    /// Calls a function in the agent's world with the shadow root of each element in the array that `hosts` comes to,
    /// however closed it is. Gives their number. Once this is settled, the calls run before any that is sent later.
    fn call_with_shadow_roots(&mut self, frame: &FrameId, hosts: &str, function: String) -> Pending<usize>;
    /// Stops or restarts the pages' own scripts, in every tab and frame. The agent goes on working.
    fn set_scripts_stopped(&mut self, stopped: bool) -> Vec<Pending<()>>;
    /// Lets a tab's scripts do, for a moment, what they may do only after a click.
    fn grant_user_gesture(&mut self, tab: &FrameId) -> Pending<()>;

    // Input

    /// It is settled once the page has had the event.
    fn send_input(&mut self, tab: &FrameId, input: &Input) -> Pending<()>;
    /// From now on a native drag is reported by [`Event::DragStarted`], and goes on by [`Input::Drag`].
    fn intercept_drags(&mut self, tab: &FrameId);
    /// Pastes into whatever has the focus. The page gets the events of a key or two, and the `paste`.
    fn paste(&mut self, tab: &FrameId) -> Pending<()>;
    fn set_files(&mut self, frame: &FrameId, input: &ElementRef, paths: &[String]) -> Pending<()>;
    /// Where a `File` of the page's lies on the browser's machine.
    fn path_of_file(&mut self, frame: &FrameId, file: &ElementRef) -> Pending<Option<String>>;
    /// The size of a file, as the browser sees it.
    fn size_of_file(&mut self, tab: &FrameId, path: &str) -> Pending<Option<u64>>;
    /// Closes the dialog of [`Event::DialogOpened`]: by OK with this text for a prompt, or without one by Cancel.
    fn close_dialog(&mut self, frame: &FrameId, accept_with: Option<&str>);

    // Network

    /// From now on, [`Event::RequestBody`] has every body that the browser can keep.
    fn keep_request_bodies(&mut self);
    /// Replaces [`Setup::interception`], also in the tabs that are open.
    fn intercept(&mut self, interception: Interception);
    /// Pauses a tab's requests for `path` and no others, and takes them past any service worker.
    fn begin_intercepting_path(&mut self, tab: &FrameId, path: &str);
    /// Goes back to [`Setup::interception`].
    fn end_intercepting_path(&mut self, tab: &FrameId);
    /// Lets a paused request go on.
    fn resume(&mut self, pause: &PauseId, how: Resume);
}

/// What not every driver can do.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub browser: BrowserName,
    /// Whether [`Driver::clear`] works, and the pointer can leave a page, so that a tab can serve another case.
    pub wipes: bool,
    /// Whether it reports workers, and what they ask for.
    pub follows_workers: bool,
    /// Whether it runs on macOS, where shortcuts take Meta in place of Control. That is known once it has given its version.
    pub is_on_mac: bool,
    /// Whether it takes [`Input::Text`].
    pub inserts_text: bool,
    /// Whether it takes [`Input::Drag`] and [`Input::DragFiles`].
    pub drags_natively: bool,
    /// Whether it can pass for a phone or a tablet.
    pub emulates_devices: bool,
}

impl Abilities {
    /// The modifier of shortcuts such as "select all".
    pub fn shortcut_key(self) -> &'static str {
        if self.is_on_mac { "Meta" } else { "Control" }
    }
}

/// The connection has ended, for this reason if one is known.
pub struct Disconnected(pub String);

/// A private context.
pub struct ContextId(pub String);

/// A frame. A tab goes by the id of its main frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FrameId(pub String);

/// A request, through all its redirects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RequestId(pub String);

/// A dedicated or shared worker.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WorkerId(pub String);

/// The loading of one document. The requests of that document carry it too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NavigationId(pub String);

/// A request that waits for [`Driver::resume`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PauseId(pub String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DownloadId(pub String);

/// The browser's name for an element.
#[derive(Clone, Debug)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "globalThis.Element"))]
pub enum ElementRef {
    /// One that a script gave.
    Object(String),
    /// One that an event gave.
    Node(String),
}

/// Cookies, in a form that only the driver that gave them reads.
#[derive(Default, Serialize, Deserialize)]
pub struct Cookies(pub Value);

/// What each tab and frame gets.
#[derive(Default)]
pub struct Setup {
    /// The driver applies the locale, the timezone, the device, the geolocation, `insecure_tls` and `is_cut_off`.
    pub settings: BrowserSettings,
    /// The script that sets the clock of each document, if the settings have one.
    pub clock: Option<String>,
    pub user: User,
    /// These run in each document ahead of its own, in this order.
    pub scripts: Vec<Script>,
    pub interception: Interception,
    /// Whether [`Event::Traffic`] is wanted.
    pub keeps_traffic: bool,
}

/// Who works the tabs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum User {
    /// A person. The window keeps its size and file choosers open. All tabs of the default context are reported, or
    /// in somebody else's browser those that come from [`Driver::open_tab`].
    #[default]
    Teacher,
    /// The runner. Each tab has this size and believes that it has the focus, and no file chooser opens.
    Runner { width: u32, height: u32 },
    /// Another program. As for the runner, but every tab is reported, and file choosers are left to that program.
    Guest { width: u32, height: u32 },
}

pub struct Script {
    pub source: &'static str,
    pub world: World,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    /// The page's own.
    Page,
    /// An isolated one, where calling [`SEND_FUNCTION`] with a string makes an [`Event::AgentMessage`].
    Agent,
}

/// The largest body of a request that a browser is asked to keep.
pub const MAX_REQUEST_BODY: usize = 32 << 20;

/// The global function by which the agent reaches the runner.
pub const SEND_FUNCTION: &str = "teachreplaySend";

/// Which requests are paused.
#[derive(Default)]
pub struct Interception {
    /// These are paused before they are sent, and when a server asks for a password.
    pub requests: Requests,
    /// Requests to addresses that begin with one of these are paused when their answer comes.
    pub responses: Vec<String>,
    /// Whether requests go past service workers, which would send them on unseen.
    pub skips_service_workers: bool,
}

#[derive(Default, PartialEq, Eq)]
pub enum Requests {
    #[default]
    None,
    ToOrigin(String),
    All,
}

/// How a paused request goes on.
pub enum Resume<'a> {
    Unchanged,
    /// It is sent with these headers, and to this address and with this body where they are given.
    Altered {
        url: Option<String>,
        headers: Vec<(String, String)>,
        body: Option<Vec<u8>>,
    },
    /// It is not sent, and the page is told that it was cancelled.
    Never,
    /// It is not sent, and fails as it would with no network.
    Offline,
    /// It is not sent, and gets this answer.
    WithAnswer(Response),
    WithLogin {
        user: &'a str,
        password: &'a str,
    },
    WithoutLogin,
}

#[derive(Clone, Copy)]
pub enum BrowsingData<'a> {
    LocalStorage { origin: &'a str },
    Cookies,
    Cache,
    History,
}

/// Where a tab is sent.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Address(&'a str),
    Back,
    Forward,
    Reload,
}

/// How a navigation began.
pub enum Navigation {
    /// A new document is on its way.
    NewDocument,
    /// Only the fragment changed.
    SameDocument,
    /// It is one of those two, and the events will tell which.
    ThroughHistory,
    /// The history has no entry in that direction.
    EndOfHistory,
    Failed(LoadFailure),
}
