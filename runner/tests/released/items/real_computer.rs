//! The released items of `teachreplay_real_computer`.

use super::{PlainData, implements, is};
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use teachreplay_engine::{Cancel, Computer, Trouble};
use teachreplay_real_computer::ssh::{Destination, HostKey};
use teachreplay_real_computer::{Address, Options};

fn destination(value: Destination) {
    let _: &String = &value.host;
    let _: &u16 = &value.port;
    let _: &String = &value.user;
    let _: &Option<PathBuf> = &value.identity;
    let _: &Vec<PathBuf> = &value.known_hosts;
    let _: fn(&str) -> Result<Destination, String> = Destination::parse;
    let _: fn(&Path) -> PathBuf = Destination::expand;
    implements!(Destination: Clone + Debug + PartialEq + Eq + Display + PlainData);
}

fn host_key(value: HostKey) {
    let _: &String = &value.fingerprint;
    implements!(HostKey: Clone + Debug + PlainData);
}

fn address(value: Address) {
    match value {
        Address::Ssh(field) => is::<Destination>(field),
        Address::Cdp(field) => is::<String>(field),
        Address::Local => {}
    }
    implements!(Address: Clone + Debug + PartialEq + Eq + PlainData);
}

fn build_options(
    headed: bool,
    browser: Option<String>,
    eager: bool,
    attended: bool,
    browser_here: bool,
    cancel: Cancel,
) -> Options {
    Options { headed, browser, eager, attended, browser_here, cancel }
}

fn options() {
    implements!(Options: Clone + Debug + Default + PlainData);
}

fn constants_and_functions() {
    let _: fn(&Destination, &[String]) -> Result<Option<HostKey>, String> = teachreplay_real_computer::ssh::trust;
    let _: fn(&Address, &Options) -> Result<Computer, Trouble> = teachreplay_real_computer::open;
}
