//! Runs the Python validators and the C++ generators that a spec exports.

use std::io::Write;
use std::process::{Command, Stdio};

use super::*;

/// Runs the validator in `sys.argv[1]` on each NUL-separated input, and prints the exit codes.
const DRIVER: &str = "
import io, sys
program = compile(sys.argv[1], 'validator', 'exec')
sys.stderr = io.StringIO()
for case in sys.stdin.buffer.read().split(b'\\0'):
    sys.stdin = io.TextIOWrapper(io.BytesIO(case))
    try:
        exec(program, {})
    except SystemExit as end:
        print(end.code)
";

pub(super) fn accepted(spec: &Spec, inputs: &[String]) -> Vec<bool> {
    let mut python = Command::new("python3");
    python.args(["-c", DRIVER, &spec.to_validator()]);
    let python = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut python = python.expect("this test needs python3");
    let all = inputs.join("\0");
    python
        .stdin
        .take()
        .unwrap()
        .write_all(all.as_bytes())
        .unwrap();
    let codes = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(codes.lines().count(), inputs.len(), "{}", spec.source());
    codes.lines().map(|code| code == "42").collect()
}

/// What each source prints. They are compiled as one program, which is many times quicker.
fn outputs(sources: &[String]) -> Vec<Vec<u8>> {
    let includes = sources
        .iter()
        .flat_map(|source| source.lines())
        .filter(|line| line.starts_with("#include"));
    let mut joined = Vec::from_iter(BTreeSet::from_iter(includes)).join("\n");
    let mut calls = String::new();
    for (index, source) in sources.iter().enumerate() {
        let source = source.replace("int main()", "void print()");
        joined += &format!("\nnamespace p{index} {{\n{source}}}\n");
        calls += &format!("if (std::atoi(v[1]) == {index}) p{index}::print();\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let [source, binary] = ["all.cpp", "all"].map(|name| folder.path().join(name));
    std::fs::write(
        &source,
        format!("{joined}int main(int, char** v) {{\n{calls}}}\n"),
    )
    .unwrap();
    let run = |command: &mut Command| {
        let output = command.output().expect("this test needs g++");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    };
    let flags = [
        "-std=c++11",
        "-pedantic",
        "-Wall",
        "-Werror",
        "-ftrapv",
        "-o",
    ];
    run(Command::new("g++").arg(source).args(flags).arg(&binary));
    Vec::from_iter(
        (0..sources.len()).map(|index| run(Command::new(&binary).arg(index.to_string()))),
    )
}

/// For each spec and recipe, there is one program that prints just that input if it is to be
/// `exact`. Otherwise there are look-alikes, and the first and the last print legal inputs as large.
pub(super) fn assert_generators(cases: &[(&str, &str, bool)]) {
    let (mut sources, mut origins) = (Vec::new(), Vec::new());
    for &(source, recipe, exact) in cases {
        let spec = spec(source);
        let value = spec.sample(&recipe.parse().unwrap()).unwrap();
        let mut emitted = spec.emit_generators(&value);
        emitted.drain(1..emitted.len().max(2) - 1);
        origins.extend(emitted.iter().map(|_| (spec.clone(), value.clone(), exact)));
        sources.extend(emitted);
    }
    for (output, (spec, value, exact)) in outputs(&sources).iter().zip(origins) {
        let source = spec.source();
        let alike = spec.read(output, Strictness::Strict);
        let alike = alike.unwrap_or_else(|error| panic!("{source}: {error}"));
        assert_eq!(spec.tokens(&alike), spec.tokens(&value), "{source}");
        assert_eq!(alike == value, exact, "{source}");
    }
}
