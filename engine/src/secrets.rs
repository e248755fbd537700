//! Taking secret values out of text, in the encodings that apps commonly apply to them.

mod commands;
pub mod credentials;
mod literals;
mod names;
mod reading;

pub use commands::in_command;
pub(crate) use names::names_a_stored_secret;
pub use names::{is_too_plain, labels_a_secret, looks_random, names_a_credential, names_a_secret};

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use literals::Literals;
use reading::{Letters, Reading};

/// What stands where a secret was.
pub const MASK: &str = "[secret]";

/// A secret of more bytes than this is also masked in pieces, because messages cut long text short.
const LONG: usize = 64;
/// The shortest line or word of it that is such a piece, and the length of a piece of its base64.
const SHORTEST_PIECE: usize = 8;
const BASE64_PIECE: usize = 24;
/// With fewer letters and digits, a secret would be found by chance where a text has other separators than it has.
const SHORTEST_REGROUPED: usize = 8;
/// The same for digits alone, as of a one-time code, and for base64.
const SHORTEST_CODE: usize = 6;
/// The same across the texts of several elements.
const SHORTEST_SPREAD: usize = 4;
/// At how many of a secret's separators a mask may have ended. A secret with more is long, and is masked in pieces.
const MAX_LEFTOVERS: usize = 32;

/// Values that must reach no file, report or log.
#[derive(Clone, Default)]
pub struct Secrets {
    sets: Vec<Arc<Set>>,
}

/// Some secrets, in the forms that are looked for.
struct Set {
    /// As they are, and with what looks like an escape in them undone.
    texts: Literals,
    /// Their letters and digits alone.
    letters: Literals,
    /// The letters and digits of their base64.
    base64: Literals,
}

/// `text` without the passwords and tokens that its form gives away, such as the one in `https://ann:X@host`.
pub fn mask_credentials(text: &str) -> String {
    credentials::replace(text, &credentials::in_text(text), |_| MASK.into())
}

/// The passwords and tokens that their places in a shell command give away.
pub fn found_in_command(command: &str) -> Vec<String> {
    in_command(command).into_iter().map(|credential| credential.value).collect()
}

/// The passwords and tokens that their places in an address, a body or any other text give away.
pub fn found_in_text(text: &str) -> Vec<String> {
    credentials::in_text(text).into_iter().map(|credential| credential.value).collect()
}

impl Set {
    fn find_in(&self, text: &[u8], letters: &Letters) -> Vec<Range<usize>> {
        let mut found = self.texts.find_in(text);
        for stretch in self.letters.find_in(&letters.bytes) {
            let is_code = letters.bytes[stretch.clone()].iter().all(u8::is_ascii_digit);
            if stretch.len() >= if is_code { SHORTEST_CODE } else { SHORTEST_REGROUPED } {
                found.push(letters.as_written(stretch));
            }
        }
        // What is joined to a match may be the rest of a piece that was cut.
        let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'+';
        for stretch in self.base64.find_in(&letters.bytes) {
            let Range { start, end } = letters.as_written(stretch);
            let before = text[..start].iter().rev().take_while(is_digit).count();
            found.push(start - before..end + text[end..].iter().take_while(is_digit).count());
        }
        found
    }
}

impl Secrets {
    /// Guards `values`. Blank ones are left out: they hide nothing.
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        Self::guarding(values, true)
    }

    /// Guards a value only where all of it stands, for text in which the mask is to stand for that very value.
    pub fn whole(value: &str) -> Self {
        Self::guarding([value.into()], false)
    }

    fn guarding(values: impl IntoIterator<Item = String>, guards_parts: bool) -> Self {
        let (mut texts, mut letters, mut base64) = (Vec::new(), Vec::new(), Vec::new());
        for value in values.into_iter().filter(|value| !value.trim().is_empty()) {
            let is_long = guards_parts && value.len() > LONG;
            let unescaped = Reading::of(value.trim().as_bytes()).bytes().to_vec();
            letters.push(Letters::of(&unescaped).bytes);
            // A secret such as `+` comes to a space, which is in every text.
            if !unescaped.trim_ascii().is_empty() {
                texts.push(unescaped);
            }
            texts.push(value.trim().into());
            if guards_parts {
                texts.extend(leftovers(value.trim()).into_iter().map(Vec::from));
            }
            texts.extend(pieces(&value).filter(|_| is_long).map(Vec::from));
            base64.extend(in_base64(&value, is_long));
        }
        if texts.is_empty() {
            return Self::default();
        }
        letters.retain(|letters| letters.len() >= SHORTEST_SPREAD);
        let set = Set { texts: Literals::new(texts), letters: Literals::new(letters), base64: Literals::new(base64) };
        Self { sets: vec![Arc::new(set)] }
    }

    /// Guards what `other` does as well.
    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        for set in &other.sets {
            if !self.sets.iter().any(|own| Arc::ptr_eq(own, set)) {
                self.sets.push(set.clone());
            }
        }
        self
    }

    /// Whether it guards nothing.
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Where secrets stand in `text`, in order. Those that touch are one stretch.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_empty() {
            return Vec::new();
        }
        let mut found = self.find_as_it_stands(text.as_bytes());
        let reading = Reading::of(text.as_bytes());
        if reading.differs() {
            found.extend(self.find_as_it_stands(reading.bytes()).into_iter().map(|it| reading.as_written(it)));
        }
        found.sort_by_key(|stretch| stretch.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for Range { mut start, mut end } in found {
            // An escape may stand for a part of a character.
            while !text.is_char_boundary(start) {
                start -= 1;
            }
            while !text.is_char_boundary(end) {
                end += 1;
            }
            match joined.last_mut() {
                Some(last) if start <= last.end => last.end = last.end.max(end),
                _ => joined.push(start..end),
            }
        }
        joined
    }

    fn find_as_it_stands(&self, text: &[u8]) -> Vec<Range<usize>> {
        let letters = Letters::of(text);
        self.sets.iter().flat_map(|set| set.find_in(text, &letters)).collect()
    }

    /// `text` with every secret masked.
    pub fn redact(&self, text: &str) -> String {
        let (mut clean, mut done) = (String::new(), 0);
        for stretch in self.find_in(text) {
            clean.extend([&text[done..stretch.start], MASK]);
            done = stretch.end;
        }
        clean + &text[done..]
    }

    /// The same, and then without the credentials that no suite knows of.
    pub fn redact_and_mask(&self, text: &str) -> String {
        mask_credentials(&self.redact(text))
    }

    /// The positions of those `pieces` that hold a secret which [`Self::redact`] misses in each by itself, as the six
    /// boxes of a code do.
    pub fn spread_over(&self, pieces: &[impl AsRef<str>]) -> BTreeSet<usize> {
        let mut holders = BTreeSet::new();
        if self.is_empty() {
            return holders;
        }
        let mut joined = Vec::new();
        // For each piece, where it ends in `joined`.
        let mut ends = Vec::new();
        for piece in pieces {
            joined.extend(Letters::of(Reading::of(piece.as_ref().as_bytes()).bytes()).bytes);
            ends.push(joined.len());
        }
        let owner = |byte: usize| ends.partition_point(|end| *end <= byte);
        for stretch in self.sets.iter().flat_map(|set| set.letters.find_in(&joined)) {
            let (first, last) = (owner(stretch.start), owner(stretch.end - 1));
            if first < last || self.find_in(pieces[first].as_ref()).is_empty() {
                holders.extend(first..=last);
            }
        }
        holders
    }

    /// Masks the secrets in every string of `data`, save under the keys in `fixed`, which hold names of ours.
    pub fn redact_all<T: Serialize + DeserializeOwned>(&self, data: &mut T, fixed: &[&str]) -> serde_json::Result<()> {
        if !self.is_empty() {
            let mut tree = serde_json::to_value(&*data)?;
            self.walk(&mut tree, fixed);
            *data = serde_json::from_value(tree)?;
        }
        Ok(())
    }

    fn walk(&self, tree: &mut Value, fixed: &[&str]) {
        match tree {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, fixed)),
            Value::Object(entries) => entries
                .iter_mut()
                .filter(|(key, value)| !(fixed.contains(&key.as_str()) && value.is_string()))
                .for_each(|(_, value)| self.walk(value, fixed)),
            _ => {}
        }
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Secrets")
    }
}

/// The letters and digits of a value in base64, at each of the three alignments. They are the same in both alphabets.
fn in_base64(value: &str, in_pieces: bool) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for shift in 0..3usize {
        let bytes = [&[0; 2][..shift], value.as_bytes()].concat();
        let encoded = STANDARD_NO_PAD.encode(&bytes);
        // The characters at both ends also depend on the neighbours.
        let own = &encoded[(shift * 4).div_ceil(3).min(bytes.len() * 4 / 3)..bytes.len() * 4 / 3];
        let count = if in_pieces { own.len() / BASE64_PIECE } else { 1 };
        for at in 0..count {
            let piece = &own[own.len() * at / count..own.len() * (at + 1) / count];
            all.push(Letters::of(piece.as_bytes()).bytes);
        }
    }
    all.retain(|letters| letters.len() >= SHORTEST_CODE);
    all
}

/// What [`mask_credentials`] may leave of a value. It takes a token to end at a separator, so the rest of a password that
/// has one stands behind its mask. And it masks the token in an address, of which all may be secret.
fn leftovers(value: &str) -> Vec<String> {
    let separators = value.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, _)| at);
    let rests = separators.take(MAX_LEFTOVERS).map(|at| format!("{MASK}{}", &value[at..]));
    rests.chain([mask_credentials(value)]).collect()
}

/// The lines of a long value, and its runs of letters and digits, which no encoding but base64 changes.
fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let all = value.lines().map(str::trim).chain(value.split(|c: char| !c.is_ascii_alphanumeric()));
    // The plain words of an address, such as `postgres` and `localhost`, stand elsewhere in a report too.
    let address = url::Url::parse(value).ok().filter(url::Url::has_host);
    let is_plain_word = move |piece: &str| {
        let is_secret_part =
            |url: &url::Url| [url.password(), url.query()].iter().flatten().any(|it| it.contains(piece));
        address.as_ref().is_some_and(|url| piece.chars().all(|c| c.is_ascii_lowercase()) && !is_secret_part(url))
    };
    all.filter(move |piece| piece.len() >= SHORTEST_PIECE && !is_plain_word(piece))
}
