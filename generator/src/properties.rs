//! Seeded properties of the whole language, over the manual's specs and over random ones.

use crate::Strictness::{AnyWhitespace, Strict};
use crate::examples::from_manual;
use crate::stream::Stream;
use crate::{Recipe, Size, Spec, Value};
use std::collections::BTreeSet;

fn assert_reads_back(spec: &Spec, value: &Value) {
    assert_eq!(spec.check(value), Ok(()), "{}", spec.source());
    let bytes = spec.to_bytes(value);
    for strictness in [Strict, AnyWhitespace] {
        assert_eq!(
            spec.read(&bytes, strictness).as_ref(),
            Ok(value),
            "{}",
            spec.source()
        );
    }
}

/// A few random insertions, deletions and copies.
fn mutated(original: &[u8], pieces: &[&str], stream: &mut Stream) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=stream.below(3) {
        let start = stream.index(bytes.len() + 1);
        let end = (start + stream.index(4)).min(bytes.len());
        let piece = match stream.below(3) {
            0 => &[],
            1 => &original[stream.index(original.len())..][..1],
            _ => stream.pick(pieces).as_bytes(),
        };
        bytes.splice(start..end, piece.iter().copied());
    }
    bytes
}

#[test]
fn every_sample_is_legal_and_reads_back() {
    for (spec, _) in from_manual() {
        for index in 0..100 {
            let recipe = Recipe::new(1)
                .sized(Size::UpTo(1 + index % 20))
                .swarm(&spec, index);
            assert_reads_back(&spec, &spec.sample(&recipe).unwrap());
        }
    }
}

#[test]
fn a_mutated_input_is_refused_in_printable_words_or_reads_back() {
    let pieces = [
        " ",
        "\n",
        "\r",
        "-",
        "0",
        ".",
        "\u{1b}",
        "\0",
        "é",
        "99999",
        "99999999999999999999",
    ];
    let mut stream = Stream::new(2, 0);
    for (spec, input) in from_manual() {
        for _ in 0..2000 {
            let input = mutated(input.as_bytes(), &pieces, &mut stream);
            for strictness in [Strict, AnyWhitespace] {
                match spec.read(&input, strictness) {
                    Ok(value) => assert_reads_back(&spec, &value),
                    Err(error) => assert!(!error.cause.contains(char::is_control)),
                }
            }
        }
    }
}

#[test]
fn a_mutated_spec_is_refused_in_printable_words_or_lists_legal_inputs() {
    let pieces = [
        "(", ")", "{", "}", "\"", ";", ",", "-", "^", "%n", "/n", "0", "e18", "..", "“", "\u{1b}",
        " or ", "sum(n)",
    ];
    let mut stream = Stream::new(3, 0);
    for (original, _) in from_manual() {
        for _ in 0..400 {
            let bytes = mutated(original.source().as_bytes(), &pieces, &mut stream);
            let source = String::from_utf8_lossy(&bytes);
            match Spec::parse(&source) {
                Ok(spec) => {
                    spec.enumerate(2, &mut |value| {
                        assert_eq!(spec.check(value), Ok(()), "{source}");
                        std::ops::ControlFlow::Break(())
                    });
                }
                Err(error) => assert!(
                    !error
                        .render("spec", &source)
                        .contains(|c: char| c.is_control() && c != '\n')
                ),
            }
        }
    }
}

fn random_expression(names: &[&str], depth: u32, stream: &mut Stream) -> String {
    if depth == 0 || stream.one_in(3) {
        return if stream.one_in(3) {
            format!("({})", stream.between(-3, 3))
        } else {
            stream.pick(names).to_owned()
        };
    }
    let [left, right] = [(); 2].map(|()| random_expression(names, depth - 1, stream));
    match stream.pick(&["+", "-", "*", "/", "%", "^", "min", "max"]) {
        function @ ("min" | "max") => format!("{function}({left}, {right})"),
        sign => format!("({left} {sign} {right})"),
    }
}

/// The reader never looks at intervals, and a branch of an either is never refused for being dead.
#[test]
fn narrowing_never_loses_a_legal_input() {
    let mut stream = Stream::new(4, 0);
    let (mut narrowed, mut refused) = (0, 0);
    for _ in 0..1500 {
        let [least, greatest] = [(); 2].map(|()| random_expression(&["a"], 2, &mut stream));
        let [left, right] =
            [(); 2].map(|()| random_expression(&["a", "b", "sum(c)", "max(c)"], 2, &mut stream));
        let relation = stream.pick(&["<", "<=", "==", "!="]);
        let source = format!(
            "a: -2..2; b: max({least}, -2)..min({greatest}, 2); repeat b % 2 + 1 {{ c: -1..1 }}; require {left} {relation} {right}"
        );
        let Ok(lenient) = Spec::parse(&format!("either {{ \"x\" }} or {{ {source} }}")) else {
            continue;
        };
        let tails = ["-1", "0", "1"]
            .into_iter()
            .flat_map(|c| ["", "-1\n", "0\n", "1\n"].map(|d| format!("{c}\n{d}")));
        let candidates = tails.flat_map(|tail| {
            (0..25).map(move |ab| format!("{}\n{}\n{tail}", ab / 5 - 2, ab % 5 - 2).into_bytes())
        });
        let legal: BTreeSet<_> = candidates
            .filter(|input| lenient.read(input, Strict).is_ok())
            .collect();
        let listed = Spec::parse(&source).map(|spec| {
            narrowed +=
                usize::from(spec.items[0].interval.greatest - spec.items[0].interval.least < 4);
            spec.all_shorter(5, 1000)
                .unwrap()
                .iter()
                .map(|value| spec.to_bytes(value))
                .collect::<BTreeSet<_>>()
        });
        refused += usize::from(listed.is_err());
        assert_eq!(listed.unwrap_or_default(), legal, "{source}");
    }
    assert!(
        narrowed > 100 && refused > 10,
        "{narrowed} narrowed, {refused} refused"
    );
}
