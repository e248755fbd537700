//! Machines reached by SSH: where one is, who it is, who we are, and the connection.

mod auth;
mod config;
mod destination;
mod host_key;
mod link;
mod pump;
mod route;

pub use destination::Destination;
pub use host_key::{HostKey, trust};
pub(crate) use link::Link;
