//! Reading the files that people write and keep, with errors that name the place, the cause and the fix.

mod conceal;
pub mod days;
mod declare;
mod diagnostic;
mod drafts;
mod env;
mod json;
pub mod lists;
mod node;
pub mod template;

pub use declare::{
    Declared, Described, Entries, Entry, Key, OneOrMany, Scalar, Shape, StringTemplate, Unread, Value, Written,
};
pub use diagnostic::{Diagnostic, Place, Span, nearest};
pub use drafts::{Drafts, identity};
pub use env::TemplateOrEnv;
pub use json::JsonFile;
pub use node::{Node, Table};

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;

use conceal::SecretValues;

/// The format version of every file that this release reads and writes.
pub const FORMAT_VERSION: u64 = 1;
/// The largest suite, skill or mock file, in bytes.
pub const MAX_FILE: u64 = 16 << 20;

/// The text of one file, kept so that later failures can point into it.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
    /// Looked for when the first error is made.
    secret_values: OnceLock<SecretValues>,
    drafts: Drafts,
}

impl Source {
    /// Wraps text that stands, or would stand, at `path`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Arc::new(Self {
            path: path.into(),
            text,
            line_starts,
            secret_values: OnceLock::new(),
            drafts: Drafts::default(),
        })
    }

    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Arc<Self>, Diagnostic> {
        let bytes = read_limited(path, MAX_FILE)?;
        let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
        let source = Self::new(path, &text);
        if is_malformed && encoding == UTF_8 {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(Span::new(source, at..at).error("this file is not UTF-8").help("save it as UTF-8"));
        }
        Ok(source)
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, without a byte order mark and with LF line ends.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the files that it names are read through.
    pub fn drafts(&self) -> &Drafts {
        &self.drafts
    }

    fn secret_values(&self) -> &SecretValues {
        self.secret_values.get_or_init(|| SecretValues::of(&self.text))
    }
}

/// Reads a whole file, refusing one of more than `limit` bytes before reading it.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let fail = |why: String| Diagnostic::new(format!("cannot read {}: {why}", path.display()));
    let metadata = std::fs::metadata(path).map_err(|error| fail(io_reason(&error)))?;
    if !metadata.is_file() {
        return Err(fail("it is not a regular file".into()));
    }
    if metadata.len() > limit {
        return Err(fail(format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|error| fail(io_reason(&error)))?;
    Ok(bytes)
}

/// Writes a file so that a reader, or a crash, meets either the old one or the whole new one.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> std::io::Result<()> {
    let existing = std::fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // A device or a pipe cannot be replaced.
        return write(&mut std::fs::OpenOptions::new().append(true).open(path)?);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().prefix(".teachreplay-").make_in(folder, |at| std::fs::File::create_new(at))?;
    let mut buffered = std::io::BufWriter::new(draft.as_file());
    write(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

/// An I/O error in words, without its number.
pub fn io_reason(error: &std::io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_lowercase()
}
