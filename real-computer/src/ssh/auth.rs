//! Logging in, by the agent or by a key file.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ssh_key::PrivateKey;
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

/// Whether the text of a private key, in PEM or in OpenSSH's own format, needs a passphrase.
fn is_locked(key: &str) -> bool {
    // `PrivateKey::from_openssh` takes only lines of the very length that ssh-keygen writes.
    let body: String = key.lines().filter(|line| !line.starts_with("-----")).collect();
    let openssh = STANDARD.decode(body).ok().and_then(|bytes| PrivateKey::from_bytes(&bytes).ok());
    key.contains("ENCRYPTED") || openssh.is_some_and(|key| key.is_encrypted())
}

fn ask(key: &Path) -> Option<String> {
    let mut typed = TYPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, passphrase)) = typed.iter().find(|(known, _)| known == key) {
        return Some(passphrase.clone());
    }
    if !std::io::stdin().is_terminal() {
        return None;
    }
    let passphrase = rpassword::prompt_password(format!("Passphrase for {}: ", key.display())).ok()?;
    typed.push((key.into(), passphrase.clone()));
    Some(passphrase)
}

#[cfg(test)]
mod tests {
    use super::is_locked;

    #[test]
    fn a_passphrase_is_noticed_in_every_kind_of_key() {
        let kinds = ["-t ed25519", "-t ecdsa -b 256", "-t ecdsa -b 521", "-t rsa -b 1024", "-t ecdsa -m PEM"];
        for kind in kinds {
            for passphrase in ["", "open sesame"] {
                let folder = tempfile::tempdir().unwrap();
                let file = folder.path().join("key");
                let mut keygen = std::process::Command::new("ssh-keygen");
                keygen.args(kind.split(' ')).args(["-q", "-a", "1", "-N", passphrase, "-f"]).arg(&file);
                assert!(keygen.status().unwrap().success());
                assert_eq!(is_locked(&std::fs::read_to_string(file).unwrap()), !passphrase.is_empty(), "{kind}");
            }
        }
    }
}
