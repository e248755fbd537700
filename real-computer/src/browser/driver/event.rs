//! What a driver reports.

use teachreplay_engine::computer::{PageRequest, SocketMessage};

use super::{DownloadId, ElementRef, FrameId, NavigationId, PauseId, RequestId, WorkerId};

pub enum Event {
    TabOpened {
        tab: FrameId,
    },
    TabClosed {
        tab: FrameId,
    },
    TabCrashed,
    /// A page is about to open a tab at this address.
    PopupAnnounced {
        url: String,
    },

    FrameAttached {
        frame: FrameId,
        parent: Option<FrameId>,
    },
    FrameRemoved {
        frame: FrameId,
    },
    /// A frame's page wants to go to an address, by a script or else by a link or a form. It may yet come to nothing.
    NavigationRequested {
        frame: FrameId,
        url: String,
        by_script: bool,
    },
    /// A frame has begun to go to an address, whoever asked for it.
    NavigationStarted {
        frame: FrameId,
        url: String,
        kind: NavigationKind,
    },
    /// A frame's address changed, and its document stayed.
    NavigatedWithinDocument {
        frame: FrameId,
        url: String,
    },
    /// A frame has a new document.
    Committed(Commit),
    /// A frame had this document when the driver first saw it. It may have been reported as committed too.
    DocumentFound(Commit),
    /// The document of a tab is read, and its deferred scripts have run.
    Parsed {
        tab: FrameId,
    },
    /// Anything else after which a page may look different, such as the end of its loading.
    OtherProgress,

    /// A new document has an agent that can be called.
    AgentStarted {
        frame: FrameId,
    },
    AgentEnded {
        frame: FrameId,
    },
    AgentMessage {
        frame: Option<FrameId>,
        json: String,
    },
    /// An error on the console, or an uncaught exception.
    ConsoleError {
        /// For an exception of a page's, the frame that it was thrown in, or else the nearest one around that is known.
        thrown_in: Option<FrameId>,
        text: String,
    },

    /// A request began, or was redirected.
    RequestStarted(NewRequest),
    /// The body of a request that began with [`NewRequest::body`] unknown. `None` if the browser has not kept it.
    RequestBody {
        request: RequestId,
        body: Option<String>,
    },
    /// It comes only with [`super::Setup::keeps_traffic`], and for the requests of workers too.
    Traffic(RequestId, TrafficEvent),
    ResponseReceived {
        request: RequestId,
        status: u16,
    },
    RequestFinished {
        request: RequestId,
    },
    /// `canceled` if the browser or the page gave it up.
    RequestFailed {
        request: RequestId,
        failure: LoadFailure,
        canceled: bool,
    },
    RequestPaused {
        pause: PauseId,
        id: RequestId,
        request: PageRequest,
    },
    ResponsePaused {
        pause: PauseId,
        request: RequestId,
    },
    /// A server asks for a password. If it asks again for the same request, `pause` is the same.
    LoginRequired {
        pause: PauseId,
        /// The address that asks, after any redirect.
        url: String,
    },

    WorkerStarted(WorkerId),
    WorkerRequested {
        resource: Resource,
        url: String,
    },
    /// An event of a worker's request, which belongs to no frame.
    OfWorker(Box<Event>),
    WorkerEnded(WorkerId),

    DialogOpened {
        frame: FrameId,
        dialog: Dialog,
    },
    DialogClosed {
        accepted: bool,
        text: String,
    },
    /// `None` for a chooser that no file input has opened, which cannot be given files.
    FileChooserOpened(Option<FileChooser>),
    /// The page has started a native drag.
    DragStarted,

    /// A page offers a file. This is reported even where the driver has no say over downloads.
    DownloadOffered {
        frame: FrameId,
        name: String,
    },
    DownloadStarted {
        download: DownloadId,
        frame: FrameId,
    },
    DownloadFinished {
        download: DownloadId,
        path: String,
    },
    DownloadFailed {
        download: DownloadId,
    },
}

/// How a frame comes to go to an address.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum NavigationKind {
    #[default]
    Address,
    Reload,
    /// Back or forward.
    History,
}

/// A frame's new document.
pub struct Commit {
    pub frame: FrameId,
    pub navigation: NavigationId,
    pub url: String,
    pub origin: String,
    /// The address that did not load, if this is the browser's error page.
    pub unreachable_url: Option<String>,
}

pub struct NewRequest {
    pub id: RequestId,
    pub frame: FrameId,
    pub navigation: NavigationId,
    pub resource: Resource,
    pub method: String,
    pub url: String,
    /// The status of the answer that sent it on to this address, if one did.
    pub redirected_with: Option<u16>,
    /// What it sends, as far as that is text. `None` if [`Event::RequestBody`] will tell.
    pub body: Option<String>,
}

/// What is needed to answer a request or a socket once more.
pub enum TrafficEvent {
    /// It began, or was redirected.
    Began(PageRequest),
    /// The status and the headers of an answer, or of a redirect.
    Head {
        status: u16,
        headers: Vec<(String, String)>,
    },
    /// The `Set-Cookie` headers of the answer with this status, which [`Self::Head`] lacks. It may come before that.
    Cookies {
        status: u16,
        values: Vec<String>,
    },
    /// A part of an answer has come.
    Data,
    /// All of the answer has come, and [`Self::Body`] will follow.
    Finished,
    /// `None` if the browser no longer has it.
    Body(Option<Body>),
    Failed,
    SocketOpened {
        url: String,
    },
    SocketMessage {
        is_sent: bool,
        content: SocketMessage,
    },
}

/// The body of an answer.
pub enum Body {
    /// The browser has decoded it, from whatever encoding it had.
    Text(String),
    Bytes(Vec<u8>),
}

/// What a request is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Document,
    Script,
    Stylesheet,
    Image,
    Font,
    Fetch,
    XmlHttpRequest,
    Beacon,
    Other,
}

pub struct FileChooser {
    pub frame: FrameId,
    /// The file input that takes the files.
    pub input: ElementRef,
    pub multiple: bool,
}

pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt holds as it opens.
    pub default_text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

impl DialogKind {
    /// By the name of the function or event that opens it.
    pub fn named(name: &str) -> Self {
        match name {
            "confirm" => Self::Confirm,
            "prompt" => Self::Prompt,
            "beforeunload" => Self::BeforeUnload,
            _ => Self::Alert,
        }
    }
}

/// Why no page was loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadFailure {
    /// The time ran out.
    #[error("it was still loading after {0:?}")]
    StillLoading(std::time::Duration),
    /// The browser stayed where it was: the answer was a download, or the page asked not to be left.
    #[error("net::ERR_ABORTED")]
    Aborted,
    /// The tab's history has no such page.
    #[error("{}", teachreplay_engine::computer::Direction::NO_SUCH_PAGE)]
    EndOfHistory,
    /// The browser gave this reason.
    #[error("{0}")]
    Failed(String),
}
