//! Every public item of the release, used as it was declared. Nothing here runs: it only has to compile.
//!
//! A function is held to its signature, a struct whose fields are all public is built by a literal, an enum is matched
//! with no `_` arm, and a trait is implemented twice: with its required methods alone, and with all of them.
#![allow(dead_code, deprecated, unused_imports, clippy::all)]

mod engine;
mod evolve;
mod ground_truth;
mod mock_computer;
mod real_computer;
mod reports;
mod runner;

use std::panic::{RefUnwindSafe, UnwindSafe};

/// Compiles only if the value has the type `T`.
fn is<T>(_: T) {}

/// All the traits that the compiler implements by itself. A private field can take them away.
trait PlainData: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> PlainData for T {}

/// Compiles only if the type implements the traits.
macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {{
        fn check<T: $($traits)+>() {}
        check::<$type>();
    }};
}

use implements;
