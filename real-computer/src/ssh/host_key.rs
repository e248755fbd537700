//! Checking a machine's key against `known_hosts`.
//!
//! The files are read here because libssh2 knows neither `@revoked` nor patterns, and lets an entry without a port
//! overrule one with it.

use std::io::Write;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hmac::{Hmac, Mac};
use ssh_key::{HashAlg, PublicKey};
use ssh2::{MethodType, Session};
use teachreplay_engine::source::io_reason;
use wildmatch::WildMatch;

use super::Destination;
use super::route::Connection;

const ALGORITHMS: [&str; 6] = [
    "ssh-ed25519",
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "rsa-sha2-512",
    "rsa-sha2-256",
];

/// The key that a machine presented.
#[derive(Clone, Debug)]
pub struct HostKey {
    /// As in `SHA256:…`, the way `ssh-keygen -l` prints it.
    pub fingerprint: String,
    kind: String,
    base64: String,
}

struct Entry {
    revoked: bool,
    /// Whether it lists the machine without its port. Such a key may be another server's, and so rules none out.
    lacks_port: bool,
    kind: String,
    base64: String,
    file: PathBuf,
    line: usize,
}

/// A machine's name in `known_hosts`.
fn listed_name(destination: &Destination) -> String {
    if let Some(alias) = &destination.options.host_key_alias {
        return alias.to_lowercase();
    }
    let host = destination.host.to_lowercase();
    if destination.port == 22 { host } else { format!("[{host}]:{}", destination.port) }
}

fn names(patterns: &str, name: &str) -> bool {
    if let Some((salt, hash)) = patterns.strip_prefix("|1|").and_then(|rest| rest.split_once('|')) {
        let mac = STANDARD.decode(salt).ok().and_then(|salt| Hmac::<sha1::Sha1>::new_from_slice(&salt).ok());
        return mac.is_some_and(|mac| STANDARD.encode(mac.chain_update(name).finalize().into_bytes()) == hash);
    }
    let fits = |pattern: &str| WildMatch::new(&pattern.to_lowercase()).matches(name);
    patterns.split(',').any(fits) && !patterns.split(',').filter_map(|pattern| pattern.strip_prefix('!')).any(fits)
}

/// As OpenSSH does, it goes by the machine's bare name where no key is listed for its port.
fn entries(destination: &Destination) -> Vec<Entry> {
    let mut found = entries_named(&listed_name(destination), destination);
    let is_listed = found.iter().any(|entry| !entry.revoked);
    if !is_listed && destination.port != 22 && destination.options.host_key_alias.is_none() {
        let bare = entries_named(&destination.host.to_lowercase(), destination);
        found.extend(bare.into_iter().map(|entry| Entry { lacks_port: true, ..entry }));
    }
    found
}

fn entries_named(name: &str, destination: &Destination) -> Vec<Entry> {
    let mut found = Vec::new();
    for file in &destination.known_hosts {
        let bytes = std::fs::read(file).unwrap_or_default();
        for (at, line) in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines().enumerate() {
            let mut fields = line.split_whitespace().peekable();
            let revoked = fields.next_if_eq(&"@revoked").is_some();
            if let (Some(patterns), Some(kind), Some(base64)) = (fields.next(), fields.next(), fields.next())
                && !patterns.starts_with(['#', '@'])
                && names(patterns, name)
            {
                found.push(Entry {
                    revoked,
                    lacks_port: false,
                    kind: kind.into(),
                    base64: base64.into(),
                    file: file.clone(),
                    line: at + 1,
                });
            }
        }
    }
    found
}

/// Connects, asking first for the kinds of key that are known of the machine.
fn greet(destination: &Destination, known: &[Entry]) -> Result<(Session, TcpStream, HostKey), String> {
    let connection =
        Connection::open(destination).map_err(|error| format!("cannot reach {destination}: {}", io_reason(&error)))?;
    let mut algorithms = ALGORITHMS;
    let kind_of = |algorithm: &'static str| if algorithm.starts_with("rsa") { "ssh-rsa" } else { algorithm };
    algorithms.sort_by_key(|algorithm| !known.iter().any(|entry| entry.kind == kind_of(algorithm)));
    let own = connection.socket.try_clone().map_err(|error| error.to_string())?;
    let shake = || {
        let mut session = Session::new()?;
        session.set_tcp_stream(own);
        session.set_timeout(destination.options.connect_timeout.as_millis().try_into().unwrap_or(u32::MAX));
        session.method_pref(MethodType::HostKey, &algorithms.join(","))?;
        session.handshake().map(|()| session)
    };
    let session = shake().map_err(|error: ssh2::Error| match connection.complaint() {
        Some(printed) => format!("cannot reach {destination} through its proxy: {printed}"),
        None => format!("{destination} does not speak SSH: {}", error.message()),
    })?;
    let (blob, _) = session.host_key().ok_or("it presented no host key")?;
    let public = PublicKey::from_bytes(blob)
        .map_err(|error| format!("the host key of {destination} cannot be read: {error}"))?;
    let key = HostKey {
        fingerprint: public.fingerprint(HashAlg::Sha256).to_string(),
        kind: public.algorithm().to_string(),
        base64: STANDARD.encode(blob),
    };
    Ok((session, connection.socket, key))
}

/// Whether the file of `RevokedHostKeys` has a key. It is a list of keys, or a revocation list, which `ssh-keygen` reads.
fn is_revoked_in(file: &Path, key: &HostKey) -> std::io::Result<bool> {
    let bytes = std::fs::read(file)?;
    if !bytes.starts_with(b"SSHKRL") {
        return Ok(String::from_utf8_lossy(&bytes).split_whitespace().any(|word| word == key.base64));
    }
    let mut query = Command::new("ssh-keygen");
    query.args(["-Q", "-f"]).arg(file).arg("/dev/stdin");
    let mut query = query.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    query.stdin.take().map(|mut input| writeln!(input, "{} {}", key.kind, key.base64)).transpose()?;
    Ok(!query.wait()?.success())
}

/// Whether the key is known; an error if it is revoked, or another than the known one.
fn is_known(destination: &Destination, known: &[Entry], key: &HostKey) -> Result<bool, String> {
    let HostKey { fingerprint, kind, .. } = key;
    if let Some(file) = &destination.options.revoked_keys {
        let unreadable =
            |error| format!("cannot read the revoked host keys in {}: {}", file.display(), io_reason(&error));
        if is_revoked_in(file, key).map_err(unreadable)? {
            return Err(format!("the host key of {destination} ({fingerprint}) is revoked in {}", file.display()));
        }
    }
    let same = |entry: &&Entry| entry.base64 == key.base64;
    if let Some(Entry { file, line, .. }) = known.iter().filter(same).find(|entry| entry.revoked) {
        return Err(format!("the host key of {destination} ({fingerprint}) is revoked at {}:{line}", file.display()));
    }
    match known.iter().find(same).or_else(|| known.iter().find(|entry| !entry.revoked && !entry.lacks_port)) {
        Some(entry) if same(&entry) => Ok(true),
        Some(Entry { file, line, .. }) => Err(format!(
            "the host key of {destination} has changed: it is now {kind} {fingerprint}, unlike the one at {0}:{line}\n\
             someone may be in between; if the machine was set up anew, remove the old key with: ssh-keygen -f {0} -R '{1}'",
            file.display(),
            listed_name(destination),
        )),
        None => Ok(false),
    }
}

/// A session with a machine whose key is known.
pub(super) fn verified(destination: &Destination) -> Result<(Session, TcpStream), String> {
    let known = entries(destination);
    let (session, socket, key) = greet(destination, &known)?;
    if is_known(destination, &known, &key)? {
        return Ok((session, socket));
    }
    if destination.options.accepts_new_key {
        // Another worker may have been first.
        if !is_known(destination, &entries(destination), &key)? {
            remember(destination, &key)?;
        }
        return Ok((session, socket));
    }
    let HostKey { fingerprint, kind, .. } = key;
    Err(format!(
        "the host key of {destination} is unknown: {kind} {fingerprint}\n\
         if that is the machine's key, accept it by running again with --accept-host-key {fingerprint}"
    ))
}

/// Adds the machine's key to `known_hosts` if it is unknown and has one of `fingerprints`. A changed key never is.
pub fn trust(destination: &Destination, fingerprints: &[String]) -> Result<Option<HostKey>, String> {
    let known = entries(destination);
    let (_, _, key) = greet(destination, &known)?;
    if is_known(destination, &known, &key)? || !fingerprints.contains(&key.fingerprint) {
        return Ok(None);
    }
    remember(destination, &key)?;
    Ok(Some(key))
}

fn remember(destination: &Destination, key: &HostKey) -> Result<(), String> {
    let file = destination.known_hosts.first().ok_or("there is no known_hosts file to add the key to")?;
    let append = || {
        file.parent().map(std::fs::create_dir_all).transpose()?;
        let open_line = std::fs::read(file).is_ok_and(|old| old.last().is_some_and(|last| *last != b'\n'));
        let line =
            format!("{}{} {} {}\n", if open_line { "\n" } else { "" }, listed_name(destination), key.kind, key.base64);
        std::fs::OpenOptions::new().append(true).create(true).open(file)?.write_all(line.as_bytes())
    };
    append().map_err(|error| format!("cannot write {}: {}", file.display(), io_reason(&error)))
}
