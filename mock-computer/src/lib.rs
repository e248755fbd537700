//! A computer in memory: the pages, files and commands that a `*.mock.toml` declares, on a virtual clock.
//!
//! State really changes, so ground truth can really break. Nothing here touches the host, and this crate knows
//! nothing of the real computer.

mod declared;
mod drift;
mod input;
mod machine;
mod page;
mod recorder;
mod selectors;
mod sessions;
mod tabs;
mod world;

pub use declared::Mock;

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use teachreplay_engine::Computer;
use world::World;

/// The address of every mock's app.
pub const APP_URL: &str = "http://mock.invalid/";

impl Mock {
    /// A new computer in the state that the mock declares.
    pub fn computer(self: &Arc<Self>) -> Computer {
        let shared = Shared(Arc::new(Mutex::new(World::new(self.clone()))));
        Computer { page: Box::new(shared.clone()), machine: Box::new(shared) }
    }
}

/// The page and the machine are two faces of one world.
#[derive(Clone)]
struct Shared(Arc<Mutex<World>>);

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock()
    }
}
