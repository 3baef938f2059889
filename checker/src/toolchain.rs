//! Finds the real program behind a name, and the files that it needs in the sandbox.
//!
//! Version managers put shims on PATH, which are slow and want to write in the home folder. Each is
//! asked once, outside the sandbox and in the user's own folder, which program it stands for.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf, is_separator};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::BuildError;
use crate::build::{is_installed, shebang};
use crate::cache::stamp;
use crate::sys::backend;
use crate::sys::os::{self, is_executable};

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    /// Absolute, with links not resolved: a virtual environment and `clang++` depend on the name by
    /// which they are called.
    pub(crate) path: PathBuf,
    pub(crate) read: Vec<PathBuf>,
    /// Changes when the tool is replaced.
    pub(crate) identity: String,
    /// For Python, the folders of all modules but the standard ones.
    pub(crate) module_folders: Vec<PathBuf>,
    /// Those of them that a run would not find by itself, with another home and environment.
    pub(crate) python_path: Vec<PathBuf>,
}

type Lookup = Arc<OnceLock<Result<Tool, String>>>;

#[derive(Default)]
pub(crate) struct Toolchains(Mutex<HashMap<String, Lookup>>);

impl Toolchains {
    pub(crate) fn find(&self, name: &str) -> Result<Tool, BuildError> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lookup = Arc::clone(known.entry(name.to_owned()).or_default());
        drop(known);
        let found = lookup.get_or_init(|| resolve(name)).clone();
        found.map_err(|cause| match crate::interrupted() {
            true => BuildError::Interrupted,
            false => BuildError::Unsupported(cause),
        })
    }
}

/// A program's name without its folder.
pub(crate) fn file_name(program: &str) -> &str {
    program.rsplit(is_separator).next().unwrap_or(program)
}

/// A program's name without its folder and version: `python` for `/usr/bin/python3.11`.
pub(crate) fn plain_name(program: &str) -> &str {
    let name = file_name(program).trim_end_matches(env::consts::EXE_SUFFIX);
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.' || letter == '-')
}

/// Finds a program as a shell would. ccache is skipped, because it cannot write its cache in the
/// sandbox.
pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let is_ccache =
        |path: &Path| dunce::canonicalize(path).is_ok_and(|real| real.ends_with("ccache"));
    let folders = search_path("PATH");
    let found = os::program_files(name).into_iter().find_map(|file| {
        if file.contains(is_separator) {
            return Some(PathBuf::from(file)).filter(|path| is_executable(path));
        }
        let mut candidates = folders.iter().map(|folder| folder.join(&file));
        candidates.find(|path| is_executable(path) && (name == "ccache" || !is_ccache(path)))
    });
    std::path::absolute(found?).ok()
}

/// The folders in a variable such as PATH, made absolute. Empty entries are left out.
pub(crate) fn search_path(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    // A program in the working directory must not pass for a compiler.
    env::split_paths(&value)
        .filter(|folder| variable != "PATH" || folder.is_absolute())
        .filter_map(|folder| std::path::absolute(folder).ok())
        .collect()
}

/// What the tool prints on either stream.
pub(crate) fn ask(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let failed = |cause: &str| format!("{} does not work: {}", program.display(), cause.trim());
    let output = Command::new(program)
        .args(arguments)
        .stdin(Stdio::null())
        .output();
    let output = output.map_err(|error| failed(&error.to_string()))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    match (output.status.success(), output.stdout.is_empty()) {
        (true, false) => Ok(text(&output.stdout)),
        (true, true) => Ok(text(&output.stderr)),
        (false, _) => Err(failed(&crate::printable(&output.stderr))),
    }
}

/// The command of a Python package. It needs all that its own interpreter does, which may be in a
/// virtual environment. pip's folder for commands need not be on PATH, or may be behind a shim.
fn resolve_python_command(name: &str, package: &str) -> Result<Tool, String> {
    let with_interpreter = |script: PathBuf| {
        let interpreter = shebang(&script)?.into_iter().next()?;
        ["python", "pypy"]
            .contains(&plain_name(&interpreter))
            .then_some((script, interpreter))
    };
    let beside_python = || with_interpreter(resolve("python3").ok()?.path.with_file_name(name));
    let of_user = || {
        with_interpreter(
            env::home_dir()?
                .join(os::USER_PREFIX)
                .join("bin")
                .join(name),
        )
    };
    let found = on_path(name)
        .and_then(with_interpreter)
        .or_else(beside_python)
        .or_else(of_user);
    let (script, interpreter) = found.ok_or_else(|| {
        format!("{name} is not installed; `pipx install {package}` or `pip install {package}` installs it")
    })?;
    let mut tool = resolve(&interpreter)?;
    tool.identity += &stamp(&script);
    tool.read.push(script.clone());
    Ok(Tool {
        path: script,
        ..tool
    })
}

fn resolve(name: &str) -> Result<Tool, String> {
    if name == "pyctd" {
        return resolve_python_command(name, "checktestdata");
    }
    let found = on_path(name).ok_or_else(|| format!("{name} is not installed, or not on PATH"))?;
    let is_shim = !backend().is_binary(&found)
        || dunce::canonicalize(&found)
            .is_ok_and(|real| plain_name(&real.to_string_lossy()) != plain_name(name));
    let mut read = Vec::new();
    let (mut module_folders, mut python_path) = (Vec::new(), Vec::new());
    let path = match plain_name(name) {
        "python" | "pypy" => {
            // Python 2 runs this too.
            let script = "import sys; base = getattr(sys, 'base_prefix', sys.prefix); \
                 print('\\n'.join([sys.executable, base] + sys.path[1:]))";
            let answer = ask(&found, &["-c", script])?;
            let mut lines = answer.lines();
            let path = lines.next().map_or(found, PathBuf::from);
            let standard = format!("{}{}", lines.next().unwrap_or_default(), os::PYTHON_LIBRARY);
            let variable = env::var_os("PYTHONPATH").unwrap_or_default();
            let named = env::split_paths(&variable).filter(|_| !variable.is_empty());
            let real = |folder: &Path| dunce::canonicalize(Path::new(".").join(folder)).ok();
            let named = Vec::from_iter(named.filter_map(|folder| real(&folder)));
            let own_site = env::home_dir()
                .unwrap_or_default()
                .join(os::USER_PREFIX)
                .join("lib");
            for line in lines {
                let folder = PathBuf::from(line);
                let is_named = real(&folder).is_some_and(|real| named.contains(&real));
                if is_named || folder.starts_with(&own_site) {
                    python_path.push(folder.clone());
                }
                if is_named || !line.starts_with(&standard) || is_installed(&folder) {
                    module_folders.push(folder.clone());
                }
                read.extend(Some(folder).filter(|folder| !contains_user_files(folder)));
            }
            path
        }
        "rustc" => in_prefix(&ask(&found, &["--print", "sysroot"])?, "rustc"),
        "go" if is_shim => in_prefix(&ask(&found, &["env", "GOROOT"])?, "go"),
        "node" if is_shim => ask(&found, &["-p", "process.execPath"])?.trim_end().into(),
        _ => found,
    };
    // The Python of the Microsoft Store is an alias, which cannot be resolved.
    let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
    if !is_executable(&real) {
        return Err(format!(
            "{name} stands for {}, which is no program",
            path.display()
        ));
    }
    read.extend(installation(&path));
    read.extend(installation(&real));
    let identity = format!("{path:?} {}", stamp(&real));
    Ok(Tool {
        path,
        read,
        identity,
        module_folders,
        python_path,
    })
}

/// The program in the `bin` of a prefix that a tool has printed.
fn in_prefix(printed: &str, name: &str) -> PathBuf {
    Path::new(printed.trim_end())
        .join("bin")
        .join(name)
        .with_extension(env::consts::EXE_EXTENSION)
}

/// Whether a program that may read this folder could also read the user's own files.
pub(crate) fn contains_user_files(folder: &Path) -> bool {
    let home = env::home_dir().unwrap_or_default();
    let places = [
        home.join(os::USER_PREFIX),
        home.join(".cargo"),
        env::current_dir().unwrap_or_default(),
        env::temp_dir(),
    ];
    let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let holds = |place: &PathBuf| {
        dunce::canonicalize(place)
            .as_ref()
            .unwrap_or(place)
            .starts_with(&folder)
    };
    os::SHARED_PREFIXES
        .iter()
        .any(|prefix| folder == Path::new(prefix))
        || places.iter().any(holds)
}

/// A program in `PREFIX/bin` needs `PREFIX`, or just its libraries where the prefix is shared.
fn installation(program: &Path) -> Vec<PathBuf> {
    let folder = program.parent().filter(|folder| folder.ends_with("bin"));
    match folder.and_then(Path::parent) {
        Some(prefix) if contains_user_files(prefix) => {
            vec![
                program.to_owned(),
                prefix.join("lib"),
                prefix.join("pyvenv.cfg"),
            ]
        }
        Some(prefix) => vec![prefix.to_owned()],
        None => vec![program.to_owned()],
    }
}
