//! Puts a case's stubs on the wire, and counts what they answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Replay, StubUse};
use crate::Trouble;
use crate::computer::{PageRequest, RequestFilter, Response, StubAnswer, Stubs};
use crate::secrets::mask_credentials;

/// The stubs of one replay, with its values in place.
pub(super) struct StubsInForce(Vec<StubInForce>);

struct StubInForce {
    /// As in `GET /rates/*`.
    words: String,
    fits: RequestFilter,
    response: Option<Response>,
    delay: Duration,
    asked: AtomicUsize,
    writes: AtomicUsize,
}

impl Stubs for StubsInForce {
    fn answer(&self, request: &PageRequest) -> Option<StubAnswer> {
        if let Some(announced) = request.announced().filter(|it| self.0.iter().any(|stub| (stub.fits)(it))) {
            let response = Response::allowing(&announced.method, request);
            return Some(StubAnswer { response: Some(response), delay: Duration::ZERO });
        }
        let stub = self.0.iter().find(|stub| (stub.fits)(request))?;
        stub.asked.fetch_add(1, Ordering::Relaxed);
        stub.writes.fetch_add(request.may_write().into(), Ordering::Relaxed);
        let response = stub.response.clone().map(|response| response.readable_by(request));
        Some(StubAnswer { response, delay: stub.delay })
    }
}

impl Replay<'_, '_> {
    /// They stay in force until the page is reset, so that a late request is answered too.
    pub(super) fn begin_stubs(&mut self) -> Result<(), Trouble> {
        if self.plan.stubs.is_empty() || !self.plan.uses_page {
            return Ok(());
        }
        // A computer with no wire, such as the mock, sends no requests.
        let Some(wire) = self.computer.page.wire() else { return Ok(()) };
        let mut stubs = Vec::new();
        for stub in self.plan.stubs {
            stubs.push(StubInForce {
                words: mask_credentials(&stub.request.in_words(&self.values)),
                fits: Arc::new(stub.request.matcher(&self.values, self.plan.app_url)),
                response: stub.response(&self.values).map_err(Trouble::Failed)?,
                delay: stub.delay,
                asked: AtomicUsize::new(0),
                writes: AtomicUsize::new(0),
            });
        }
        let stubs = Arc::new(StubsInForce(stubs));
        wire.stub_with(stubs.clone());
        self.stubs = Some(stubs);
        Ok(())
    }

    /// What each stub has answered so far.
    pub(super) fn stub_uses(&self) -> Vec<StubUse> {
        let use_of = |stub: &StubInForce| StubUse {
            request: stub.words.clone(),
            count: stub.asked.load(Ordering::Relaxed),
            writes: stub.writes.load(Ordering::Relaxed),
        };
        self.stubs.iter().flat_map(|stubs| &stubs.0).map(use_of).collect()
    }
}
