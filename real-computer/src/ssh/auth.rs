//! Logging in, by the agent or by a key file.

use std::io::{BufRead, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use ssh2::Session;
use teachreplay_engine::source::io_reason;

use super::Destination;

const PASSPHRASE: &str = "TEACHREPLAY_SSH_PASSPHRASE";

/// What was typed for each key, so that workers ask once between them.
static TYPED: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

pub(super) fn log_in(session: &Session, destination: &Destination) -> Result<(), String> {
    let user = &destination.user;
    let mut refusals = Vec::new();
    let keys: Vec<&PathBuf> = match &destination.identity {
        Some(key) => vec![key],
        None => {
            match by_agent(session, user) {
                Ok(()) => return Ok(()),
                Err(why) => refusals.push(format!("the agent: {why}")),
            }
            destination.fallback_keys.iter().filter(|key| key.exists()).collect()
        }
    };
    for key in keys {
        match by_key(session, user, key) {
            Ok(()) => return Ok(()),
            Err(why) => refusals.push(format!("{}: {why}", key.display())),
        }
    }
    Err(format!("cannot log in to {destination}\n{}", refusals.join("\n")))
}

fn by_agent(session: &Session, user: &str) -> Result<(), &'static str> {
    let mut agent = session.agent().map_err(|_| "not running")?;
    let keys = agent.connect().and_then(|()| agent.list_identities()).and_then(|()| agent.identities());
    match keys.map_err(|_| "not running")? {
        keys if keys.is_empty() => Err("it holds no key"),
        keys if keys.iter().any(|key| agent.userauth(user, key).is_ok()) => Ok(()),
        _ => Err("the machine accepts none of its keys"),
    }
}

fn by_key(session: &Session, user: &str, key: &Path) -> Result<(), String> {
    let locked = is_locked(&std::fs::read_to_string(key).map_err(|error| io_reason(&error))?);
    let given = std::env::var(PASSPHRASE).ok();
    // A key that is locked may well be in the agent.
    if locked && given.is_none() && by_agent(session, user).is_ok() {
        return Ok(());
    }
    let needed = || format!("it needs a passphrase: set {PASSPHRASE}, or add the key to the agent");
    let passphrase = locked.then(|| given.or_else(|| ask(key)).ok_or_else(needed)).transpose()?;
    session.userauth_pubkey_file(user, None, key, passphrase.as_deref()).map_err(|error| {
        const REFUSED: [i32; 2] = [-18, -19];
        match error.code() {
            ssh2::ErrorCode::Session(code) if REFUSED.contains(&code) => "the machine does not accept it".into(),
            _ if locked => "the passphrase is wrong".into(),
            _ => format!("it is not a private key that can be used ({})", error.message()),
        }
    })
}

fn is_locked(key: &str) -> bool {
    // OpenSSH's own format names its cipher right at the start; `none` is the cipher of a key with no passphrase.
    let start = key.lines().nth(1).and_then(|line| line.get(..32));
    let start =
        start.and_then(|start| base64::engine::general_purpose::STANDARD.decode(start).ok()).unwrap_or_default();
    key.contains("ENCRYPTED") || (start.starts_with(b"openssh-key-v1") && !start[19..].starts_with(b"none"))
}

fn ask(key: &Path) -> Option<String> {
    let mut typed = TYPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, passphrase)) = typed.iter().find(|(known, _)| known == key) {
        return Some(passphrase.clone());
    }
    let open =
        std::io::stdin().is_terminal().then(|| std::fs::OpenOptions::new().read(true).write(true).open("/dev/tty"));
    let mut terminal = open?.ok()?;
    let echoing = tcgetattr(&terminal).ok()?;
    let mut silent = echoing.clone();
    silent.local_modes.remove(LocalModes::ECHO);
    tcsetattr(&terminal, OptionalActions::Flush, &silent).ok()?;
    let mut line = String::new();
    let read = write!(terminal, "Passphrase for {}: ", key.display())
        .and_then(|()| BufReader::new(&terminal).read_line(&mut line));
    tcsetattr(&terminal, OptionalActions::Flush, &echoing).ok()?;
    read.and_then(|_| writeln!(terminal)).ok()?;
    typed.push((key.into(), line.trim_end_matches(['\r', '\n']).into()));
    typed.last().map(|(_, passphrase)| passphrase.clone())
}
