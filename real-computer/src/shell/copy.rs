//! Copying `[app] copy` into the work folder. On another machine this needs nothing but its shell.

use std::io;
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::Trouble;
use teachreplay_engine::shell::quote;
use teachreplay_engine::source::io_reason;

use super::ShellMachine;
use crate::host::Shell;

/// Files up to this size travel inside the shell text; larger ones get a stream of their own.
const INLINE: u64 = 512 << 10;
const MAX_DEPTH: usize = 100;
const COPY_TIMEOUT: Duration = Duration::from_secs(120);

enum Entry {
    Folder,
    /// A link that stays inside what is copied.
    Link(PathBuf),
    File {
        size: u64,
        executable: bool,
    },
}

fn cannot_copy(path: &Path, error: &io::Error) -> Trouble {
    Trouble::Failed(format!("cannot copy {}: {}", path.display(), io_reason(error)))
}

/// Lists `from`, and all under it, with where each goes.
fn walk(from: &Path, to: PathBuf, depth: usize, entries: &mut Vec<(PathBuf, PathBuf, Entry)>) -> io::Result<()> {
    let link = std::fs::read_link(from).ok().filter(|link| {
        let ups = link.components().filter(|part| part.as_os_str() == "..").count();
        link.is_relative() && ups < depth
    });
    if let Some(link) = link {
        entries.push((from.into(), to, Entry::Link(link)));
        return Ok(());
    }
    let metadata = std::fs::metadata(from)?;
    if metadata.is_file() {
        let executable = metadata.permissions().mode() & 0o100 != 0;
        entries.push((from.into(), to, Entry::File { size: metadata.len(), executable }));
    } else if depth > MAX_DEPTH {
        return Err(io::Error::other(format!("its folders are nested deeper than {MAX_DEPTH}")));
    } else if metadata.is_dir() {
        entries.push((from.into(), to.clone(), Entry::Folder));
        for entry in std::fs::read_dir(from)? {
            let entry = entry?;
            walk(&entry.path(), to.join(entry.file_name()), depth + 1, entries)?;
        }
    }
    Ok(())
}

/// A format for `printf` that prints exactly `bytes`.
fn printable(bytes: &[u8]) -> String {
    let mut format = String::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' | b' '..=b'~' if !b"%\\'".contains(&byte) && (at > 0 || byte != b'-') => format.push(byte.into()),
            _ => format.push_str(&format!("\\{byte:03o}")),
        }
    }
    format
}

impl ShellMachine {
    pub(super) fn copy_in(&mut self, files: &[PathBuf]) -> Result<(), Trouble> {
        let mut entries = Vec::new();
        for path in files {
            let name = path.file_name().map(PathBuf::from).map_or_else(|| path.canonicalize(), Ok);
            let name = name.map(|name| PathBuf::from(name.file_name().unwrap_or_default()));
            name.and_then(|name| walk(path, Path::new(&self.work).join(name), 0, &mut entries))
                .map_err(|error| cannot_copy(path, &error))?;
        }
        if !self.station.host.is_local() {
            return self.send(&entries);
        }
        entries.iter().try_for_each(|(from, to, entry)| {
            let copied = match entry {
                Entry::Folder => std::fs::create_dir_all(to),
                Entry::Link(link) => std::os::unix::fs::symlink(link, to),
                // The app may write to its copy, even where the original is read-only.
                Entry::File { executable, .. } => std::fs::copy(from, to).and_then(|_| {
                    std::fs::set_permissions(to, PermissionsExt::from_mode(if *executable { 0o755 } else { 0o644 }))
                }),
            };
            copied.map_err(|error| cannot_copy(from, &error))
        })
    }

    fn send(&mut self, entries: &[(PathBuf, PathBuf, Entry)]) -> Result<(), Trouble> {
        const WHAT: &str = "copy files to the computer";
        let mut script = String::from(":");
        for (from, to, entry) in entries {
            let to = quote(&to.to_string_lossy());
            let command = match entry {
                Entry::Folder => format!("mkdir -p {to}"),
                Entry::Link(link) => format!("ln -s -- {} {to}", quote(&link.to_string_lossy())),
                Entry::File { size: ..INLINE, .. } => {
                    format!(
                        "printf '{}' >{to}",
                        printable(&std::fs::read(from).map_err(|error| cannot_copy(from, &error))?)
                    )
                }
                Entry::File { size, .. } => {
                    self.station.must(WHAT, &std::mem::replace(&mut script, ":".into()))?;
                    self.stream(from, &to)?;
                    format!("[ $(wc -c <{to}) -eq {size} ]")
                }
            };
            script.push_str(&format!(" &&\n{command}"));
            if matches!(entry, Entry::File { executable: true, .. }) {
                script.push_str(&format!(" && chmod +x {to}"));
            }
            if script.len() as u64 > INLINE {
                self.station.must(WHAT, &std::mem::replace(&mut script, ":".into()))?;
            }
        }
        self.station.must(WHAT, &script)
    }

    fn stream(&mut self, from: &Path, to: &str) -> Result<(), Trouble> {
        let (host, cancel) = (self.station.host.as_ref(), &self.station.cancel);
        let mut shell = Shell::start(host)?;
        let reply = format!("printf '\\n{} \\n'", shell.token);
        shell.send(host, format!("{reply}; cat >{to}; {reply}; exit\n"))?;
        // Bytes sent before the shell has read its line would be taken for commands.
        shell.reply(host, cancel, COPY_TIMEOUT, &mut io::sink())?;
        let sent = std::fs::File::open(from).and_then(|mut file| io::copy(&mut file, &mut shell.stream));
        sent.and_then(|_| shell.stream.shutdown(Shutdown::Write)).map_err(|error| cannot_copy(from, &error))?;
        shell.reply(host, cancel, COPY_TIMEOUT, &mut io::sink())?;
        Ok(())
    }
}
