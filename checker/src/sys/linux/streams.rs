//! Files in memory for a program's standard streams.
//!
//! Files, unlike pipes, need no thread to feed or drain them, cannot deadlock, and do not make the
//! harness wait for a descendant that holds them open.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, OFlags, fcntl_setfl, memfd_create};

use crate::sys::Output;

/// An appending stream keeps the output of earlier runs up to this size.
const MOST_KEPT: u64 = 16 << 10;

/// One stream. The program's descriptor shares its offset with `file`.
pub(super) struct Stream {
    file: File,
    appends: bool,
    /// How many bytes are there from earlier runs.
    earlier: u64,
}

impl Stream {
    pub(super) fn new() -> io::Result<Stream> {
        Ok(Stream::of(
            memfd_create("stream", MemfdFlags::CLOEXEC)?.into(),
        ))
    }

    fn of(file: File) -> Stream {
        Stream {
            file,
            appends: false,
            earlier: 0,
        }
    }

    /// A short output stays in this one, and the next run's follows it. Emptying a file takes a
    /// tenth of the time of a whole reset run.
    pub(super) fn appending() -> io::Result<Stream> {
        let stream = Stream::new()?;
        fcntl_setfl(&stream.file, OFlags::APPEND)?;
        Ok(Stream {
            appends: true,
            ..stream
        })
    }

    /// The same bytes through a descriptor that cannot write, with an offset of its own.
    pub(super) fn reader(&self) -> io::Result<Stream> {
        File::open(format!("/proc/self/fd/{}", self.file.as_raw_fd())).map(Stream::of)
    }

    /// `is_unchanged` says that no run can have written to it since the last call.
    pub(super) fn fill(&mut self, bytes: &[u8], is_unchanged: bool) -> io::Result<()> {
        let length = bytes.len() as u64;
        self.file.write_all_at(bytes, 0)?;
        if std::mem::replace(&mut self.earlier, length) > length || !is_unchanged {
            self.file.set_len(length)?;
        }
        Ok(())
    }

    pub(super) fn rewind(&self) -> io::Result<()> {
        (&self.file).rewind()
    }

    pub(super) fn size(&self) -> io::Result<u64> {
        Ok((rustix::fs::fstat(&self.file)?.st_size as u64).saturating_sub(self.earlier))
    }

    pub(super) fn peek(&self, offset: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; 64 << 10];
        let length = self.file.read_at(&mut bytes, self.earlier + offset)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    /// Takes a run's output, and returns its size with its first `head` and last `tail` bytes.
    pub(super) fn take(&mut self, head: u64, tail: u64) -> io::Result<Output> {
        if self.appends && self.earlier < MOST_KEPT {
            let mut buffer = [0; 1024];
            let length = self.file.read_at(&mut buffer, self.earlier)?;
            if length < buffer.len() && length as u64 <= head {
                self.earlier += length as u64;
                return Ok(Output {
                    size: length as u64,
                    bytes: buffer[..length].to_vec(),
                });
            }
        }
        let size = self.size()?;
        let start = std::mem::take(&mut self.earlier);
        let clipped = size > head.saturating_add(tail);
        let mut bytes = vec![0; if clipped { head } else { size } as usize];
        self.file.read_exact_at(&mut bytes, start)?;
        if clipped && tail > 0 {
            bytes.extend_from_slice(b"\n[...]\n");
            (&self.file).seek(SeekFrom::Start(start + size - tail))?;
            (&self.file).take(tail).read_to_end(&mut bytes)?;
        }
        if start + size > 0 {
            self.file.set_len(0)?;
        }
        self.rewind()?;
        Ok(Output { size, bytes })
    }
}

impl AsFd for Stream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
