//! The events of tabs, frames and their scripts, as [`Event`]s.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{AGENT_WORLD, Bidi, Order, frame_id, text};
use crate::browser::driver::{
    Commit, Dialog, DialogKind, DownloadId, ElementRef, Event, FileChooser, FrameId, NavigationId,
};
use crate::browser::transport::parse;

const BLANK: &str = "about:blank";

#[derive(Default)]
pub(super) struct Frame {
    /// Its user context.
    pub context: String,
    pub is_tab: bool,
    /// The realm of its agent.
    pub agent: Option<String>,
    /// The navigation that brought its document. It is empty for the blank one that a frame begins with.
    pub committed: String,
    pub coming: Option<Coming>,
    /// The latest navigation that turned out to be a download.
    pub downloaded: String,
}

/// A navigation that has begun.
pub(super) struct Coming {
    pub navigation: String,
    pub url: String,
    /// Whether the server has answered with a page.
    pub is_answered: bool,
}

/// A message of `page/bidi/main.js`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Notice {
    Started { url: String, is_error_page: bool },
    Navigating { url: String, by_script: bool },
    FromAgent(String),
}

impl Bidi {
    pub(super) fn on_page_event(&mut self, method: &str, params: &Value) {
        let frame = frame_id(params.get("context").unwrap_or(&params["source"]["context"]));
        let event = match method {
            "browsingContext.contextCreated" => return self.on_frame_created(frame, params),
            "browsingContext.contextDestroyed" => return self.on_frame_destroyed(&frame),
            // The tab that it began in may be closed by now.
            "browsingContext.downloadEnd" => return self.events.push(read_end_of_download(params)),
            "script.realmDestroyed" => return self.on_realm_destroyed(text(&params["realm"])),
            "script.message" => {
                let sender = self.frame_with_agent(text(&params["source"]["realm"]));
                return self.on_notice(&sender.unwrap_or(frame), params);
            }
            "log.entryAdded" if params["level"] == "error" => {
                let thrown_in = (params["type"] == "javascript").then(|| frame.clone());
                Some(Event::ConsoleError { text: text(&params["text"]).into(), thrown_in })
            }
            "input.fileDialogOpened" => Some(Event::FileChooserOpened(read_chooser(&frame, params))),
            _ => method.strip_prefix("browsingContext.").and_then(|name| self.on_browsing(name, &frame, params)),
        };
        if let Some(event) = event {
            self.report(&frame, event);
        }
    }

    fn on_browsing(&mut self, name: &str, id: &FrameId, params: &Value) -> Option<Event> {
        let known = self.frames.get_mut(id)?;
        let frame = id.clone();
        let url = text(&params["url"]).to_owned();
        let navigation = text(&params["navigation"]).to_owned();
        let is_coming = known.coming.as_ref().is_some_and(|coming| coming.navigation == navigation);
        Some(match name {
            "navigationStarted" => {
                known.coming = Some(Coming { navigation, url: url.clone(), is_answered: false });
                Event::NavigationRequested { frame, url, by_script: true }
            }
            "navigationCommitted" if is_coming => {
                self.commit(id, url, false);
                return None;
            }
            "fragmentNavigated" | "historyUpdated" => Event::NavigatedWithinDocument { frame, url },
            "domContentLoaded" if known.is_tab => Event::Parsed { tab: frame },
            "userPromptOpened" => Event::DialogOpened { frame, dialog: read_dialog(params) },
            "downloadWillBegin" => {
                known.coming.take_if(|_| is_coming);
                known.downloaded = navigation;
                Event::DownloadStarted { download: download_id(params), frame }
            }
            _ => Event::OtherProgress,
        })
    }

    fn on_frame_created(&mut self, id: FrameId, params: &Value) {
        let context = text(&params["userContext"]).to_owned();
        if self.context.as_ref() != Some(&context) && !self.aside.contains_key(&context) {
            return;
        }
        let parent = params["parent"].as_str().map(|parent| FrameId(parent.into()));
        self.frames.insert(id.clone(), Frame { context, is_tab: parent.is_none(), ..Frame::default() });
        if let Some(parent) = parent {
            self.commit_first_document(&parent);
            return self.report(&id, Event::FrameAttached { frame: id.clone(), parent: Some(parent) });
        }
        self.report(&id, Event::TabOpened { tab: id.clone() });
        if self.tabs_ordered > 0 && params["originalOpener"].is_null() {
            self.tabs_ordered -= 1;
        } else {
            // A popup's address is told only once it begins to load.
            self.report(&id, Event::NavigationRequested { frame: id.clone(), url: BLANK.into(), by_script: true });
        }
        self.find_agent(&id);
    }

    fn on_frame_destroyed(&mut self, id: &FrameId) {
        let is_tab = self.frames.get(id).is_some_and(|frame| frame.is_tab);
        self.report(
            id,
            if is_tab { Event::TabClosed { tab: id.clone() } } else { Event::FrameRemoved { frame: id.clone() } },
        );
        self.frames.remove(id);
    }

    fn frame_with_agent(&self, realm: &str) -> Option<FrameId> {
        let (id, _) = self.frames.iter().find(|(_, frame)| frame.agent.as_deref() == Some(realm))?;
        Some(id.clone())
    }

    fn on_realm_destroyed(&mut self, realm: &str) {
        let Some(id) = self.frame_with_agent(realm) else { return };
        self.frames.entry(id.clone()).and_modify(|frame| frame.agent = None);
        self.report(&id, Event::AgentEnded { frame: id.clone() });
    }

    /// The first agent of a tab may start before the tab has an id, so its messages name no frame. This asks for it.
    fn find_agent(&mut self, id: &FrameId) {
        let target = json!({ "context": id, "sandbox": AGENT_WORLD });
        let params = json!({ "target": target, "expression": "'teachreplay' in globalThis", "awaitPromise": false });
        let id = id.clone();
        self.send_then(Order::AtOnce, "script.evaluate", params, move |bidi, reply| {
            let Some(frame) = bidi.frames.get_mut(&id).filter(|frame| frame.agent.is_none()) else { return };
            if let Some(reply) = reply.ok().filter(|reply| reply["result"]["value"] == true) {
                frame.agent = Some(text(&reply["realm"]).into());
                bidi.report(&id, Event::AgentStarted { frame: id.clone() });
            }
        });
    }

    fn on_notice(&mut self, id: &FrameId, params: &Value) {
        let Some(known) = self.frames.get_mut(id) else { return };
        let Some(notice) = parse(text(&params["data"]["value"]).as_bytes()) else { return };
        let frame = id.clone();
        match notice {
            Notice::Started { url, is_error_page } => {
                known.agent = Some(text(&params["source"]["realm"]).into());
                // A page that moves to another process passes through a blank document.
                let has_come = known.coming.as_ref().is_some_and(|coming| url != BLANK || coming.url == BLANK);
                if has_come {
                    self.report(id, Event::AgentEnded { frame: id.clone() });
                    self.commit(id, url, is_error_page);
                }
                self.report(id, Event::AgentStarted { frame });
            }
            Notice::Navigating { url, by_script } => {
                self.report(id, Event::NavigationRequested { frame, url, by_script })
            }
            Notice::FromAgent(json) => self.report(id, Event::AgentMessage { frame: Some(frame), json }),
        }
    }

    /// Reports the document that was coming. The browser's own event for that may follow the document's first requests
    /// and frames, so whatever shows first that it is there calls this.
    fn commit(&mut self, id: &FrameId, url: String, is_error_page: bool) {
        let Some(frame) = self.frames.get_mut(id) else { return };
        let Some(coming) = frame.coming.take() else { return };
        frame.committed.clone_from(&coming.navigation);
        let origin =
            url::Url::parse(&url).ok().filter(|_| !is_error_page).map(|url| url.origin().ascii_serialization());
        let commit = Commit {
            frame: id.clone(),
            navigation: NavigationId(coming.navigation),
            origin: origin.unwrap_or_default(),
            unreachable_url: is_error_page.then(|| url.clone()),
            url,
        };
        let has_agent = frame.agent.is_some();
        self.report(id, Event::Committed(commit));
        if !has_agent {
            self.find_agent(id);
        }
    }

    /// A frame's first document keeps the window of the blank one, and so starts no new agent that would announce it.
    pub(super) fn commit_first_document(&mut self, id: &FrameId) {
        let first = self.frames.get(id).filter(|frame| frame.committed.is_empty());
        if let Some(coming) = first.and_then(|frame| frame.coming.as_ref()).filter(|coming| coming.is_answered) {
            self.commit(id, coming.url.clone(), false);
        }
    }
}

/// A download that is no navigation, as of a link with `download`, is known by its address alone.
fn download_id(params: &Value) -> DownloadId {
    DownloadId(params["navigation"].as_str().unwrap_or(text(&params["url"])).into())
}

fn read_end_of_download(params: &Value) -> Event {
    let download = download_id(params);
    match params["filepath"].as_str() {
        Some(path) => Event::DownloadFinished { download, path: path.into() },
        None => Event::DownloadFailed { download },
    }
}

fn read_chooser(frame: &FrameId, params: &Value) -> Option<FileChooser> {
    let input = ElementRef::Node(params["element"]["sharedId"].as_str()?.into());
    Some(FileChooser { frame: frame.clone(), input, multiple: params["multiple"] == true })
}

fn read_dialog(params: &Value) -> Dialog {
    let kind = DialogKind::named(text(&params["type"]));
    Dialog { kind, message: text(&params["message"]).into(), default_text: text(&params["defaultValue"]).into() }
}
