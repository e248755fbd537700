//! Keeps the content of a file, and finds how two readings of it differ.

use std::io::{self, Read};

use twox_hash::XxHash3_128;

use super::spool::{Spool, Stretch};
use super::{Content, TextDifference, records, unpack};
use crate::text::decoded;

/// A larger file is compared by its hash alone, and so is a text that would unpack to more.
pub(super) const MAX_TEXT: u64 = 128 << 20;
/// The same for one that is no text, such as a picture.
const MAX_BINARY: u64 = 1 << 20;
/// The same for JSON, which takes many times its size in memory.
const MAX_JSON: usize = 32 << 20;
const PIECE: u64 = 256 << 10;

/// A file at one moment.
pub(super) struct Bytes {
    pub hash: u128,
    pub is_empty: bool,
    /// Where its content is, unless that was too large.
    kept: Option<Stretch>,
}

/// The first piece of a file.
pub(super) fn head_of(file: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(PIECE).read_to_end(&mut head)?;
    Ok(head)
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) && encoding_rs::Encoding::for_bom(bytes).is_none()
}

impl Bytes {
    /// Reads the `rest` of a file that begins with `head`.
    pub fn read(head: Vec<u8>, rest: &mut dyn Read, spool: &mut Spool) -> io::Result<Self> {
        let limit = if is_binary(&head) && !unpack::is_packed(&head) { MAX_BINARY } else { MAX_TEXT };
        let start = spool.end();
        let mut hasher = XxHash3_128::new();
        let mut size = 0;
        let mut piece = head;
        while !piece.is_empty() {
            hasher.write(&piece);
            size += piece.len() as u64;
            if size <= limit {
                spool.append(&piece)?;
            }
            piece.clear();
            rest.take(PIECE).read_to_end(&mut piece)?;
        }
        Ok(Self { hash: hasher.finish_128(), is_empty: size == 0, kept: (size <= limit).then(|| start..spool.end()) })
    }
}

/// What a file holds once it is unpacked, which is nothing if it is not there. `None` if it was not kept.
fn content_of(file: Option<&Bytes>, spool: &mut Spool) -> io::Result<Option<Vec<u8>>> {
    let Some(file) = file else { return Ok(Some(Vec::new())) };
    let Some(kept) = &file.kept else { return Ok(None) };
    let mut bytes = Vec::new();
    spool.reader(kept)?.read_to_end(&mut bytes)?;
    Ok(Some(unpack::unpacked(&bytes).unwrap_or(bytes)))
}

/// With `\n` at the end of each line. A byte that is not UTF-8 stands for its letter in Latin-1, so that none is lost.
fn text_of(bytes: Vec<u8>) -> io::Result<String> {
    let mut in_utf8 = Vec::with_capacity(bytes.len());
    decoded(io::Cursor::new(bytes), None).read_to_end(&mut in_utf8)?;
    let text = String::from_utf8(in_utf8).unwrap_or_else(|error| {
        let mut text = String::new();
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|byte| char::from(*byte)));
        }
        text
    });
    Ok(if text.contains("\r\n") { text.replace("\r\n", "\n") } else { text })
}

/// Compares two readings of the file at `path`, each with its spool. They are known not to be the same bytes.
pub(super) fn difference(
    path: &str,
    (before, spool_before): (Option<&Bytes>, &mut Spool),
    (after, spool_after): (Option<&Bytes>, &mut Spool),
) -> io::Result<Content> {
    let Some((before, after)) = content_of(before, spool_before)?.zip(content_of(after, spool_after)?) else {
        return Ok(Content::Unreadable);
    };
    let is_large_json = |bytes: &[u8]| {
        bytes.len() > MAX_JSON && matches!(bytes.trim_ascii_start(), [b'[' | b'{', ..]) && path.ends_with(".json")
    };
    let differs_as_binary = before != after && (is_binary(&before) || is_binary(&after));
    if is_large_json(&before) || is_large_json(&after) {
        return Ok(Content::Unreadable);
    }
    let (before, after) = (text_of(before)?, text_of(after)?);
    let (format, records) = records::differing(path, &before, &after);
    if records.is_empty() && differs_as_binary {
        return Ok(Content::Unreadable);
    }
    Ok(Content::Text(TextDifference { before, after, format, records }))
}
