//! A reply that has yet to come.

use std::sync::{Arc, OnceLock};

/// Why a call has no result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// Its tab, frame or document went away.
    #[error("its page is gone")]
    Gone,
    /// The browser cannot be made to do this, as in `press ContextMenu`.
    #[error("it cannot be made to {0}")]
    Unsupported(String),
    /// A script threw this.
    #[error("{0}")]
    Threw(String),
    /// The browser gave this reason.
    #[error("{0}")]
    Refused(String),
}

type Slot<T> = Arc<OnceLock<Result<T, Refusal>>>;

/// The caller's end. It is settled while the driver receives.
pub struct Pending<T>(Slot<T>);

/// The driver's end. Dropping it unsettled means [`Refusal::Gone`].
pub struct Promise<T>(Slot<T>);

impl<T> Pending<T> {
    pub fn new() -> (Self, Promise<T>) {
        let slot = Slot::default();
        (Self(slot.clone()), Promise(slot))
    }

    /// The reply to a call that had nowhere to go.
    pub fn gone() -> Self {
        Self(Slot::default())
    }

    /// The reply to a call that was not even sent.
    pub fn refused(refusal: Refusal) -> Self {
        Self(Arc::new(OnceLock::from(Err(refusal))))
    }

    pub fn is_settled(&self) -> bool {
        let promise_is_dropped = Arc::strong_count(&self.0) == 1;
        promise_is_dropped || self.0.get().is_some()
    }

    /// The result. A call that is not settled yet counts as gone.
    pub fn into_result(self) -> Result<T, Refusal> {
        Arc::into_inner(self.0).and_then(OnceLock::into_inner).unwrap_or(Err(Refusal::Gone))
    }
}

impl<T> Promise<T> {
    pub fn settle(self, result: Result<T, Refusal>) {
        self.0.get_or_init(|| result);
    }
}
