//! Takes in the driver's events, and follows tabs, frames and downloads by them.

use std::time::Instant;

use teachreplay_engine::computer::{Download, PageRequest};

use super::agent::calls;
use super::agent::types::Message;
use super::driver::{BrowsingData, Commit, DownloadId, Event, FrameId};
use super::running::Browser;
use super::state::{Document, Frame, MAX_NOTES, State, StepDownload};
use super::wire::Paused;

/// The schemes of addresses that a tab loads itself, rather than hand them to another program.
const PAGE_SCHEMES: [&str; 5] = ["http:", "https:", "file:", "about:", "blob:"];
const MAX_CONSOLE_MESSAGE: usize = 8000;

impl Browser {
    pub(super) fn on_event(&mut self, event: Event) {
        for number in self.wire.log.on_event(&event) {
            self.recorder.on_request(self.wire.log.entry(number));
        }
        self.recorder.on_event(&event, &self.state, self.recording_time());
        let state = &mut self.state;
        if let Some(tracing) = &mut self.trace {
            tracing.on_event(&event);
        }
        state.may_have_changed |= may_change_page(&event);
        match event {
            Event::TabOpened { tab } => state.on_tab_opened(tab),
            Event::TabClosed { tab } => state.on_tab_closed(&tab),
            Event::TabCrashed => state.case.crashed = true,
            Event::PopupAnnounced { url } => {
                state.action.popup_announced = Some(Instant::now());
                state.action.popup_loads = url.starts_with("http");
            }

            Event::FrameAttached { frame, parent } => {
                let frame = state.frames.entry(frame).or_default();
                frame.parent = parent.or(frame.parent.take());
            }
            Event::FrameRemoved { frame } => state.remove_frame(&frame),
            Event::NavigationRequested { frame, url, by_script } => {
                state.on_navigation_requested(&frame, &url, by_script);
            }
            Event::NavigatedWithinDocument { frame, url } => {
                state.on_navigated_within_document(&frame, url);
                if let Some(began) = state.action.began.filter(|_| state.action.navigated) {
                    self.wire.forget_server_errors_before(began);
                }
            }
            Event::Committed(commit) => self.on_committed(commit),
            Event::DocumentFound(commit) => {
                let is_news = state.frames.get(&commit.frame).is_none_or(|frame| frame.url.is_empty());
                if is_news && commit.url.starts_with("http") {
                    self.on_committed(commit);
                }
            }
            Event::Parsed { tab } => {
                if let Some(main) = state.frames.get_mut(&tab) {
                    main.parsed = true;
                }
            }

            Event::AgentStarted { frame } => {
                state.documents += 1;
                state.frames.entry(frame).or_default().document = Some(Document(state.documents));
            }
            Event::AgentEnded { frame } => {
                if let Some(frame) = state.frames.get_mut(&frame) {
                    frame.document = None;
                }
            }
            Event::AgentMessage { frame, json } => {
                if let Ok(message) = serde_json::from_str(&json) {
                    self.on_agent_message(frame, message);
                }
            }
            Event::ConsoleError { text, thrown_in } => {
                if let Some(frame) = thrown_in {
                    state.on_page_error(&frame, &text, self.settings.app_url.as_deref());
                }
                state.on_console_error(text);
            }

            Event::RequestStarted(request) => self.on_request_started(request),
            Event::ResponseReceived { request, status } => self.on_response(&request, status),
            Event::RequestFinished { request } => self.end_request(&request),
            Event::RequestFailed { request, failure, canceled } => self.on_request_failed(&request, failure, canceled),
            Event::RequestPaused { pause, id, request } => self.on_request_paused(Paused { pause, id, request }),
            Event::RequestBody { request, body } => {
                if let Some((tape, body)) = self.wire.tape.as_mut().zip(body) {
                    tape.on_request_body(&request, &body);
                }
            }
            Event::Traffic(request, event) => {
                if let Some(tape) = &mut self.wire.tape {
                    tape.on_event(request, event);
                }
            }
            Event::ResponsePaused { pause, request } => self.on_response_paused(&pause, &request),
            Event::LoginRequired { pause, url } => {
                let how = self.wire.answer_challenge(&pause, &url, &self.settings);
                self.driver.resume(&pause, how);
            }

            Event::WorkerStarted(worker) => {
                state.workers.insert(worker);
            }
            Event::WorkerRequested { resource, url } => state.on_worker_requested(resource, &url),
            Event::WorkerEnded(worker) => {
                state.workers.remove(&worker);
            }

            Event::DialogOpened { frame, dialog } => self.on_dialog_opened(&frame, &dialog),
            Event::DialogClosed { .. } => self.guest.dialog = None,
            Event::FileChooserOpened(chooser) => {
                state.action.requested = true;
                state.action.chooser = chooser;
            }
            Event::DragStarted => state.action.native_drag = true,

            Event::DownloadStarted { download, frame } => self.on_download_started(download, &frame),
            Event::DownloadFinished { download, path } => state.on_download_ended(&download, Download::Finished(path)),
            Event::DownloadFailed { download } => state.on_download_ended(&download, Download::Failed),

            // These matter to the recorder alone.
            Event::NavigationStarted { .. } | Event::DownloadOffered { .. } => {}
            Event::OfWorker(_) | Event::OtherProgress => {}
        }
    }

    fn on_agent_message(&mut self, frame: Option<FrameId>, message: Message) {
        let state = &mut self.state;
        match message {
            Message::Landed => state.action.landed = true,
            Message::FilledAtOnce => state.action.filled_at_once = true,
            Message::Clicked => state.action.clicks = state.action.clicks.saturating_add(1),
            Message::Changed => state.may_have_changed = true,
            Message::Copied => {
                self.clipboard.note_copied();
                self.recorder.on_copied();
            }
            Message::CopiedText(text) => self.clipboard.note_text(text),
            Message::OnSocket { url, text, held_back, is_routine } => {
                let message = PageRequest { held_back, is_routine, ..PageRequest::message(&url).with_body(text) };
                let number = self.wire.log.add(message, None);
                self.recorder.on_request(self.wire.log.entry(number));
            }
            Message::Routine(url) => self.wire.log.note_routine(url),
            Message::LongPoll(url) => state.case.next_long_poll = Some((url, Instant::now())),
            Message::StandIn { socket, event } => {
                if let Some(frame) = frame {
                    self.on_stand_in(frame, socket, event);
                }
            }
            Message::DecoyTouched => state.case.decoy_touched = true,
            Message::GuestActed => state.action.began = Some(Instant::now()),
            Message::OutlivesPage => state.case.needs_new_context = true,
            Message::StartedWorker => {
                state.case.has_used_workers = true;
                state.case.needs_new_context |= !self.driver.abilities().follows_workers;
            }
            Message::LeftText(text) => self.state.case.left_text = Some(text),
            Message::Picked(seen) => self.state.case.picked.extend(frame.map(|frame| (frame, *seen))),
            Message::Snapshots(history) => {
                if let Some(tracing) = &mut self.trace {
                    tracing.on_snapshots(history);
                }
            }
            Message::Recorded(recorded) => {
                if let Some(frame) = frame {
                    self.on_recorded(&frame, *recorded);
                }
            }
        }
    }

    fn on_committed(&mut self, commit: Commit) {
        self.abandon_requests_before(&commit);
        let state = &mut self.state;
        for child in state.children(&commit.frame) {
            state.remove_frame(&child);
        }
        let old = state.frames.remove(&commit.frame).unwrap_or_default();
        let is_current = state.is_current_tab(&commit.frame);
        if is_current {
            self.wire.forget_server_errors_before(Instant::now());
        }
        state.action.navigated |= is_current || state.action.is_in(&commit.frame);
        if is_current && let Some(url) = commit.unreachable_url {
            let why = match &old.loaded {
                Some(Ok(status)) => format!("status {status}"),
                Some(Err(failure)) => failure.to_string(),
                None => String::new(),
            };
            state.step.load_error = Some(format!("{url}: {why}"));
        }
        let new = Frame {
            url: commit.url,
            parent: old.parent,
            document: old.document,
            loaded: old.loaded,
            named_in: old.named_in,
            ..Frame::default()
        };
        state.frames.insert(commit.frame.clone(), new);
        if commit.origin.starts_with("http") || commit.origin.starts_with("file") {
            state.case.origins.insert(commit.origin);
        }
        state.wiped_origin = None;
        if state.shows_last_case {
            state.shows_last_case = false;
            self.driver.clear(&commit.frame, BrowsingData::History);
        }
        self.send_to_agent(&commit.frame, calls::RenewDocument {});
    }

    fn on_download_started(&mut self, id: DownloadId, frame_id: &FrameId) {
        let state = &mut self.state;
        let Some(frame) = state.frames.get_mut(frame_id) else { return };
        state.step.download = Some(StepDownload { id, progress: Download::Started });
        // What looked like the start of a navigation or a popup was this download.
        frame.announced = None;
        frame.fetching = None;
        state.action.popup_announced = None;
        let has_no_page = frame.url.is_empty() || frame.url == "about:blank";
        if frame.blank || (has_no_page && state.step.popups.contains(frame_id)) {
            frame.blank = true;
            self.driver.close_tab(frame_id);
        }
    }
}

impl State {
    fn on_tab_opened(&mut self, tab: FrameId) {
        let was_announced = self.action.popup_announced.take().is_some();
        self.frames.entry(tab.clone()).or_default().blank = was_announced && self.action.popup_loads;
        self.case.needs_new_context |= !self.tabs.is_empty();
        if self.case.has_acted {
            self.action.navigated = true;
            self.step.popups.push(tab.clone());
            self.tabs.push(tab);
        } else {
            // A tab that the page opens before any step has acted stays behind.
            self.tabs.insert(0, tab);
        }
    }

    fn on_tab_closed(&mut self, tab: &FrameId) {
        self.tabs.retain(|open| open != tab);
        self.remove_frame(tab);
        self.action.navigated = true;
    }

    /// Whether what happens in a frame is likely to be the latest action's doing.
    fn is_near_action(&self, frame: &FrameId) -> bool {
        self.action.is_in(frame) || self.is_current_tab(frame)
    }

    fn on_navigation_requested(&mut self, id: &FrameId, url: &str, by_script: bool) {
        let is_near_action = self.is_near_action(id);
        let Some(frame) = self.frames.get_mut(id) else { return };
        let only_fragment = url.contains('#') && without_fragment(url) == without_fragment(&frame.url);
        let loads_page = !only_fragment && PAGE_SCHEMES.iter().any(|scheme| url.starts_with(scheme));
        frame.announced = loads_page.then(Instant::now);
        self.action.requested |= !only_fragment && (is_near_action || !by_script);
    }

    fn on_navigated_within_document(&mut self, id: &FrameId, url: String) {
        let is_near_action = self.is_near_action(id);
        let Some(frame) = self.frames.get_mut(id) else { return };
        // A link to `#` alone is how a page says that a script does the work.
        self.action.navigated |= is_near_action && url.trim_end_matches('#') != frame.url.trim_end_matches('#');
        frame.url = url;
        frame.announced = None;
        frame.moved_in_document = true;
    }

    /// Notes an uncaught exception by its first line, unless it is that of another site's page.
    fn on_page_error(&mut self, frame: &FrameId, text: &str, app_url: Option<&str>) {
        let url = self.frames.get(frame).map(|frame| frame.url.as_str()).filter(|url| url.starts_with("http"));
        let is_foreign = url.zip(app_url).is_some_and(|(url, app)| !PageRequest::new("GET", url).goes_to_site_of(app));
        let line = text.lines().next().unwrap_or_default();
        let error = if line.len() > MAX_CONSOLE_MESSAGE { "[a long message]" } else { line }.to_owned();
        let errors = &mut self.case.page_errors;
        if !is_foreign && errors.len() < MAX_NOTES && !errors.contains(&error) {
            errors.push(error);
        }
    }

    fn on_console_error(&mut self, text: String) {
        if self.case.console.len() < MAX_NOTES {
            self.case.console.push(if text.len() > MAX_CONSOLE_MESSAGE { "[a long message]".into() } else { text });
        }
    }

    fn on_download_ended(&mut self, id: &DownloadId, end: Download) {
        if let Some(download) = &mut self.step.download
            && download.id == *id
        {
            download.progress = end;
        }
    }
}

/// Whether a look may see something new after any event of this kind. For the others, their handlers say.
fn may_change_page(event: &Event) -> bool {
    !matches!(
        event,
        Event::AgentEnded { .. }
            | Event::AgentMessage { .. }
            | Event::ConsoleError { .. }
            | Event::RequestStarted(_)
            | Event::Traffic(..)
            | Event::ResponseReceived { .. }
            | Event::WorkerRequested { .. }
            | Event::RequestFinished { .. }
            | Event::RequestFailed { .. }
            | Event::RequestPaused { .. }
            | Event::ResponsePaused { .. }
            | Event::LoginRequired { .. }
    )
}

fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or_default()
}
