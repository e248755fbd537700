//! The text assertions, judged in one pass so that a file of any size takes little memory.

use std::io;
use std::io::Read;

use encoding_rs::{DecoderResult, Encoding};
use infer::MatcherType;
use memchr::memmem;
use sha2::{Digest, Sha256};
use teachreplay_engine::escapes::{COMMON_ESCAPES, Escape};
use teachreplay_engine::names::quoted;
use teachreplay_engine::{Template, Values};

/// What is asserted of a text.
#[derive(Clone, Debug)]
pub(crate) enum Assertion {
    Equals(Template),
    Contains(Template),
    NotContains(Template),
    Matches(Template),
    Sha256(Template),
    Lines(usize),
    Unchanged(bool),
}

/// The most that `matches` and `json` read: they need the whole text at once.
pub(crate) const MAX_WHOLE: usize = 64 << 20;
/// How much of a text a finding shows.
const SHOWN: usize = 4096;

const MAIL_ESCAPES: [Escape; 2] = [Escape::QuotedPrintable, Escape::Base64];
/// How many times over a text may be escaped, as JSON in a JSON string or HTML in a mail is.
const ESCAPE_DEPTH: usize = 2;
/// The header by which a mail says that it has those escapes, without the letters whose case varies.
const MAIL_HEADERS: [&[u8]; 2] = [b"ransfer-Encoding:", b"ransfer-encoding:"];

pub(crate) type Fingerprint = [u8; 32];

/// What one pass over a text found.
pub(crate) struct Scan {
    head: Vec<u8>,
    length: u64,
    lines: usize,
    /// Of the bytes as they are, where an assertion needs it.
    pub fingerprint: Fingerprint,
    needles: Vec<Needle>,
    is_utf8: bool,
    is_mail: bool,
}

/// One spelling of what a `contains` or a `not_contains` looks for.
struct Needle {
    /// The position of that assertion.
    assertion: usize,
    bytes: Vec<u8>,
    spelling: Spelling,
    found: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    /// Looked for once the text's escapes are undone.
    Escaped,
    /// Counts only where the text is not UTF-8.
    OtherEncoding,
}

struct Hashing<'a, R> {
    reader: R,
    hasher: Option<&'a mut Sha256>,
}

impl<R: Read> Read for Hashing<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&buffer[..count]);
        }
        Ok(count)
    }
}

/// Turns text into UTF-8, as its byte order mark or else `charset` says. With neither, bytes pass as they are.
pub(crate) fn decoded(reader: impl Read, charset: Option<&'static Encoding>) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(charset)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader)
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

/// `not_contains` passes where nothing is found, so it looks for every spelling of its text.
fn needles(assertions: &[Assertion], values: &Values, charset: Option<&'static Encoding>) -> Vec<Needle> {
    let mut all = Vec::new();
    for (at, assertion) in assertions.iter().enumerate() {
        let mut add =
            |bytes: &[u8], spelling| all.push(Needle { assertion: at, bytes: bytes.into(), spelling, found: false });
        match assertion {
            Assertion::Contains(text) => add(text.render(values).as_bytes(), Spelling::Plain),
            Assertion::NotContains(text) => {
                let text = text.render(values);
                add(text.as_bytes(), Spelling::Plain);
                add(text.as_bytes(), Spelling::Escaped);
                for bytes in other_encodings(&text) {
                    add(&bytes, Spelling::OtherEncoding);
                }
                // A server may name one charset, and send UTF-8 all the same.
                if let Some(charset) = charset {
                    let (garbled, _) = charset.decode_without_bom_handling(text.as_bytes());
                    add(garbled.as_bytes(), Spelling::Plain);
                }
            }
            _ => {}
        }
    }
    all
}

impl Needle {
    /// The most bytes that it takes in the text.
    fn longest(&self) -> usize {
        match self.spelling {
            // A line of base64 is read as a whole, and has up to 76 characters.
            Spelling::Escaped => self.bytes.len() * "&amp;#x00;".len() + 2 * 76,
            Spelling::Plain | Spelling::OtherEncoding => self.bytes.len(),
        }
    }

    fn is_in(&self, text: &[u8], is_mail: bool) -> bool {
        if self.spelling != Spelling::Escaped {
            return memmem::find(text, &self.bytes).is_some();
        }
        let mut escapes = Vec::new();
        if !self.bytes.iter().all(u8::is_ascii_alphanumeric) {
            escapes.extend(COMMON_ESCAPES);
        }
        if is_mail {
            escapes.extend(MAIL_ESCAPES);
        }
        self.is_under(text, &escapes, ESCAPE_DEPTH)
    }

    /// Whether undoing up to `depth` of `escapes`, one after the other, brings it out.
    fn is_under(&self, text: &[u8], escapes: &[Escape], depth: usize) -> bool {
        let mut readings = escapes.iter().filter_map(|escape| escape.undo(text));
        readings.any(|reading| {
            memmem::find(&reading.bytes, &self.bytes).is_some()
                || (depth > 1 && self.is_under(&reading.bytes, escapes, depth - 1))
        })
    }
}

impl Scan {
    pub fn new(
        reader: impl Read,
        charset: Option<&'static Encoding>,
        assertions: &[Assertion],
        values: &Values,
    ) -> io::Result<Self> {
        let mut keep = SHOWN;
        for assertion in assertions {
            if let Assertion::Equals(text) = assertion {
                keep = keep.max(text.render(values).len() + "\r\n".len());
            }
        }
        let keeps_whole = assertions.iter().any(|it| matches!(it, Assertion::Matches(_)));
        let hashes = assertions.iter().any(|it| matches!(it, Assertion::Sha256(_) | Assertion::Unchanged(_)));
        let needles = needles(assertions, values, charset);
        let overlap = needles.iter().map(Needle::longest).max().unwrap_or(0);
        let encoding_matters = needles.iter().any(|needle| needle.spelling == Spelling::OtherEncoding);

        let mut scan = Self {
            head: Vec::new(),
            length: 0,
            lines: 0,
            fingerprint: [0; 32],
            needles,
            is_utf8: true,
            is_mail: false,
        };
        let mut validator = encoding_rs::UTF_8.new_decoder_without_bom_handling();
        let mut hasher = Sha256::new();
        let mut reader = decoded(Hashing { reader, hasher: hashes.then_some(&mut hasher) }, charset);
        let mut window = Vec::new();
        let mut last = b'\n';
        loop {
            let start = window.len();
            reader.by_ref().take(1 << 18).read_to_end(&mut window)?;
            let fresh = &window[start..];
            scan.length += fresh.len() as u64;
            scan.lines += memchr::memchr_iter(b'\n', fresh).count();
            let room = if keeps_whole { fresh.len() } else { keep.saturating_sub(scan.head.len()).min(fresh.len()) };
            scan.head.extend(&fresh[..room]);
            if scan.head.len() > MAX_WHOLE.max(keep) {
                return Err(too_large());
            }
            scan.is_mail |= encoding_matters && MAIL_HEADERS.iter().any(|it| memmem::find(&window, it).is_some());
            for needle in &mut scan.needles {
                needle.found = needle.found || needle.is_in(&window, scan.is_mail);
            }
            if encoding_matters && scan.is_utf8 {
                let room = &mut vec![0; fresh.len() + 8];
                let (result, ..) = validator.decode_to_utf8_without_replacement(fresh, room, fresh.is_empty());
                scan.is_utf8 = result == DecoderResult::InputEmpty && memchr::memchr(0, fresh).is_none();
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

    /// Whether the text of assertion number `at` was found.
    fn found(&self, at: usize) -> bool {
        let counts = |needle: &Needle| needle.spelling != Spelling::OtherEncoding || !self.is_utf8;
        self.needles.iter().any(|needle| needle.assertion == at && needle.found && counts(needle))
    }

    /// The kind of file, as in `xlsx`, if it holds its text in a form that cannot be searched.
    pub fn packed_kind(&self) -> Option<&'static str> {
        let kind = infer::get(&self.head)?;
        let holds_text = matches!(kind.matcher_type(), MatcherType::Archive | MatcherType::Doc | MatcherType::Book);
        // A text may begin with the very letters by which such a file is known.
        let is_text = self.is_utf8 && kind.extension() != "pdf";
        (holds_text && !is_text).then_some(kind.extension())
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
            Assertion::Contains(_) => self.found(at),
            Assertion::NotContains(_) => {
                let mut found = self.needles.iter().filter(|needle| needle.assertion == at && needle.found);
                if found.next().is_some_and(|first| first.spelling == Spelling::Escaped) {
                    return Some(format!("{}, which has it in an escaped form", self.shown()));
                }
                !self.found(at)
            }
            Assertion::Matches(pattern) => pattern
                .render_regex(values)
                .is_ok_and(|it| it.is_match(&text()) || it.is_match(without_newline(&text()))),
            Assertion::Unchanged(true) => before == Some(self.fingerprint),
            Assertion::Unchanged(false) => {
                let is_as_before = before == Some(self.fingerprint);
                return is_as_before.then(|| format!("{}, as before the replay", self.shown()));
            }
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
