//! The machine: a POSIX shell that stays open, and all that is built on it.

mod app;
mod copy;
mod http;
mod machine;
mod station;

pub(crate) use http::{basic_login, get, request};
pub(crate) use machine::ShellMachine;
pub(crate) use station::{Home, Station};
