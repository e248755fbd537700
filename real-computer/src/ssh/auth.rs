//! Logging in, by the agent or by a key file.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parking_lot::Mutex;
use ssh_key::PrivateKey;
use ssh2::Session;
use teachreplay_engine::source::io_reason;

use super::Destination;

const PASSPHRASE: &str = "TEACHREPLAY_SSH_PASSPHRASE";

/// What was typed for each key, so that workers ask once between them.
static TYPED: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

pub(super) fn log_in(session: &Session, destination: &Destination) -> Result<(), String> {
    let options = &destination.options;
    let mut refusals = Vec::new();
    let keys = match &destination.identity {
        Some(key) => std::slice::from_ref(key),
        None => {
            match by_agent(session, destination, options.identities_only.then_some(&options.keys[..])) {
                Ok(()) => return Ok(()),
                Err(why) => refusals.push(format!("the agent: {why}")),
            }
            &options.keys
        }
    };
    for key in keys.iter().filter(|key| destination.identity.is_some() || key.exists()) {
        match by_key(session, destination, key) {
            Ok(()) => return Ok(()),
            Err(why) => refusals.push(format!("{}: {why}", key.display())),
        }
    }
    Err(format!("cannot log in to {destination}\n{}", refusals.join("\n")))
}

/// A file beside a key, as `id_rsa.pub` is beside `id_rsa`.
fn beside(key: &Path, ending: &str) -> PathBuf {
    let mut path = key.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// The public halves and certificates of some keys, in base64, as far as their files tell.
fn public_keys(keys: &[PathBuf]) -> Vec<String> {
    let mut all = Vec::new();
    for path in keys.iter().flat_map(|key| [key.clone(), beside(key, ".pub"), beside(key, "-cert.pub")]) {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        match read_private(&text) {
            Some(private) => all.extend(private.public_key().to_bytes().map(|bytes| STANDARD.encode(bytes))),
            None => all.extend(text.split_whitespace().nth(1).map(Into::into)),
        }
    }
    all
}

/// Offers the agent's keys, or of those `only` some.
fn by_agent(session: &Session, destination: &Destination, only: Option<&[PathBuf]>) -> Result<(), &'static str> {
    let socket = destination.options.agent.as_ref().ok_or("not running")?;
    let mut agent = session.agent().map_err(|_| "not running")?;
    let mut list = || {
        agent.set_identity_path(socket)?;
        agent.connect()?;
        agent.list_identities()?;
        agent.identities()
    };
    let mut keys = list().map_err(|_| "not running")?;
    if let Some(wanted) = only.map(public_keys) {
        keys.retain(|key| wanted.contains(&STANDARD.encode(key.blob())));
    }
    // A machine ends the login after a few wrong keys, so those that are named come first.
    let named = public_keys(destination.identity.as_ref().map_or(&destination.options.keys, std::slice::from_ref));
    keys.sort_by_key(|key| !named.contains(&STANDARD.encode(key.blob())));
    if keys.is_empty() {
        return Err(if only.is_some() { "it holds none of the keys that are named" } else { "it holds no key" });
    }
    let is_accepted = keys.iter().any(|key| agent.userauth(&destination.user, key).is_ok());
    if is_accepted { Ok(()) } else { Err("the machine accepts none of its keys") }
}

fn by_key(session: &Session, destination: &Destination, key: &Path) -> Result<(), String> {
    let user = &destination.user;
    let locked = is_locked(&std::fs::read_to_string(key).map_err(|error| io_reason(&error))?);
    let given = std::env::var(PASSPHRASE).ok();
    // A key that is locked may well be in the agent.
    if locked && given.is_none() && destination.identity.is_some() && by_agent(session, destination, None).is_ok() {
        return Ok(());
    }
    let needed = || format!("it needs a passphrase: set {PASSPHRASE}, or add the key to the agent");
    let passphrase = locked.then(|| given.or_else(|| ask(key)).ok_or_else(needed)).transpose()?;
    let own_certificate = beside(key, "-cert.pub");
    for certificate in destination.options.certificates.iter().chain([&own_certificate]).filter(|file| file.exists()) {
        if session.userauth_pubkey_file(user, Some(certificate), key, passphrase.as_deref()).is_ok() {
            return Ok(());
        }
    }
    session.userauth_pubkey_file(user, None, key, passphrase.as_deref()).map_err(|error| {
        const REFUSED: [i32; 2] = [-18, -19];
        match error.code() {
            ssh2::ErrorCode::Session(code) if REFUSED.contains(&code) => "the machine does not accept it".into(),
            _ if locked => "the passphrase is wrong".into(),
            _ => format!("it is not a private key that can be used ({})", error.message()),
        }
    })
}

/// A key in OpenSSH's own format.
fn read_private(key: &str) -> Option<PrivateKey> {
    // `PrivateKey::from_openssh` takes only lines of the very length that ssh-keygen writes.
    let body: String = key.lines().filter(|line| !line.starts_with("-----")).collect();
    PrivateKey::from_bytes(&STANDARD.decode(body).ok()?).ok()
}

/// Whether the text of a private key, in PEM or in OpenSSH's own format, needs a passphrase.
fn is_locked(key: &str) -> bool {
    key.contains("ENCRYPTED") || read_private(key).is_some_and(|key| key.is_encrypted())
}

fn ask(key: &Path) -> Option<String> {
    let mut typed = TYPED.lock();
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
