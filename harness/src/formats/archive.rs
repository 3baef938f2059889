//! Packages in zip archives, unpacked into the cache.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use hackwood_checker::{ByteSize, Machine, create_new_file, interrupted};
use zip::ZipArchive;

use super::folder;
use crate::Error;
use crate::files::{MOST_ENTRIES, children};

/// The most that an archive may unpack to.
const LARGEST: ByteSize = ByteSize(4 << 30);

type Archive = ZipArchive<BufReader<File>>;

/// The folder of the package in the archive.
pub(super) fn unpack(machine: &Machine, path: &Path) -> Result<PathBuf, Error> {
    let mut archive = open(path)?;
    let mut hasher = blake3::Hasher::new();
    File::open(path)
        .and_then(|file| hasher.update_reader(file).map(drop))
        .map_err(Error::file(path))?;
    let key = format!("zip-{}", &hasher.finalize().to_hex()[..32]);
    let top = folder::cached(machine, &key, |draft| {
        extract(&mut archive, path, draft, LARGEST)
    })?;
    Ok(match children(&top)?.as_slice() {
        [only] if super::is_marked(only) => only.clone(),
        _ => top,
    })
}

/// Whether the file is an archive that holds a package. An unreadable archive counts too, so that
/// its fault is reported.
pub(super) fn holds_a_package(path: &Path) -> bool {
    let is_mark = |name: &str| {
        super::FORMATS
            .iter()
            .any(|(mark, _)| Path::new(name).ends_with(mark))
    };
    path.is_file()
        && path
            .extension()
            .is_some_and(|ending| ending == "zip" || ending == "kpp")
        && open(path).map_or(true, |archive| {
            archive.file_names().flatten().any(|name| is_mark(&name))
        })
}

fn open(path: &Path) -> Result<Archive, Error> {
    let file = File::open(path).map_err(Error::file(path))?;
    ZipArchive::new(BufReader::new(file)).map_err(|cause| {
        Error::malformed(
            path,
            format!("a package is a folder or a zip archive ({cause})"),
        )
    })
}

fn extract(
    archive: &mut Archive,
    path: &Path,
    into: &Path,
    largest: ByteSize,
) -> Result<(), Error> {
    let refuse = |cause: &dyn Display| Error::malformed(path, cause);
    let too_large = || refuse(&format!("it unpacks to more than the limit of {largest}"));
    if archive.len() > MOST_ENTRIES {
        return Err(refuse(&format!("it holds more than {MOST_ENTRIES} files")));
    }
    if archive
        .decompressed_size()
        .is_some_and(|size| size > u128::from(largest.0))
    {
        return Err(too_large());
    }
    // The sizes that an archive declares may be false, so the bytes are counted too.
    let mut room = largest.0;
    for index in 0..archive.len() {
        if interrupted() {
            return Err(Error::Interrupted);
        }
        let mut entry = archive.by_index(index).map_err(|cause| refuse(&cause))?;
        let name = entry
            .name()
            .map_err(|cause| refuse(&cause))?
            .replace('\\', "/");
        if !folder::is_downward(Path::new(&name)) {
            return Err(refuse(&format!(
                "the entry {name:?} leads outside the package"
            )));
        }
        if entry.is_symlink() {
            return Err(refuse(&format!(
                "the entry {name:?} is a link; pack the file itself"
            )));
        }
        let target = into.join(&name);
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let mut write = || {
            if name.ends_with('/') {
                return fs::create_dir_all(&target).map(|()| 0);
            }
            fs::create_dir_all(target.parent().unwrap_or(into))?;
            let mut file = create_new_file(&target, executable)?;
            io::copy(&mut (&mut entry).take(room + 1), &mut file)
        };
        let written = write().map_err(|cause| refuse(&format!("{name:?}: {cause}")))?;
        room = room.checked_sub(written).ok_or_else(too_large)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// Unpacks what `fill` packs, under a limit of 1,000 bytes.
    fn round_trip(
        fill: impl FnOnce(&mut ZipWriter<File>),
    ) -> (tempfile::TempDir, Result<(), String>) {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("p.zip");
        let mut writer = ZipWriter::new(File::create(&path).unwrap());
        fill(&mut writer);
        writer.finish().unwrap();
        let result = extract(
            &mut open(&path).unwrap(),
            &path,
            &scratch.path().join("out"),
            ByteSize(1000),
        );
        (scratch, result.map_err(|error| error.to_string()))
    }

    fn add(writer: &mut ZipWriter<File>, name: &str, size: usize) {
        writer
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(&vec![b'x'; size]).unwrap();
    }

    #[test]
    fn the_size_limit_holds_to_the_byte() {
        let both = |second| {
            round_trip(|zip| {
                [("a", 600), ("b\\c", second)]
                    .into_iter()
                    .for_each(|(name, size)| add(zip, name, size))
            })
        };
        let (scratch, result) = both(400);
        assert_eq!(result, Ok(()));
        assert_eq!(fs::read(scratch.path().join("out/b/c")).unwrap().len(), 400);
        assert!(both(401).1.unwrap_err().contains("more than the limit"));
    }

    #[test]
    fn no_entry_lands_outside() {
        for name in ["../escaped", "a/../../escaped", "..\\escaped"] {
            let (scratch, result) = round_trip(|zip| add(zip, name, 1));
            assert!(result.unwrap_err().contains("leads outside"), "{name}");
            assert!(!scratch.path().join("escaped").exists());
        }
        let (_scratch, result) = round_trip(|zip| {
            zip.add_symlink("up", "..", SimpleFileOptions::default())
                .unwrap()
        });
        assert!(result.unwrap_err().contains("is a link"));
    }
}
