//! The folder that runs leave their output in.

mod inputs;

pub(crate) use inputs::{Inputs, resolve};

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use teachreplay_engine::Diagnostic;

pub(crate) const DEFAULT: &str = ".teachreplay";
pub(crate) const REPORT: &str = "report.json";
const LATEST: &str = "latest";
/// How many runs are kept.
const KEPT: usize = 10;
const LOCK: &str = ".running";
/// It is there from the beginning of a run until a run has ended.
const BEGUN: &str = ".begun";

/// One run's folder under `runs/`. It is made when it is first needed.
#[derive(Debug)]
pub(crate) struct RunFolder {
    out: PathBuf,
    name: String,
    /// Locked for as long as the run lives, so that no other run prunes it.
    lock: OnceLock<File>,
}

/// The link to the folder of the last run that ended.
pub(crate) fn latest_run(out: &Path) -> PathBuf {
    out.join("runs").join(LATEST)
}

/// The report of the last run. That of an earlier one does not stand in for a run that has not ended.
pub(crate) fn latest_report(out: &Path) -> Result<PathBuf, Diagnostic> {
    if out.join(BEGUN).exists() {
        let error = Diagnostic::new(format!(
            "the last run in {} has no report: it was killed, or is still going",
            out.display()
        ));
        return Err(error.help("run the suites again"));
    }
    Ok(latest_run(out).join(REPORT))
}

/// Notes that the latest report is no longer that of the last run.
pub(crate) fn begin_run(out: &Path) -> io::Result<()> {
    File::create(out.join(BEGUN)).map(drop)
}

/// Makes the output folder. The default one keeps itself out of version control.
pub(crate) fn create(out: &Path) -> io::Result<()> {
    require_own_latest(out)?;
    std::fs::create_dir_all(out)?;
    let ignore = out.join(".gitignore");
    if out.ends_with(DEFAULT) && ignore.symlink_metadata().is_err() { std::fs::write(ignore, "*\n") } else { Ok(()) }
}

/// Each run replaces `runs/latest`, so what is there has to be the link that an earlier run made.
fn require_own_latest(out: &Path) -> io::Result<()> {
    let latest = latest_run(out);
    // A folder is never replaced. It is what becomes of the link where `out` is archived and unpacked.
    let would_be_replaced = latest.symlink_metadata().is_ok_and(|found| !found.is_dir());
    let is_own = std::fs::read_link(&latest).is_ok_and(|target| is_run_name(&target.to_string_lossy()));
    if would_be_replaced && !is_own {
        return Err(io::Error::other("its runs/latest is not a link to a run, and would be replaced"));
    }
    Ok(())
}

/// A part of a case's id as the name of a folder. Where that changes it, a hash keeps it apart from others.
fn folder_name(part: &str) -> String {
    let safe: String = part.chars().take(60).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    let hash = part.bytes().fold(5381_u32, |hash, byte| hash.wrapping_mul(33) ^ u32::from(byte));
    if safe == part && !safe.is_empty() { safe } else { format!("{safe}-{:06x}", hash & 0xff_ffff) }
}

fn is_run_name(name: &str) -> bool {
    name.len() == "20260101T000000.000Z-0000".len() && name.as_bytes()[8] == b'T' && name.starts_with("20")
}

impl RunFolder {
    pub fn new(out: &Path) -> Self {
        let time = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(['-', ':'], "");
        Self { out: out.into(), name: format!("{time}-{:04x}", fastrand::u16(..)), lock: OnceLock::new() }
    }

    pub fn path(&self) -> io::Result<PathBuf> {
        let path = self.out.join("runs").join(&self.name);
        if self.lock.get().is_none() {
            create(&self.out)?;
            std::fs::create_dir_all(&path)?;
            let lock = File::create(path.join(LOCK))?;
            lock.lock_shared().ok();
            self.lock.set(lock).ok();
        }
        Ok(path)
    }

    /// The folder for the evidence of a case.
    pub fn of_case(&self, id: &str) -> io::Result<PathBuf> {
        let path = id.split("::").fold(self.path()?, |path, part| path.join(folder_name(part)));
        std::fs::create_dir_all(&path).map(|()| path)
    }

    /// Makes this the latest run, and removes old ones.
    pub fn conclude(&self) -> io::Result<()> {
        require_own_latest(&self.out)?;
        let runs = self.out.join("runs");
        let link = runs.join(format!(".{}", self.name));
        std::os::unix::fs::symlink(&self.name, &link)?;
        std::fs::rename(link, runs.join(LATEST))?;
        std::fs::remove_file(self.out.join(BEGUN)).ok();
        let mut all: Vec<_> = std::fs::read_dir(&runs)?.flatten().map(|entry| entry.file_name()).collect();
        all.retain(|name| is_run_name(&name.to_string_lossy()));
        all.sort();
        for old in all.iter().rev().skip(KEPT).map(|name| runs.join(name)) {
            if File::open(old.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                std::fs::remove_dir_all(old).ok();
            }
        }
        Ok(())
    }
}
