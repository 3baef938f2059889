//! The Python validator against the reader, on legal inputs and on every small edit of them.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::{Spec, Strictness};

const EXAMPLES: &[(&str, &str)] = &[
    (
        "n: 1..4; parents(n, base: 0); u: 0..n-1, v: 0..n-1; require u < v",
        "4\n0 1 0\n1 3\n",
    ),
    ("n: 1..4; parents(n)", "1\n\n"),
    (
        "n: 1..4; tree(n, weights: -1..2, weights: 0..n)",
        "4\n1 2 -1 0\n3 2 2 4\n4 1 0 1\n",
    ),
    (
        "t: 1..3; repeat t { n: 1..4; tree(n); s: string(n, \"WN\"); require count(s, \"N\") >= 1; \
         require component(s, \"W\") <= 2 }; require sum(n) <= 5",
        "2\n4\n1 2\n2 3\n3 4\nWWNN\n1\nN\n",
    ),
    (
        "n: 1..4, m: 0..4; graph(n, m, connected)",
        "3 3\n1 2\n2 3\n3 1\n",
    ),
    (
        "n: 1..4, m: 0..4; graph(n, m, directed, acyclic)",
        "3 3\n1 2\n2 3\n1 3\n",
    ),
    (
        "n: 1..4, m: 0..4; graph(n, m, acyclic)",
        "4 3\n1 2\n2 3\n1 4\n",
    ),
    (
        "n: 1..4, m: 0..4; graph(n, m, loops, multi, base: 0)",
        "2 3\n0 0\n0 1\n1 0\n",
    ),
    (
        "n: 0..3; a: ints(n, -1..3, sorted); ints(n, 0..3, distinct); permutation(n); require sum(a) % 3 != 1",
        "3\n-1 1 2\n3 0 2\n2 3 1\n",
    ),
    (
        "r: 1..2, c: 1..2; grid(r, c, \".W\"); string(0..2, \"WN\"); real(-1..2, digits: 2)",
        "2 2\n.W\nW.\nN\n-0.10\n",
    ),
    (
        "n: 0..4, k: 0..2^n, ints(n / 2, 0..(k - 5) / -2); require k == 0 or n % k == 0",
        "4 2 1 0\n",
    ),
    (
        "q: 0..3; repeat q { either { \"W\", l: 0..2, r: l+1..3 } or { \"N\" } or { x: 1..3 } }; require sum(x) <= 2",
        "3\nW 1 3\nN\n2\n",
    ),
];

/// Runs the validator in `sys.argv[1]` on each NUL-separated input, and prints the exit codes.
const DRIVER: &str = "
import io, sys
program = compile(sys.argv[1], 'validator', 'exec')
sys.stderr, report = io.StringIO(), sys.stderr
for case in sys.stdin.buffer.read().split(b'\\0'):
    sys.stdin = io.TextIOWrapper(io.BytesIO(case))
    try:
        exec(program, {})
    except SystemExit as end:
        print(end.code)
    except Exception as error:
        print(repr(error), file=report)
";

fn edits(input: &str) -> Vec<String> {
    let mut edited = vec![input.to_owned()];
    for at in 0..=input.len() {
        for text in [
            "", "0", "1", "2", "3", "4", "-", ".", "W", "N", " ", "\n", "\r",
        ] {
            let (before, after) = input.split_at(at);
            edited.push(format!("{before}{text}{after}"));
            edited.extend(after.get(1..).map(|rest| format!("{before}{text}{rest}")));
        }
    }
    edited
}

/// What the validator of a spec exits with on each input.
pub(crate) fn exit_codes(spec: &Spec, inputs: &[String]) -> Vec<String> {
    let mut python = Command::new("python3")
        .args(["-c", DRIVER, &spec.to_validator()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("this test needs python3");
    python
        .stdin
        .take()
        .unwrap()
        .write_all(inputs.join("\0").as_bytes())
        .unwrap();
    let codes = String::from_utf8(python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(codes.lines().count(), inputs.len(), "{}", spec.source());
    codes.lines().map(str::to_owned).collect()
}

#[test]
fn the_python_validator_accepts_exactly_what_the_reader_does() {
    for (source, legal) in EXAMPLES {
        let spec = Spec::parse(source).unwrap();
        spec.read(legal.as_bytes(), Strictness::Strict).unwrap();
        let inputs = edits(legal);
        for (input, code) in inputs.iter().zip(exit_codes(&spec, &inputs)) {
            let expected = if spec.read(input.as_bytes(), Strictness::Strict).is_ok() {
                "42"
            } else {
                "43"
            };
            assert_eq!(code, expected, "{source}\n{input:?}");
        }
    }
}
