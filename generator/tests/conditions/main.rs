//! Each form of condition, set and repeat against a checker that is written by hand.

mod forms;
mod messages;
mod promises;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use forms::{FORMS, Form};
use hackwood_generator::{Recipe, Size, Spec, Strictness, Trial, Value};

fn spec(source: &str) -> Spec {
    let spec =
        Spec::parse(source).unwrap_or_else(|error| panic!("{}", error.render("spec", source)));
    let group = spec
        .groups()
        .first()
        .map(|name| spec.in_group(name).unwrap());
    group.unwrap_or(spec)
}

fn text(spec: &Spec, value: &Value) -> String {
    String::from_utf8(spec.to_bytes(value)).unwrap()
}

fn sample(spec: &Spec, recipe: &Recipe) -> Value {
    spec.sample(recipe)
        .unwrap_or_else(|error| panic!("{}\n{recipe}\n{error}", spec.source()))
}

fn small_samples(spec: &Spec, count: u64) -> impl Iterator<Item = Value> {
    (0..count).map(|index| {
        sample(
            spec,
            &Recipe::new(1)
                .sized(Size::UpTo(1 + index % 9))
                .swarm(spec, index),
        )
    })
}

/// Each input that differs in one token, or that has one line more or fewer.
fn neighbours(input: &str) -> Vec<String> {
    let lines = Vec::from_iter(input.lines().map(|line| Vec::from_iter(line.split(' '))));
    let mut tokens = BTreeSet::from(["-1", "0", "1", "2", "3", "4", "5", "9", "a", "ab", "<>"]);
    tokens.extend(lines.iter().flatten().filter(|token| !token.is_empty()));
    let mut all = Vec::new();
    for (row, line) in lines.iter().enumerate() {
        for (column, token) in
            (0..line.len()).flat_map(|column| tokens.iter().map(move |token| (column, token)))
        {
            let mut changed = lines.clone();
            changed[row][column] = token;
            all.push(changed);
        }
        all.push([&lines[..row], &lines[row + 1..]].concat());
        all.push([&lines[..=row], &lines[row..]].concat());
    }
    Vec::from_iter(
        all.iter()
            .map(|lines| lines.iter().map(|line| line.join(" ") + "\n").collect()),
    )
}

#[test]
fn every_sample_is_legal() {
    for form in FORMS {
        let spec = spec(form.spec);
        let sweep = Recipe::new(2).sized(Size::UpTo(150)).sweep(&spec);
        let medium = sweep.iter().step_by(3).map(|recipe| sample(&spec, recipe));
        let inputs = BTreeSet::from_iter(
            small_samples(&spec, 150)
                .chain(medium)
                .map(|value| text(&spec, &value)),
        );
        for input in &inputs {
            assert!(form.accepts(input), "{}\n{input}", form.spec);
        }
        assert!(
            inputs.len() > 30,
            "{} gave {} inputs",
            form.spec,
            inputs.len()
        );
    }
}

#[test]
fn the_reader_accepts_exactly_what_the_checker_does() {
    for form in FORMS {
        let (spec, mut verdicts) = (spec(form.spec), BTreeSet::new());
        for input in small_samples(&spec, 12).flat_map(|value| neighbours(&text(&spec, &value))) {
            let read = spec.read(input.as_bytes(), Strictness::Strict);
            assert_eq!(
                read.is_ok(),
                form.accepts(&input),
                "{}\n{input}{read:?}",
                form.spec
            );
            verdicts.insert(read.is_ok());
            if let Ok(value) = read {
                assert_eq!(text(&spec, &value), input);
                let loose = input.replace('\n', " \r\n");
                assert_eq!(
                    spec.read(loose.as_bytes(), Strictness::AnyWhitespace),
                    Ok(value)
                );
            }
        }
        assert_eq!(verdicts.len(), 2, "{}", form.spec);
    }
}

#[test]
fn listings_hold_only_legal_inputs_and_none_twice() {
    for form in FORMS {
        let (spec, mut listed) = (spec(form.spec), BTreeSet::new());
        for size in 1..=4 {
            spec.enumerate(size, &mut |value| {
                let input = text(&spec, value);
                assert!(
                    form.accepts(&input) && listed.insert(input.clone()),
                    "{}\n{input}",
                    form.spec
                );
                if listed.len() % 500 == 0 {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        }
        assert!(listed.len() > 2, "{}", form.spec);
    }
}

#[test]
fn shrinking_tries_only_legal_inputs_and_reaches_the_least() {
    for form @ Form { least, .. } in FORMS {
        let spec = spec(form.spec);
        let large = sample(&spec, &Recipe::new(5).sized(Size::UpTo(40)));
        let shrunk = spec.shrink(large, &mut |value| {
            assert!(
                form.accepts(&text(&spec, value)),
                "{}\n{}",
                form.spec,
                text(&spec, value)
            );
            Trial::Fails
        });
        assert_eq!(text(&spec, &shrunk), *least, "{}", form.spec);
    }
}

/// Runs the validator in `sys.argv[1]` on each NUL-separated input, and prints the exit codes.
const DRIVER: &str = "
import io, sys
program = compile(open(sys.argv[1]).read(), 'validator', 'exec')
sys.stderr = io.StringIO()
for case in open(sys.argv[2], 'rb').read().split(b'\\0'):
    sys.stdin = io.TextIOWrapper(io.BytesIO(case))
    try:
        exec(program, {})
    except SystemExit as end:
        print(end.code)
    except Exception as error:
        print(repr(error))
";

#[test]
fn the_exported_validator_accepts_exactly_what_the_checker_does() {
    let folder = tempfile::tempdir().unwrap();
    let [program, cases] = ["validator.py", "cases"].map(|name| folder.path().join(name));
    for form in FORMS {
        let spec = spec(form.spec);
        let legal = Vec::from_iter(small_samples(&spec, 5).map(|value| text(&spec, &value)));
        let inputs = Vec::from_iter(
            legal
                .iter()
                .flat_map(|input| neighbours(input))
                .chain(legal.clone()),
        );
        std::fs::write(&program, spec.to_validator()).unwrap();
        std::fs::write(&cases, inputs.join("\0")).unwrap();
        let python = std::process::Command::new("python3")
            .args(["-c", DRIVER])
            .args([&program, &cases])
            .output();
        let python = python.expect("this test needs python3");
        let codes = String::from_utf8(python.stdout).unwrap();
        assert_eq!(
            codes.lines().count(),
            inputs.len(),
            "{}",
            String::from_utf8_lossy(&python.stderr)
        );
        for (input, code) in inputs.iter().zip(codes.lines()) {
            assert_eq!(
                code,
                if form.accepts(input) { "42" } else { "43" },
                "{}\n{input}",
                form.spec
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn an_emitted_generator_prints_a_small_input_exactly_and_a_large_one_legally() {
    let (mut sources, mut expected) = (Vec::new(), Vec::new());
    for form in FORMS {
        let spec = spec(form.spec);
        for size in [6, 30_000] {
            let value = sample(&spec, &Recipe::new(3).sized(Size::UpTo(size)));
            let own = spec.emit_generators(&value);
            expected.push((
                form,
                sources.len()..sources.len() + own.len().min(2),
                (size == 6).then(|| text(&spec, &value)),
            ));
            sources.extend(own.into_iter().take(2));
        }
    }
    // One program for all is many times quicker to compile.
    let includes = sources
        .iter()
        .flat_map(|source| source.lines())
        .filter(|line| line.starts_with("#include"));
    let mut joined = String::from_iter(
        BTreeSet::from_iter(includes)
            .into_iter()
            .map(|line| format!("{line}\n")),
    );
    let mut calls = String::new();
    for (index, source) in sources.iter().enumerate() {
        joined += &format!(
            "namespace p{index} {{\n{}}}\n",
            source.replace("int main()", "void print()")
        );
        calls += &format!("if (std::atoi(v[1]) == {index}) p{index}::print();\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let [source, binary] = ["all.cpp", "all"].map(|name| folder.path().join(name));
    std::fs::write(
        &source,
        format!("{joined}int main(int, char** v) {{\n{calls}}}\n"),
    )
    .unwrap();
    let mut compiler = std::process::Command::new("g++");
    compiler
        .args(["-std=c++11", "-pedantic", "-Wall", "-Werror", "-o"])
        .args([&binary, &source]);
    let compiled = compiler.output().expect("this test needs g++");
    assert!(
        compiled.status.success(),
        "{}",
        String::from_utf8_lossy(&compiled.stderr)
    );
    let mut illegal = Vec::new();
    for (form, mut programs, exact) in expected {
        let output = |index: usize| {
            let run = std::process::Command::new(&binary)
                .arg(index.to_string())
                .output();
            String::from_utf8(run.unwrap().stdout).unwrap()
        };
        match exact {
            Some(exact) => assert_eq!(output(programs.start), exact, "{}", form.spec),
            None => illegal
                .extend((!programs.any(|index| form.accepts(&output(index)))).then_some(form.spec)),
        }
    }
    assert_eq!(illegal, [""; 0]);
}
