//! One entry of `whenever`. `replay/whenever.rs` applies it.

use super::Target;
use crate::declare;

declare! {
    #[table(name = "Whenever", what = "an entry of `whenever`")]
    /// Dismisses what may turn up at any step.
    #[derive(Clone, Debug)]
    pub struct Whenever {
        /// What is clicked when it is there.
        pub click: Target,
    }
}
