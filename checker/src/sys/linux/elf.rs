//! Reads the headers of an ELF executable.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::ByteSize;

fn bytes_at<const N: usize>(file: &File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

pub(super) fn is_elf(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| bytes_at(&file, 0) == Some(*b"\x7fELF"))
}

/// The size in memory of the largest segment of a 64-bit executable: that of its static arrays.
pub(super) fn static_size(path: &Path) -> Option<ByteSize> {
    let file = File::open(path).ok()?;
    (bytes_at(&file, 0)? == *b"\x7fELF\x02").then_some(())?;
    let table = u64::from_ne_bytes(bytes_at(&file, 32)?);
    let segments = u16::from_ne_bytes(bytes_at(&file, 56)?);
    let size = |index| bytes_at(&file, table.checked_add(56 * u64::from(index) + 40)?);
    let sizes = (0..segments).map_while(size).map(u64::from_ne_bytes);
    sizes.max().map(ByteSize)
}
