//! Tests of the `teachreplay` binary, as its users run it.

mod conformance;
mod daily;
mod databases;
mod docs;
mod drift;
mod evolve;
mod faults;
mod files;
mod import;
mod last_resorts;
mod loading;
mod mock;
mod near_misses;
mod quiet;
mod released;
mod remote;
mod reports;
mod requests;
mod running;
mod secrets;
mod sessions;
mod simulation;
mod support;
mod tables;
mod teach;
mod truth;
