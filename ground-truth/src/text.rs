//! The text assertions, judged in one pass so that a file of any size takes little memory.

use std::io::{self, Read};

use memchr::memmem;
use sha2::{Digest, Sha256};
use teachreplay_engine::Values;
use teachreplay_engine::names::quoted;

use crate::check::Assertion;

/// The most that `matches` and `json` read: they need the whole text at once.
pub(crate) const MAX_WHOLE: usize = 64 << 20;
/// How much of a text a finding shows.
const SHOWN: usize = 4096;

pub(crate) type Fingerprint = [u8; 32];

/// What one pass over a text found.
pub(crate) struct Scan {
    head: Vec<u8>,
    length: u64,
    lines: usize,
    /// Of the bytes as they are, where an assertion needs it.
    pub fingerprint: Fingerprint,
    /// For each assertion, whether its text was met.
    met: Vec<bool>,
    /// Whether it was met in another encoding, which counts where the text is not UTF-8.
    met_otherwise: Vec<bool>,
    is_utf8: bool,
}

struct Hashing<'a, R>(R, Option<&'a mut Sha256>);

impl<R: Read> Read for Hashing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.iter_mut().for_each(|hasher| hasher.update(&buffer[..count]));
        Ok(count)
    }
}

/// Takes off a byte order mark, and turns UTF-16 into UTF-8. Other bytes pass as they are.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `text` as a file may have it that is not in UTF-8, and has no byte order mark to say so.
fn other_encodings(text: &str) -> [Vec<u8>; 3] {
    let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    [encoding_rs::WINDOWS_1252.encode(text).0.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
}

pub(crate) fn too_large() -> io::Error {
    io::Error::other(format!("`matches` and `json` read at most {} MiB", MAX_WHOLE >> 20))
}

impl Scan {
    pub fn new(reader: impl Read, assertions: &[Assertion], values: &Values) -> io::Result<Self> {
        let mut needles = Vec::new();
        let (mut keep, mut whole, mut hashes) = (SHOWN, false, false);
        for (at, assertion) in assertions.iter().enumerate() {
            match assertion {
                Assertion::Contains(text) => needles.push((at, text.render(values).into_bytes(), false)),
                Assertion::NotContains(text) => {
                    let text = text.render(values);
                    needles.extend(other_encodings(&text).map(|needle| (at, needle, true)));
                    needles.push((at, text.into_bytes(), false));
                }
                Assertion::Equals(text) => keep = keep.max(text.render(values).len() + 2),
                Assertion::Matches(_) => whole = true,
                Assertion::Sha256(_) | Assertion::Unchanged(_) => hashes = true,
                Assertion::Lines(_) => {}
            }
        }
        let overlap = needles.iter().map(|(_, needle, _)| needle.len()).max().unwrap_or(0);
        let unmet = vec![false; assertions.len()];
        let (head, fingerprint, met_otherwise) = (Vec::new(), [0; 32], unmet.clone());
        let mut scan = Self { head, length: 0, lines: 0, fingerprint, met: unmet, met_otherwise, is_utf8: true };
        let encoding_matters = needles.iter().any(|(.., otherwise)| *otherwise);
        let mut validator = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        let mut hasher = Sha256::new();
        let mut reader = decoded(Hashing(reader, hashes.then_some(&mut hasher)));
        let mut window = Vec::new();
        let mut last = b'\n';
        loop {
            let start = window.len();
            reader.by_ref().take(1 << 18).read_to_end(&mut window)?;
            let fresh = &window[start..];
            scan.length += fresh.len() as u64;
            scan.lines += memchr::memchr_iter(b'\n', fresh).count();
            let room = if whole { fresh.len() } else { keep.saturating_sub(scan.head.len()).min(fresh.len()) };
            scan.head.extend(&fresh[..room]);
            if scan.head.len() > MAX_WHOLE.max(keep) {
                return Err(too_large());
            }
            for (at, needle, otherwise) in &needles {
                let met = if *otherwise { &mut scan.met_otherwise[*at] } else { &mut scan.met[*at] };
                *met = *met || memmem::find(&window, needle).is_some();
            }
            if encoding_matters && scan.is_utf8 {
                let room = &mut vec![0; fresh.len() + 8];
                let (result, ..) = validator.decode_to_utf8_without_replacement(fresh, room, fresh.is_empty());
                scan.is_utf8 = result == encoding_rs::DecoderResult::InputEmpty && memchr::memchr(0, fresh).is_none();
            }
            let Some(&byte) = fresh.last() else { break };
            last = byte;
            window.drain(..window.len().saturating_sub(overlap));
        }
        drop(reader);
        scan.lines += usize::from(last != b'\n');
        scan.fingerprint = hasher.finalize().into();
        Ok(scan)
    }

    /// The text, or its start.
    pub fn shown(&self) -> String {
        let text = String::from_utf8_lossy(&self.head[..self.head.len().min(SHOWN)]);
        let size = if self.length > 2000 { format!(" ({} bytes)", self.length) } else { String::new() };
        format!("{}{size}", quoted(without_newline(&text)))
    }

    /// What was found instead, if assertion number `at` does not hold. `before` is the fingerprint ahead of the replay.
    pub fn complaint(
        &self,
        at: usize,
        assertion: &Assertion,
        values: &Values,
        before: Option<Fingerprint>,
    ) -> Option<String> {
        let text = || String::from_utf8_lossy(&self.head);
        let holds = match assertion {
            Assertion::Equals(expected) => {
                let expected = expected.render(values);
                let same = |found: &str| {
                    [&expected, without_newline(&expected)].contains(&without_newline(found)) || found == expected
                };
                self.head.len() as u64 == self.length && std::str::from_utf8(&self.head).is_ok_and(same)
            }
            Assertion::Contains(_) => self.met[at],
            Assertion::NotContains(_) => !self.met[at] && (self.is_utf8 || !self.met_otherwise[at]),
            Assertion::Matches(pattern) => pattern
                .render_regex(values)
                .is_ok_and(|it| it.is_match(&text()) || it.is_match(without_newline(&text()))),
            Assertion::Unchanged(unchanged) => (before == Some(self.fingerprint)) == *unchanged,
            Assertion::Lines(lines) => {
                return (self.lines != *lines).then(|| format!("{} lines: {}", self.lines, self.shown()));
            }
            Assertion::Sha256(expected) => {
                let found = hex(&self.fingerprint);
                return Some(found).filter(|found| !found.eq_ignore_ascii_case(expected.render(values).trim()));
            }
        };
        (!holds).then(|| self.shown())
    }
}

fn without_newline(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}

impl Assertion {
    pub(crate) fn describe(&self, values: &Values) -> String {
        match self {
            Self::Equals(text) => format!("equals {}", quoted(&text.render(values))),
            Self::Contains(text) => format!("contains {}", quoted(&text.render(values))),
            Self::NotContains(text) => format!("does not contain {}", quoted(&text.render(values))),
            Self::Matches(pattern) => format!("matches {}", pattern.render(values)),
            Self::Sha256(hash) => format!("has the SHA-256 {}", hash.render(values)),
            Self::Lines(1) => "has 1 line".into(),
            Self::Lines(lines) => format!("has {lines} lines"),
            Self::Unchanged(true) => "is unchanged".into(),
            Self::Unchanged(false) => "has changed".into(),
        }
    }
}
