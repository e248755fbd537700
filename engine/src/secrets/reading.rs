//! The two ways in which a text is read for secrets besides as it stands: with its escapes undone, and as its letters
//! and digits alone. Both know where each of their parts was written.

use std::ops::Range;

use crate::escapes::{COMMON_ESCAPES, Unescaped};

/// How many times over a text may be escaped, as an address in JSON in HTML is.
const DEPTH: usize = 4;

/// A text with all escapes undone, also those that undoing others brings out.
pub(super) struct Reading<'a> {
    written: &'a [u8],
    /// Each is made of the one before it.
    stages: Vec<Unescaped>,
}

impl<'a> Reading<'a> {
    pub fn of(written: &'a [u8]) -> Self {
        let mut reading = Self { written, stages: Vec::new() };
        if !written.iter().any(|byte| b"\\&%+\"'".contains(byte)) {
            return reading;
        }
        for _ in 0..DEPTH {
            let count_before = reading.stages.len();
            for escape in COMMON_ESCAPES {
                reading.stages.extend(escape.undo(reading.bytes()));
            }
            if reading.stages.len() == count_before {
                break;
            }
        }
        reading
    }

    pub fn differs(&self) -> bool {
        !self.stages.is_empty()
    }

    pub fn bytes(&self) -> &[u8] {
        self.stages.last().map_or(self.written, |last| &last.bytes)
    }

    pub fn as_written(&self, stretch: Range<usize>) -> Range<usize> {
        self.stages.iter().rev().fold(stretch, |stretch, stage| stage.as_written(stretch))
    }
}

/// The letters and digits of a text. They stay the same where a field sets a number in groups, or a mail breaks a line.
pub(super) struct Letters {
    pub bytes: Vec<u8>,
    /// For each of `bytes`, where it stands in the text.
    places: Vec<usize>,
}

impl Letters {
    pub fn of(text: &[u8]) -> Self {
        let mut places = Vec::new();
        let mut start = 0;
        for chunk in text.utf8_chunks() {
            for (at, letter) in chunk.valid().char_indices().filter(|(_, c)| c.is_alphanumeric()) {
                places.extend(start + at..start + at + letter.len_utf8());
            }
            start += chunk.valid().len() + chunk.invalid().len();
        }
        Self { bytes: places.iter().map(|&at| text[at]).collect(), places }
    }

    pub fn as_written(&self, stretch: Range<usize>) -> Range<usize> {
        self.places[stretch.start]..self.places[stretch.end - 1] + 1
    }
}
