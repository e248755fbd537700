//! What the engine asks of a computer: a [`Page`] to observe and act on, and a [`Machine`] under it.

mod act;
mod capabilities;
pub(crate) mod change;
mod element;
mod fields;
mod handler;
mod http;
pub(crate) mod layout;
pub(crate) mod limits;
mod machine;
mod page;
mod reasons;
pub mod recording;
mod requests;
mod roles;
mod said;
mod settings;
mod survey;
mod texts;
pub mod trace;
mod view;
mod widget;

pub use crate::carried::Carried;
pub use act::{Act, Button, Grip, Place, Position};
pub use capabilities::{
    Dialogs, Direction, Drifting, Evidence, Hidden, Hints, Inspecting, Lending, OpenTab, Picking, Scroll, Sessions,
    TabChange, Tabs, Tracing, Wire,
};
pub use element::{Choice, Element, Handle, Kind};
pub use fields::fields_in;
pub use handler::{
    Handling, RequestFilter, RequestHandler, Response, SocketEvent, SocketId, SocketMessage, StubAnswer, Stubs,
};
pub use http::{Reply, Request, is_header};
pub use layout::Layout;
pub use machine::{App, Listing, Machine, Output, Unfinished};
pub use page::Page;
pub use reasons::{Acted, Busy, Obstacle};
pub use requests::{PageRequest, RequestStatus, is_loopback, without_query};
pub(crate) use roles::MESSAGE_ROLES;
pub use roles::{CONTROL_ROLES, RECORD_ROLES};
pub use said::{Said, SaidKind};
pub use settings::{Answer, BrowserSettings, DEFAULT_VIEWPORT, Device, DialogAnswers, Geolocation, Session, Viewport};
pub use survey::{Run, Search, Structure, Survey, Surveyed, Traits};
pub use texts::{Glimpse, Occurrence, Texts};
pub use view::{Activity, Download, Effects, Filter, Look, Query, View};
pub use widget::{Part, Popup, Shown, Widget, WidgetQuestion};

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One worker's page and machine.
pub struct Computer {
    /// Stands first, so that it is closed before the machine that it may run on.
    pub page: Box<dyn Page>,
    /// Files, commands and the app.
    pub machine: Box<dyn Machine>,
}

/// Something wrong with the computer itself. It makes a case an error, never a failure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    /// The request could not be met, but the computer can be used further.
    #[error("{0}")]
    Failed(String),
    /// The browser or the connection is gone: the computer must be opened anew.
    #[error("{0}")]
    Lost(String),
    /// The run was cancelled.
    #[error("interrupted")]
    Interrupted,
}

/// A flag that ends a run. Every wait of a computer looks at it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// The flag itself, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    /// Ends the run.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether the run was ended.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// [`Trouble::Interrupted`] once the run was ended.
    pub fn check(&self) -> Result<(), Trouble> {
        if self.is_cancelled() { Err(Trouble::Interrupted) } else { Ok(()) }
    }
}
