//! How programs are named and found, and the variables that they need.

use std::path::Path;

/// The name of a built executable.
pub(crate) const BINARY: &str = "a.exe";
/// Git for Windows and MSYS2 bring one.
pub(crate) const SHELL: &str = "sh";
/// Whether the system reads the `#!` line of a script.
pub(crate) const STARTS_SCRIPTS: bool = false;
/// What stands between the folders in a variable such as PATH.
pub(crate) const LIST_SEPARATOR: &str = ";";
/// DLLs are found on PATH, which is passed on anyway. So this variable is seldom set.
pub(crate) const LIBRARY_VARIABLE: &str = "LD_LIBRARY_PATH";
pub(crate) const LIBRARY_SUFFIX: &str = ".dll";
/// The variables that name a program's home and temporary folder.
pub(crate) const FOLDER_VARIABLES: [&str; 5] = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"];
/// The variable, with its value, that makes Python read and write UTF-8. There is none for all programs.
pub(crate) const UTF8_VARIABLE: (&str, &str) = ("PYTHONUTF8", "1");
/// Python does not start without the first. rustc finds Microsoft's linker by the last five.
pub(crate) const INHERITED_VARIABLES: [&str; 10] = [
    "SystemRoot",
    "SystemDrive",
    "ComSpec",
    "PATHEXT",
    "JAVA_HOME",
    "ProgramFiles",
    "ProgramFiles(x86)",
    "ProgramData",
    "VCINSTALLDIR",
    "LIB",
];
pub(crate) const SYSTEM_PATH: [&str; 0] = [];
pub(crate) const LOCAL_HEADERS: Option<&str> = None;
pub(crate) const SHARED_PREFIXES: [&str; 0] = [];
/// Where programs are installed for one user, relative to the home folder.
pub(crate) const USER_PREFIX: &str = r"AppData\Roaming\Python";
/// What follows Python's prefix in the paths of its standard modules.
pub(crate) const PYTHON_LIBRARY: &str = "";

const EXTENSIONS: [&str; 3] = ["exe", "bat", "cmd"];

pub(crate) fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        && path.is_file()
}

/// The files that a program's name may stand for, best first.
pub(crate) fn program_files(name: &str) -> Vec<String> {
    // A script's first line may name a program such as `/usr/bin/python3`.
    let name = name
        .strip_prefix('/')
        .and_then(|path| path.rsplit('/').next())
        .unwrap_or(name);
    // Python's installer adds no `python3`. The one that Windows has only opens the Store.
    let names: &[&str] = if name == "python3" {
        &["py", "python", name]
    } else {
        &[name]
    };
    let files = names
        .iter()
        .flat_map(|name| EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    files.chain([name.to_owned()]).collect()
}

/// A command that prints the words of this text, without the letters that `cmd` would obey, and ends.
pub fn print_command(text: &str) -> Vec<String> {
    let text = text.replace(['"', '%', '&', '<', '>', '^', '|'], "");
    let line = if text.trim().is_empty() {
        "exit 0".into()
    } else {
        format!("echo {text}")
    };
    ["cmd", "/d/q/c"]
        .into_iter()
        .chain(line.split_whitespace())
        .map(String::from)
        .collect()
}
