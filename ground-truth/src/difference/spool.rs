//! Keeps what a snapshot has read: in memory while it is little, and else in a file with no name.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 4 << 20;
const BUFFER: usize = 64 << 10;
/// The most that one snapshot keeps, in GiB.
const MAX_GIB: u64 = 4;

/// Where in a spool something is.
pub(super) type Stretch = Range<u64>;

pub(super) struct Spool {
    file: BufWriter<SpooledTempFile>,
    length: u64,
    /// Whether the file's position is at its end.
    is_at_end: bool,
}

impl Spool {
    pub fn new() -> Self {
        Self {
            file: BufWriter::with_capacity(BUFFER, tempfile::spooled_tempfile(IN_MEMORY)),
            length: 0,
            is_at_end: true,
        }
    }

    /// Where the next bytes go.
    pub fn end(&self) -> u64 {
        self.length
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.is_at_end {
            self.file.seek(SeekFrom::End(0))?;
            self.is_at_end = true;
        }
        self.length += bytes.len() as u64;
        if self.length > MAX_GIB << 30 {
            return Err(io::Error::other(format!("it holds more than the {MAX_GIB} GiB that can be compared")));
        }
        self.file.write_all(bytes)
    }

    pub fn reader(&mut self, stretch: &Stretch) -> io::Result<impl Read + '_> {
        self.is_at_end = false;
        self.file.seek(SeekFrom::Start(stretch.start))?;
        Ok(BufReader::with_capacity(BUFFER, self.file.get_mut().take(stretch.end - stretch.start)))
    }
}
