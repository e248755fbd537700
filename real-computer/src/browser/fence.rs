//! Holds requests back: those that a guess may not make, and in a fenced browser those that would reach another app.

use teachreplay_engine::computer::{PageRequest, RequestFilter};

use super::agent::calls;
use super::running::Browser;
use super::state::MAX_NOTES;

impl Browser {
    /// Whether any request may have to be held back.
    pub(super) fn judges_requests(&self) -> bool {
        self.settings.is_fenced || self.state.held_back.is_some()
    }

    pub(super) fn hold_back(&mut self, filter: Option<RequestFilter>) {
        let was_judging = self.judges_requests();
        self.state.held_back = filter;
        if was_judging != self.judges_requests() {
            self.driver.intercept(self.interception());
        }
    }

    pub(super) fn is_to_be_held(&self, request: &PageRequest) -> bool {
        self.crosses_fence(request) || self.state.held_back.as_ref().is_some_and(|picks| picks(request))
    }

    /// Another app's page is held back too: a link in it may write, and so may its sockets.
    fn crosses_fence(&self, request: &PageRequest) -> bool {
        let is_own = self.settings.app_url.as_deref().is_some_and(|app_url| request.goes_to(app_url));
        let is_file = request.url.starts_with("file:");
        self.settings.is_fenced && !is_own && !is_file && (request.may_write() || request.is_for_page)
    }

    pub(super) fn note_held(&mut self, mut request: PageRequest) {
        request.held_back = true;
        let is_outside = self.crosses_fence(&request);
        let case = &mut self.state.case;
        let as_begun =
            |noted: &PageRequest| !noted.held_back && noted.method == request.method && noted.url == request.url;
        if let Some(at) = case.requests.iter().rposition(as_begun) {
            case.requests.remove(at);
        }
        let list = if is_outside { &mut case.held_outside } else { &mut case.requests };
        if list.len() < 2 * MAX_NOTES {
            list.push(request);
        }
    }

    /// Ahead of an action: tells each frame which sockets may carry nothing. The browser cannot pause a message.
    pub(super) fn hold_socket_messages(&mut self) {
        if !self.judges_requests() && !self.has_held_sockets {
            return;
        }
        self.has_held_sockets = self.judges_requests();
        let to_app = PageRequest::message(self.settings.app_url.as_deref().unwrap_or_default());
        let own = self.state.held_back.as_ref().is_some_and(|picks| picks(&to_app));
        let others = own || self.settings.is_fenced;
        for frame in self.state.page_frames() {
            self.send_to_agent(&frame, calls::HoldMessages { own, others });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_its_host_and_port() {
        for (address, is_same) in [
            ("http://127.0.0.1:8000/a", true),
            ("ws://localhost:8000/live", true),
            ("http://shop.localhost:8000/", true),
            ("http://127.0.0.1:8001/", false),
            ("http://example.com:8000/", false),
        ] {
            assert_eq!(PageRequest::new("POST", address).goes_to("http://127.0.0.1:8000"), is_same, "{address}");
        }
    }
}
