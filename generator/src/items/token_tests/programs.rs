//! The exported Python validator, and the C++ programs of `--emit-generator`.

use super::*;
use crate::codegen::cpp::tests::{has_compiler, outputs};
use crate::codegen::python::tests::exit_codes;

#[test]
fn the_python_validator_accepts_exactly_the_legal_inputs() {
    for case in CASES {
        let spec = spec(case.source);
        let inputs = mutants(&spec, 250);
        for (input, code) in inputs.iter().zip(exit_codes(&spec, &inputs)) {
            let expected = if case.accepts(input) { "42" } else { "43" };
            assert_eq!(code, expected, "{}\n{input}", case.source);
        }
    }
}

#[test]
fn the_python_validator_takes_long_tokens() {
    let spec = spec(r#"big(1..10^200000 - 1); string(1..1e5, pattern: "(a+)+b")"#);
    let (nines, letters) = ("9".repeat(200_000), "a".repeat(50_000));
    let inputs = [
        format!("{nines}\n{letters}b\n"),
        format!("{nines}\n{letters}a\n"),
        format!("1{}\nab\n", "0".repeat(200_000)),
    ];
    assert_eq!(exit_codes(&spec, &inputs), ["42", "43", "43"]);
}

#[test]
fn a_small_input_is_printed_exactly() {
    let printed = |case: &Case| {
        let spec = spec(case.source);
        let value = sample(&spec, &Recipe::new(1).sized(Size::UpTo(20)));
        let [source] = spec.emit_generators(&value).try_into().unwrap();
        (source, spec.to_bytes(&value))
    };
    let (sources, inputs): (Vec<_>, Vec<_>) = CASES.iter().map(printed).unzip();
    if has_compiler() {
        assert_eq!(outputs(&sources), inputs);
    }
}

#[test]
fn a_large_input_gets_legal_look_alikes_as_long() {
    const PADDING: usize = 45_000;
    let (mut sources, mut origins) = (Vec::new(), Vec::new());
    // Fixed text takes most of a program's room, so that small inputs are already too large.
    let padding = format!("\"{}\"; ", "x".repeat(1500)).repeat(PADDING / 1500);
    for source in [
        r#"w: words(2000, 1..10, "ab", distinct); repeat 1200 { one_of(w), one_of("L", "R") }"#,
        r#"repeat 1200 { s: string(1..20, pattern: "[A-Z]([a-z]\d)*") }; repeat 1200 { one_of(s) }"#,
        r#"brackets(20000, "()[]"); a: ints(3000, 1..1e9); x: one_of(a), 1..x"#,
        "n: 30..30; repeat 400 { l: big(-7^40..10^n), big(l..2 * 10^n - 1) }; big(1..10^12000)",
    ] {
        let spec = spec(&format!("{padding}{source}"));
        let value = sample(&spec, &"sizes=uniform".parse().unwrap());
        let emitted = spec.emit_generators(&value);
        assert!(emitted.len() > 1, "{source}");
        for index in [0, emitted.len() - 1] {
            origins.push((
                source,
                spec.clone(),
                (index == 0).then(|| spec.to_bytes(&value).len()),
            ));
            sources.push(emitted[index].clone());
        }
    }
    if !has_compiler() {
        return;
    }
    for (output, (source, spec, len)) in outputs(&sources).iter().zip(origins) {
        if let Err(error) = spec.read(output, Strictness::Strict) {
            panic!("{source}: {error}");
        }
        assert!(
            len.is_none_or(|len| output.len().abs_diff(len) < (len - PADDING) / 5),
            "{source}"
        );
    }
}
