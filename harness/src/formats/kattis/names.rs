//! The names that a judge ignores, as if the files were not in the package.

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::Package;
use crate::formats::folder::Folder;

/// Hidden names are ignored in every format, so they are not tested here.
pub(super) fn is_ignored(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    // The format lists this ending, although its rule for names forgets it.
    let name = name.strip_suffix(b".c++").unwrap_or(name);
    let is_legal = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    name.starts_with(b"-") || !name.iter().all(is_legal)
}

/// A leading `-` switches a file off, and editors mark their backups with `~` and `#`. A legacy package
/// loses only these, because its rule for names is younger than many packages and their judges.
pub(super) fn is_set_aside(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes(), [b'-', ..] | [.., b'~' | b'#'])
}

/// Warns of each ignored name that looks like a test or a program.
pub(super) fn warn(folder: &Folder, package: &mut Package) {
    let is_meant = |path: &PathBuf| {
        let (whole, name) = (
            folder.name_of(path),
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        let matters = match whole.split_once('/') {
            Some(("data", _)) => name.ends_with(".in") || path.is_dir(),
            Some((place, _)) => place == "submissions" || place.contains("_validator"),
            None => false,
        };
        matters && !is_set_aside(OsStr::new(&*name))
    };
    let meant = folder.ignored().into_iter().filter(is_meant);
    let names = Vec::from_iter(meant.map(|path| folder.name_of(&path)));
    if let Some((first, rest)) = names.split_first() {
        let more = match rest.len() {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        package.oddities.push(format!(
            "a judge ignores {first}{more}: a name may have only letters, digits, `_`, `-` and `.`"
        ));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn backups_and_names_with_a_dash_in_front_are_set_aside() {
        let names = ["-a.py", "a.py~", "#a.py#", "a-b.py", "a b.py"];
        let found = names.map(|name| super::is_set_aside(name.as_ref()));
        assert_eq!(found, [true, true, true, false, false]);
    }

    #[test]
    fn only_the_formats_own_alphabet_is_read() {
        let is_ignored = |name: &str| super::is_ignored(name.as_ref());
        for name in ["-old.py", "v.py~", "1 copy.in", "åke.cpp", "a+b.c++"] {
            assert!(is_ignored(name), "{name}");
        }
        for name in ["__main__.py", "01-max.n_5.in", "a.c++", "A.C"] {
            assert!(!is_ignored(name), "{name}");
        }
    }
}
