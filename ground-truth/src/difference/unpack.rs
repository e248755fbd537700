//! Gets at what a compressed file holds.

use std::io::{self, Cursor, Read};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use regex::bytes::Regex;

use super::files::MAX_TEXT;

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
const ZLIB: [&[u8]; 3] = [b"\x78\x01", b"\x78\x9c", b"\x78\xda"];
/// The most bytes that may stand on either side of a file's base64, as those of a comment do.
const MAX_WRAPPING: usize = 32;

static WRAPPED_BASE64: LazyLock<Regex> = LazyLock::new(|| {
    let wrapping = format!("(?s-u:.){{0,{MAX_WRAPPING}}}");
    Regex::new(&format!(r"\A{wrapping}?([[:alnum:]+/]{{32,}}=*){wrapping}\z")).expect("a fixed pattern")
});

/// Whether a file that begins like this is compressed.
pub(super) fn is_packed(head: &[u8]) -> bool {
    [GZIP, ZIP].iter().chain(&ZLIB).any(|start| head.starts_with(start))
}

/// The content of a file in gzip, zlib or zip, or of one that is the base64 of compressed data.
pub(super) fn unpacked(bytes: &[u8]) -> Option<Vec<u8>> {
    if is_packed(bytes) {
        return of_packed(bytes).ok();
    }
    let inner = BASE64_STANDARD.decode(&WRAPPED_BASE64.captures(bytes)?[1]).ok()?;
    let content = if is_packed(&inner) { of_packed(&inner) } else { all_of(DeflateDecoder::new(&inner[..])) };
    // Bare deflate has no checksum, and may read the start of anything.
    content.ok().filter(|content| content.len() * 2 > inner.len())
}

fn of_packed(bytes: &[u8]) -> io::Result<Vec<u8>> {
    if bytes.starts_with(GZIP) {
        all_of(MultiGzDecoder::new(bytes))
    } else if bytes.starts_with(ZIP) {
        of_zip(bytes)
    } else {
        let mut decoder = ZlibDecoder::new(bytes);
        let content = all_of(&mut decoder)?;
        // What follows the stream would be compared by nothing.
        if decoder.total_in() == bytes.len() as u64 { Ok(content) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

/// Each of its files, behind a line with its name.
fn of_zip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut content = Vec::new();
    for at in 0..archive.len() {
        let file = archive.by_index(at)?;
        content.extend([b"\n", file.name_raw(), b"\n"].concat());
        append(file, &mut content)?;
    }
    Ok(content)
}

fn all_of(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    append(reader, &mut content)?;
    Ok(content)
}

fn append(reader: impl Read, content: &mut Vec<u8>) -> io::Result<()> {
    reader.take((MAX_TEXT + 1).saturating_sub(content.len() as u64)).read_to_end(content)?;
    if content.len() as u64 > MAX_TEXT { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}
