//! Files in memory for a program's standard streams, and descriptors sent between processes.
//!
//! Files, unlike pipes, need no thread to feed or drain them, cannot deadlock, and do not make the
//! harness wait for a descendant that holds them open.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut, Read, Seek, SeekFrom};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::sys::Output;

/// One stream. The program's descriptor shares its offset with `file`.
pub(super) struct Stream {
    file: File,
}

impl Stream {
    pub(super) fn new() -> io::Result<Stream> {
        let file = memfd_create("stream", MemfdFlags::CLOEXEC)?.into();
        Ok(Stream { file })
    }

    /// The same bytes through a descriptor that cannot write, with an offset of its own.
    pub(super) fn reader(&self) -> io::Result<Stream> {
        let file = File::open(format!("/proc/self/fd/{}", self.file.as_raw_fd()))?;
        Ok(Stream { file })
    }

    pub(super) fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all_at(bytes, 0)?;
        self.file.set_len(bytes.len() as u64)
    }

    pub(super) fn rewind(&self) -> io::Result<()> {
        (&self.file).rewind()
    }

    pub(super) fn size(&self) -> io::Result<u64> {
        Ok(rustix::fs::fstat(&self.file)?.st_size as u64)
    }

    /// Empties the stream, and returns its size with its first `head` and last `tail` bytes.
    pub(super) fn take(&self, head: u64, tail: u64) -> io::Result<Output> {
        let size = self.size()?;
        let clipped = size > head.saturating_add(tail);
        let mut bytes = vec![0; if clipped { head } else { size } as usize];
        self.file.read_exact_at(&mut bytes, 0)?;
        if clipped && tail > 0 {
            bytes.extend_from_slice(b"\n[...]\n");
            (&self.file).seek(SeekFrom::Start(size - tail))?;
            (&self.file).take(tail).read_to_end(&mut bytes)?;
        }
        if size > 0 {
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

const ANCILLARY_SPACE: usize = rustix::cmsg_space!(ScmRights(4));

/// Sends one message with up to four descriptors.
pub(super) fn send(socket: impl AsFd, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); ANCILLARY_SPACE];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let message = [IoSlice::new(bytes)];
    retry_on_intr(|| sendmsg(&socket, &message, &mut ancillary, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// Receives one message: its length, which is 0 once the peer has gone, and its descriptors.
pub(super) fn receive(socket: impl AsFd, bytes: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); ANCILLARY_SPACE];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let mut message = [IoSliceMut::new(bytes)];
    let flags = RecvFlags::CMSG_CLOEXEC;
    let received = retry_on_intr(|| recvmsg(&socket, &mut message, &mut ancillary, flags))?;
    let mut descriptors = Vec::new();
    for message in ancillary.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    Ok((received.bytes, descriptors))
}
