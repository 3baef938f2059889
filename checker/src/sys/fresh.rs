//! A server whose runs all start fresh, with temporary files as their streams. It is the part that the
//! portable Unix back end and the Windows one share.
//!
//! Files, unlike pipes, need no thread to feed or drain them, and cannot deadlock.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::{Finished, Output, Pipes, Server, Usage, Waiting, os};
use crate::ByteSize;

/// How much [`Server::peek`] returns at most.
const PIECE: u64 = 64 << 10;

/// Starts the processes of one program. Dropping it ends them all.
pub(super) trait Starter: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// `streams` are the run's standard input, output and error.
    fn start(&mut self, arguments: &[String], streams: [os::Descriptor; 3]) -> io::Result<()>;

    /// As [`Server::handle`].
    fn handle(&self) -> os::Handle<'_>;

    /// As [`Server::receive`].
    fn receive(&mut self) -> io::Result<Option<Finished>>;

    /// What the run's processes are using.
    fn measure(&mut self) -> Usage;

    /// Whether a pipe that a run may be reading holds anything. None if that cannot be asked safely.
    fn has_unread(&self, _pipe: &PipeReader) -> Option<bool> {
        None
    }

    /// Kills the run's processes, and waits until they are gone.
    fn end(&mut self);
}

pub(super) struct Fresh<S> {
    starter: S,
    stdin: Stream,
    stdout: Stream,
    stderr: Stream,
    ended: bool,
}

impl<S: Starter + 'static> Fresh<S> {
    pub(super) fn server(starter: S) -> io::Result<Box<dyn Server>> {
        Ok(Box::new(Fresh {
            starter,
            stdin: Stream::new(false)?,
            stdout: Stream::new(true)?,
            stderr: Stream::new(true)?,
            ended: false,
        }))
    }
}

impl<S: Starter> Server for Fresh<S> {
    fn set_input(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stdin.fill(bytes)
    }

    fn request(&mut self, arguments: &[String], pipes: Option<Pipes>) -> io::Result<()> {
        let [stdin, stdout, stderr] =
            [&self.stdin, &self.stdout, &self.stderr].map(|stream| os::descriptor(&stream.theirs));
        let streams = match pipes {
            Some((input, output)) => [os::descriptor(input), os::descriptor(output), stderr],
            None => [stdin, stdout, stderr],
        };
        self.starter.start(arguments, streams)
    }

    fn handle(&self) -> os::Handle<'_> {
        self.starter.handle()
    }

    fn receive(&mut self) -> io::Result<Option<Finished>> {
        self.starter.receive()
    }

    fn measure(&mut self, _memory_limit: ByteSize) -> Usage {
        self.starter.measure()
    }

    fn written(&self) -> io::Result<(u64, u64)> {
        Ok((self.stdout.size()?, self.stderr.size()?))
    }

    fn peek(&self, is_stdout: bool, offset: u64) -> io::Result<Vec<u8>> {
        let stream = if is_stdout {
            &self.stdout
        } else {
            &self.stderr
        };
        stream.read(offset, PIECE)
    }

    fn take_output(&mut self, stdout_kept: u64, stderr_kept: u64) -> io::Result<(Output, Output)> {
        // On a full disk, a right output may have been cut off.
        os::check_disk_space(&std::env::temp_dir())?;
        Ok((
            self.stdout.take(stdout_kept, 0)?,
            self.stderr.take(stderr_kept, stderr_kept)?,
        ))
    }

    /// A guess: a run that sleeps with nothing to read waits for input, or else for a timer.
    fn waiting(&mut self, input: &PipeReader, _output: Option<&PipeWriter>) -> Option<Waiting> {
        let for_input = !self.starter.has_unread(input)?;
        Some(Waiting {
            for_input,
            for_timer: true,
            ..Waiting::default()
        })
    }

    fn end(&mut self) {
        self.ended = true;
        self.starter.end();
    }

    fn has_ended(&self) -> bool {
        self.ended
    }
}

/// A temporary file. It is open twice, so that reading it does not move the offset of a run.
struct Stream {
    ours: File,
    theirs: File,
}

impl Stream {
    fn new(is_output: bool) -> io::Result<Stream> {
        let (ours, theirs) = os::temporary_file(is_output)?;
        Ok(Stream { ours, theirs })
    }

    fn fill(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.ours.rewind()?;
        self.ours.write_all(bytes)?;
        self.ours.set_len(bytes.len() as u64)?;
        self.theirs.rewind()
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.ours.metadata()?.len())
    }

    fn read(&self, offset: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&self.ours).seek(SeekFrom::Start(offset))?;
        (&self.ours).take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Empties the stream, and returns its size with its first `head` and last `tail` bytes.
    fn take(&mut self, head: u64, tail: u64) -> io::Result<Output> {
        let size = self.size()?;
        let mut bytes = self.read(0, head.saturating_add(tail))?;
        if size > bytes.len() as u64 && tail > 0 {
            bytes.truncate(head as usize);
            bytes.extend_from_slice(b"\n[...]\n");
            bytes.extend(self.read(size.saturating_sub(tail), tail)?);
        }
        self.fill(&[])?;
        Ok(Output {
            size,
            bytes: os::with_plain_line_ends(bytes),
        })
    }
}
