//! Texts that are read in place of files, so that a change can be tried before it is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Diagnostic, Source};

/// Texts that stand in for files. A [`Source`] that was read through them reads the files that it names through them too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Drafts(Arc<BTreeMap<PathBuf, String>>);

/// One name for a file, by whichever path it was reached.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Drafts {
    /// These drafts, with `text` for the file at `path`.
    #[must_use]
    pub fn with(&self, path: &Path, text: String) -> Self {
        let mut texts = BTreeMap::clone(&self.0);
        texts.insert(identity(path), text);
        Self(Arc::new(texts))
    }

    /// The draft of a file, if it has one.
    pub fn get(&self, path: &Path) -> Option<&str> {
        if self.0.is_empty() {
            return None;
        }
        self.0.get(&identity(path)).map(String::as_str)
    }

    /// Like [`Source::read`], but a file's draft is taken for its text.
    pub fn read(&self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let source = match self.get(path) {
            Some(text) => Source::new(path, text),
            None => Source::read(path)?,
        };
        let mut source = Arc::into_inner(source).expect("it has just been made");
        source.drafts = self.clone();
        Ok(Arc::new(source))
    }
}
