use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Diagnostic, read_limited};

/// A JSON file, as it was read.
pub struct JsonFile<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
}

impl<'a> JsonFile<'a> {
    /// Reads a file of at most `limit` bytes.
    pub fn read(path: &'a Path, limit: u64) -> Result<Self, Diagnostic> {
        Ok(Self { path, bytes: read_limited(path, limit)? })
    }

    /// Its content. `kind` is what it should be, as in `a teachreplay JSON report`.
    pub fn parse<T: DeserializeOwned>(&self, kind: &str) -> Result<T, Diagnostic> {
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        serde_json::from_slice(bytes).map_err(|error| {
            // A file that is no JSON at all is told so, rather than which field came first.
            let error = serde_json::from_slice::<IgnoredAny>(bytes).err().unwrap_or(error);
            let fault = match error.classify() {
                serde_json::error::Category::Eof => "cut short".into(),
                serde_json::error::Category::Data => format!("not {kind}"),
                _ => "not JSON".into(),
            };
            Diagnostic::new(format!("{} is {fault}: {}", self.path.display(), without_values(&error)))
        })
    }

    /// Refuses a file that a later release has written. The latest version of its format is `known`.
    pub fn require_version_up_to(&self, known: u64) -> Result<(), Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        match self.parse("versioned") {
            Ok(Versioned { version }) if version > known => {
                let file = self.path.display();
                let message = format!("{file} has version {version}, but this release reads version {known}");
                Err(Diagnostic::new(message).help("upgrade teachreplay"))
            }
            _ => Ok(()),
        }
    }
}

/// The error without the string that it quotes, which may be a password that was recorded.
fn without_values(error: &serde_json::Error) -> String {
    let text = error.to_string();
    match (text.find('"'), text.rfind('"')) {
        (Some(first), Some(last)) if first < last => format!("{}{}", text[..first].trim_end(), &text[last + 1..]),
        _ => text,
    }
}
