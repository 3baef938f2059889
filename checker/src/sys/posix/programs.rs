//! How programs are named and found, and the variables that they need.

/// The name of a built executable.
pub(crate) const BINARY: &str = "a.out";
pub(crate) const SHELL: &str = "/bin/sh";
/// Whether the system reads the `#!` line of a script.
pub(crate) const STARTS_SCRIPTS: bool = true;
/// What stands between the folders in a variable such as PATH.
pub(crate) const LIST_SEPARATOR: &str = ":";
/// The variable that lists the folders of shared libraries, and what their names contain.
pub(crate) const LIBRARY_VARIABLE: &str = "LD_LIBRARY_PATH";
pub(crate) const LIBRARY_SUFFIX: &str = ".so";
/// The variables that name a program's home and temporary folder.
pub(crate) const FOLDER_VARIABLES: [&str; 2] = ["HOME", "TMPDIR"];
/// The variable, with its value, that makes programs read and write UTF-8.
pub(crate) const UTF8_VARIABLE: (&str, &str) = ("LANG", "C.UTF-8");
/// By these, the compilers of macOS find their headers.
pub(crate) const INHERITED_VARIABLES: [&str; 2] = ["DEVELOPER_DIR", "SDKROOT"];
pub(crate) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Where the user's own headers are installed.
pub(crate) const LOCAL_HEADERS: Option<&str> = Some("/usr/local/include");
/// Folders that hold many programs, and often the user's projects too.
pub(crate) const SHARED_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];
/// Where programs are installed for one user, relative to the home folder.
pub(crate) const USER_PREFIX: &str = ".local";
/// What follows Python's prefix in the paths of its standard modules.
pub(crate) const PYTHON_LIBRARY: &str = "/lib";

/// The files that a program's name may stand for, best first.
pub(crate) fn program_files(name: &str) -> Vec<String> {
    vec![name.to_owned()]
}

/// A command that prints this text and ends.
pub fn print_command(text: &str) -> Vec<String> {
    ["printf", "%s", text].map(String::from).into()
}
