//! Compares two files or pipes through a small buffer each.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::diff::{AHEAD, BEHIND};
use super::mismatch::{Place, Tally};
use super::scan::{Piece, Scanned};
use super::token::is_space;
use super::{Comparison, DiffLine, Mismatch};

/// Bytes read at a time: few system calls, and both buffers stay in the processor's cache.
pub(super) const CHUNK: usize = 64 << 10;
/// A token and the gap after it must fit in memory together.
const LONGEST_TOKEN: usize = 512 << 20;

pub(super) fn compare(
    comparison: &Comparison,
    paths: [&Path; 2],
    chunk: usize,
) -> io::Result<Option<(Mismatch, Vec<DiffLine>)>> {
    let mut streams = [
        Stream::open(paths[0], chunk, comparison.decodes())?,
        Stream::open(paths[1], chunk, comparison.decodes())?,
    ];
    loop {
        for stream in &mut streams {
            stream.refill().map_err(naming(stream.path))?;
        }
        match comparison.scan(streams.each_ref().map(Stream::piece)) {
            Scanned::Match => return Ok(None),
            Scanned::MatchUpTo(offsets) => {
                streams[0].start += offsets[0];
                streams[1].start += offsets[1];
            }
            Scanned::Differ(offsets) => {
                for (stream, offset) in streams.iter_mut().zip(offsets) {
                    stream.stop_at(offset).map_err(naming(stream.path))?;
                }
                let places = streams.each_ref().map(Stream::place);
                let mismatch = Mismatch::between(comparison, places);
                let diff = mismatch.diff_in(places);
                return Ok(Some((mismatch, diff)));
            }
        }
    }
}

fn naming(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

fn decoded(file: File, decodes: bool) -> DecodeReaderBytes<File, Vec<u8>> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.utf8_passthru(true).bom_sniffing(decodes);
    builder.strip_bom(decodes).build(file)
}

/// `buffer[start..whole]` is the piece to scan, and `buffer[whole..filled]` begins the next.
struct Stream<'a> {
    path: &'a Path,
    reader: DecodeReaderBytes<File, Vec<u8>>,
    /// A regular file is read again to count its lines, if it comes to that. A pipe cannot be, so
    /// its lines are counted as they go by.
    again: Option<File>,
    decodes: bool,
    tally: Tally,
    dropped: u64,
    chunk: usize,
    buffer: Vec<u8>,
    start: usize,
    whole: usize,
    filled: usize,
    ended: bool,
}

impl<'a> Stream<'a> {
    fn open(path: &'a Path, chunk: usize, decodes: bool) -> io::Result<Stream<'a>> {
        let open = || -> io::Result<_> {
            let file = crate::open_file(path)?;
            let again = file.metadata()?.is_file().then(|| file.try_clone());
            Ok((decoded(file, decodes), again.transpose()?))
        };
        let (reader, again) = open().map_err(naming(path))?;
        Ok(Stream {
            path,
            reader,
            again,
            decodes,
            tally: Tally::default(),
            dropped: 0,
            chunk,
            buffer: Vec::new(),
            start: 0,
            whole: 0,
            filled: 0,
            ended: false,
        })
    }

    fn piece(&self) -> Piece<'_> {
        Piece {
            bytes: &self.buffer[self.start..self.whole],
            last: self.ended,
        }
    }

    fn place(&self) -> Place<'_> {
        Place {
            bytes: &self.buffer[..self.filled],
            offset: self.start,
            before: self.tally,
        }
    }

    /// Makes sure that there is a piece to scan.
    fn refill(&mut self) -> io::Result<()> {
        if self.start < self.whole || self.ended {
            return Ok(());
        }
        let spent = self.start.saturating_sub(BEHIND);
        if self.again.is_none() {
            self.tally.add(&self.buffer[..spent]);
        }
        self.dropped += spent as u64;
        self.buffer.copy_within(spent..self.filled, 0);
        self.filled -= spent;
        self.start -= spent;
        self.whole = self.start;
        self.read_past(self.start)
    }

    /// Reads until a token starts after `offset`, or the text ends.
    fn read_past(&mut self, offset: usize) -> io::Result<()> {
        while self.whole <= offset && !self.ended {
            if self.filled - self.whole > LONGEST_TOKEN {
                let limit = LONGEST_TOKEN >> 20;
                return Err(io::Error::other(format!(
                    "a token or a run of whitespace is longer than the limit of {limit} MiB"
                )));
            }
            let (unseen, end) = (self.filled.saturating_sub(1), self.filled + self.chunk);
            if self.buffer.len() < end {
                self.buffer.resize(end, 0);
            }
            let count = match self.reader.read(&mut self.buffer[self.filled..end]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            self.filled += count;
            self.ended = count == 0;
            let mut pairs = self.buffer[unseen..self.filled].windows(2);
            if self.ended {
                self.whole = self.filled;
            } else if let Some(at) = pairs.rposition(|two| is_space(two[0]) && !is_space(two[1])) {
                self.whole = unseen + at + 1;
            }
        }
        Ok(())
    }

    /// Collects what is needed to describe a difference at this offset of the piece.
    fn stop_at(&mut self, offset: usize) -> io::Result<()> {
        self.start += offset;
        self.read_past(self.start)?;
        let token = super::token::first_token(&self.buffer[self.start..self.filled]);
        self.read_past(self.start + token.len() + AHEAD)?;
        if let Some(mut file) = self.again.take() {
            file.rewind()?;
            let mut dropped = decoded(file, self.decodes).take(self.dropped);
            let mut chunk = vec![0; CHUNK];
            while let count @ 1.. = dropped.read(&mut chunk)? {
                self.tally.add(&chunk[..count]);
            }
        }
        Ok(())
    }
}
