//! A machine that is one temporary folder, and a demonstration that is watched on it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use teachreplay_engine::computer::{Listing, Output, Reply, Request};
use teachreplay_engine::shell::Command;
use teachreplay_engine::{Machine, Trouble};

pub struct Disk(tempfile::TempDir);

impl Disk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
    }

    pub fn sql(&self, script: &str) {
        rusqlite::Connection::open(self.path("app.db")).unwrap().execute_batch(script).unwrap();
    }
}

fn files_in(folder: &Path, prefix: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_in(&entry.path(), &format!("{name}/")))
        } else {
            files.push(name)
        }
    }
    files.sort();
    files
}

impl Machine for Disk {
    fn run(&mut self, _: &Command, _: Duration) -> Result<Output, Trouble> {
        unreachable!("no check here runs a command")
    }

    fn request(&mut self, _: &Request) -> Result<Result<Reply, String>, Trouble> {
        unreachable!("no check here sends a request")
    }

    fn open(&mut self, path: &str) -> Result<Option<Box<dyn Read>>, Trouble> {
        Ok(std::fs::File::open(self.path(path)).ok().map(|file| Box::new(file) as _))
    }

    fn list(&mut self, path: &str) -> Result<Listing, Trouble> {
        Ok(if self.path(path).is_dir() { Listing::Folder(files_in(&self.path(path), "")) } else { Listing::File })
    }

    fn local_path(&self, path: &str) -> Option<PathBuf> {
        Some(self.path(path))
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn pause(&mut self, _: Duration) -> Result<(), Trouble> {
        Ok(())
    }
}
