//! Confines files and signals with Landlock.

use std::path::{Path, PathBuf};
use std::{fs, io, ptr};

use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::sys::Access;

/// The first version that confines signals.
pub(super) const SCOPES: i64 = 6;

/// Only some folders under these are readable. Containers often keep projects, with their answers,
/// in `/usr/src`.
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const INSTALLED: [&str; 8] = [
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share",
];

/// Runtimes read `/proc/self`, which is another folder in each run, so all of `/proc` is open.
/// Landlock itself hides the memory, environment and descriptors of processes outside.
const SYSTEM: [&str; 10] = [
    "/nix/store",
    "/gnu/store",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/random",
    "/dev/urandom",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
];
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// Runtimes need the files in `/etc` whose names start like this. The others may hold secrets.
const SETTINGS: &str = "ld.so ld-musl locale localtime timezone passwd group nsswitch os-release \
    crypto-policies java python pypy perl ruby php mono clang";

/// The kernel's version of Landlock, or less than 1 if it has none.
pub(super) fn version() -> i64 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    }
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths = SYSTEM.map(PathBuf::from).to_vec();
    for prefix in PREFIXES {
        paths.extend(INSTALLED.map(|name| Path::new(prefix).join(name)));
    }
    for entry in fs::read_dir("/etc").into_iter().flatten().flatten() {
        let name = entry.file_name();
        let starts = |start: &str| name.as_encoded_bytes().starts_with(start.as_bytes());
        if SETTINGS.split(' ').any(starts) {
            paths.push(entry.path());
        }
    }
    paths
}

/// Applies the rules that this kernel supports. Paths that do not exist are ignored.
pub(super) fn restrict(access: &Access, scratch: &Path) -> io::Result<()> {
    let abi = ABI::V6;
    let (read, all) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
    let own = all & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    let in_scratch = if access.read_only { read } else { own };
    let folders = access.list.iter().filter(|path| path.is_dir());
    let apply = || -> Result<_, RulesetError> {
        Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(abi))?
            .create()?
            .add_rules(path_beneath_rules(system_paths(), read))?
            .add_rules(path_beneath_rules(&access.read, read))?
            .add_rules(path_beneath_rules(folders, AccessFs::ReadDir))?
            .add_rules(path_beneath_rules(DEVICES, own))?
            .add_rules(path_beneath_rules(&access.write, own))?
            .add_rules(path_beneath_rules([scratch], in_scratch))?
            .restrict_self()
    };
    apply().map(drop).map_err(io::Error::other)
}
