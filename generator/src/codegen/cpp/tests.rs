//! Compiles what is emitted with g++, and reads what it prints.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::graph::Forest;
use crate::{Recipe, Strictness};

pub(crate) fn has_compiler() -> bool {
    let found = Command::new("g++").arg("--version").output().is_ok();
    if !found {
        eprintln!("skipped: g++ is not installed");
    }
    found
}

/// The sanitizer is slow to compile, so it is kept for programs of a moderate size.
fn compile(source: &str, binary: &Path) {
    let path = binary.with_extension("cpp");
    std::fs::write(&path, source).unwrap();
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++11", "-pedantic", "-Wall", "-Werror"]);
    if source.len() < 50_000 {
        compiler.args(["-fsanitize=undefined", "-fno-sanitize-recover"]);
    }
    let output = compiler.arg(path).arg("-o").arg(binary).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{log}");
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}");
    output.stdout
}

/// What each source prints. They are compiled as one program, which is many times quicker.
pub(crate) fn outputs(sources: &[String]) -> Vec<Vec<u8>> {
    let (includes, _) = PREAMBLE.split_once("\n\n").unwrap();
    let (mut joined, mut calls) = (format!("{includes}\n"), String::new());
    for (index, source) in sources.iter().enumerate() {
        assert!(source.len() <= 64_000);
        assert!(source.lines().all(|line| line.len() < 2000));
        let source = source.replace("int main()", "void print()");
        joined += &format!("namespace p{index} {{\n{source}}}\n");
        calls += &format!("if (std::atoi(v[1]) == {index}) p{index}::print();\n");
    }
    joined += &format!("int main(int, char** v) {{\n{calls}}}\n");
    let folder = tempfile::tempdir().unwrap();
    let binary = folder.path().join("generators");
    compile(&joined, &binary);
    let each = 0..sources.len();
    Vec::from_iter(each.map(|index| run(Command::new(&binary).arg(index.to_string()))))
}

fn read(source: &str, text: &[u8]) -> (Spec, Value) {
    let spec = Spec::parse(source).unwrap();
    let value = spec.read(text, Strictness::Strict);
    let value = value.unwrap_or_else(|error| panic!("{source}: {error}"));
    (spec, value)
}

const ARRAY: &str = "n: 1..2e5; ints(n, -9e18..9e18)";

fn array(values: impl Iterator<Item = i64>) -> String {
    let values = Vec::from_iter(values.map(|value| value.to_string()));
    format!("{}\n{}\n", values.len(), values.join(" "))
}

#[test]
fn a_source_stands_alone_and_prints_every_kind_of_item() {
    let source = r#"int: 0..9, real(-1..1, digits: 3); ints(int / 2, -9223372036854775808..0)
        s: string(0..99, "?()/%\\"); grid(2, len(s) % 4, ".#"); tree(2, weights: 1..9, base: 0)
        parents(3); permutation(2); graph(3, 1, directed); ints(0, 1..1)
        repeat 2 { either { "a ??/", 1..3 } or { "b" } }"#;
    let text =
        b"5 -0.050\n-9223372036854775808 0\n??/%\\(\n.#\n##\n1 0 7\n1 2\n2 1\n3 1\n\nb\na ??/ 2\n";
    let (spec, value) = read(source, text);
    let [source] = &spec.emit_generators(&value)[..] else {
        panic!("an exact program needs no look-alikes");
    };
    if has_compiler() {
        let folder = tempfile::tempdir().unwrap();
        let binary = folder.path().join("generator");
        compile(source, &binary);
        assert_eq!(run(&mut Command::new(binary)), text);
    }
}

#[test]
fn regular_columns_are_printed_exactly_by_short_programs() {
    let indices = || 0..30_000i64;
    let probes = std::iter::successors(Some(1), |slot| Some((slot * 5 + 1) % 65_536));
    let golden = |i: i64| ((i + 2) * 832_040 / 1_346_269) - ((i + 1) * 832_040 / 1_346_269);
    let texts = [
        array(indices().map(|i| 172_933 * i)),
        array(indices().map(|i| i * i)),
        array(indices().map(|i| i / 173)),
        array(indices().map(|i| i % 173)),
        array(indices().map(|i| i.min(29_999 - i))),
        array(indices().map(|i| if i % 2 == 0 { i } else { -3 * i })),
        array(indices().map(|i| (i % 97).pow(5) % 1009)),
        array(indices().map(|i| (i.count_ones() % 2).into())),
        array(indices().map(|i| i & (i - 1))),
        array(indices().map(golden)),
        array(indices().map(|i| {
            if i % 9001 == 7 {
                9 * 10i64.pow(18)
            } else {
                -9 * 10i64.pow(18)
            }
        })),
        array(probes.take(20_000).chain([1; 10_000])),
    ];
    let sources = Vec::from_iter(texts.iter().map(|text| {
        let (spec, value) = read(ARRAY, text.as_bytes());
        let source = spec.emit_generators(&value).remove(0);
        assert!(source.len() < 4000, "{source}");
        source
    }));
    if has_compiler() {
        for (text, output) in texts.iter().zip(outputs(&sources)) {
            assert!(text.as_bytes() == output, "{}", &text[..60]);
        }
    }
}

/// The first look-alike of each input, read back.
fn look_alikes(inputs: &[(Spec, Value)]) -> Vec<Value> {
    let first = |(spec, value): &(Spec, Value)| spec.emit_generators(value).remove(0);
    let printed = outputs(&Vec::from_iter(inputs.iter().map(first)));
    let alike = printed.iter().zip(inputs).map(|(text, (spec, value))| {
        let (_, alike) = read(spec.source(), text);
        assert!(alike != *value, "noise cannot be exact");
        alike
    });
    alike.collect()
}

fn sample(source: &str, choices: &[(&str, &str)]) -> (Spec, Value) {
    let spec = Spec::parse(source).unwrap();
    let with =
        |recipe: Recipe, &(choice, value): &(&str, &str)| recipe.with(choice, value).unwrap();
    let recipe = choices.iter().fold(Recipe::new(3), with);
    let value = spec.sample(&recipe).unwrap();
    (spec, value)
}

#[test]
fn redrawn_numbers_keep_their_range_variety_and_order() {
    if !has_compiler() {
        return;
    }
    let inputs = [
        sample("ints(40000, 1..1e5)", &[]),
        sample("ints(40000, -9e18..9e18)", &[("order", "organ-pipe")]),
        sample("ints(40000, 1..1e12)", &[("order", "descending")]),
        sample("permutation(40000)", &[]),
    ];
    let traits = |value: &Value| {
        let mut numbers = value.all_numbers(0).to_vec();
        let rises = numbers.windows(2).filter(|two| two[0] < two[1]).count();
        let turns =
            (numbers.windows(3)).filter(|three| (three[0] < three[1]) != (three[1] < three[2]));
        let order = (turns.count() < 2).then_some(rises);
        numbers.sort_unstable();
        numbers.dedup();
        (order, numbers.len(), numbers[0], numbers.pop())
    };
    for (alike, (_, value)) in look_alikes(&inputs).iter().zip(&inputs) {
        assert_eq!(traits(alike), traits(value));
    }
}

#[test]
fn a_shuffled_tree_keeps_its_shape_or_else_its_levels() {
    if !has_compiler() {
        return;
    }
    let encodings = ["chain", "broom", "binary", "spider", "random", "shallow"];
    let inputs = encodings.map(|shape| sample("tree(40000, weights: 1..1e9)", &[("shape", shape)]));
    for ((alike, (_, value)), shape) in look_alikes(&inputs).iter().zip(&inputs).zip(encodings) {
        let traits = |value: &Value| {
            let forest = Forest::breadth_first(40_000, value.edges(0, 0), 0);
            let mut pairs =
                Vec::from_iter(forest.depths().into_iter().zip(forest.subtree_sums(|_| 1)));
            if matches!(shape, "random" | "shallow") {
                pairs.iter_mut().for_each(|(_, size)| *size = 0);
            }
            pairs.sort_unstable();
            pairs
        };
        assert!(traits(alike) == traits(value), "{shape}");
    }
}

const FORMATS: [&str; 8] = [
    "n: 2..2e4, q: 1..2e4; parents(n); repeat q { u: 1..n, v: 1..n; require u != v }",
    "n: 1..2e4; tree(n, weights: 1..1e9); ints(n, 1..1e9, distinct); k: 1..n; ints(k, 1..n, distinct)",
    "n: 2..2e4, m: 1..3e4; graph(n, m, connected, weights: 0..1e9)",
    "n: 2..2e4, m: 1..3e4; graph(n, m, directed, acyclic); permutation(n)",
    "t: 1..5000; repeat t { n: 1..3e4; ints(n, 1..1e12, sorted) }; require sum(n) <= 3e4",
    "t: 1..5000; repeat t { n: 1..3e4; tree(n); string(n, \"WN\") }; require sum(n) <= 3e4",
    "r: 1..300, c: 1..300; grid(r, c, \".#\"); string(1..1e5, \"a-z\")",
    "n: 1..2e4, q: 1..2e4; ints(n, 0..1e9)
     repeat q { either { \"1\", l: 0..n-1, r: l+1..n } or { \"2\", i: 0..n-1, x: 0..1e9 } }",
];

#[test]
#[ignore = "slow"]
fn every_program_for_a_noisy_input_prints_a_legal_one_as_large() {
    if !has_compiler() {
        return;
    }
    let (mut sources, mut origins) = (Vec::new(), Vec::new());
    for format in FORMATS {
        let spec = Spec::parse(format).unwrap();
        let recipe = Recipe::new(2).sized(crate::Size::Largest);
        let value = spec.sample(&recipe).unwrap();
        let emitted = spec.emit_generators(&value);
        assert!(emitted.len() > 1, "{format}");
        origins.extend(emitted.iter().map(|_| (format, spec.tokens(&value))));
        sources.extend(emitted);
    }
    for (output, (format, tokens)) in outputs(&sources).iter().zip(origins) {
        let (spec, alike) = read(format, output);
        assert!(
            spec.tokens(&alike).abs_diff(tokens) <= tokens / 50,
            "{format}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn programs_for_a_sweep_print_the_input_itself_or_a_legal_look_alike() {
    if !has_compiler() {
        return;
    }
    let (mut sources, mut origins) = (Vec::new(), Vec::new());
    for format in FORMATS {
        let spec = Spec::parse(format).unwrap();
        let sweep = Recipe::new(1).sweep(&spec);
        for recipe in [&sweep[0], &sweep[sweep.len() / 2]] {
            let value = spec.sample(recipe).unwrap();
            let mut emitted = spec.emit_generators(&value);
            let is_exact = exactly(&spec, &value).is_some();
            origins.push((format, is_exact.then(|| spec.to_bytes(&value))));
            sources.push(emitted.remove(0));
        }
    }
    for (output, (format, exact)) in outputs(&sources).iter().zip(origins) {
        read(format, output);
        assert!(exact.is_none_or(|exact| exact == *output), "{format}");
    }
}

#[test]
fn a_look_alike_can_keep_the_sum_of_noise_and_its_distance_from_the_index() {
    let noise = |i: i64| (i * i % 1_000_003 * 7_919 + i) % 999_983;
    let printed = |text: String| {
        let (spec, value) = read(ARRAY, text.as_bytes());
        let numbers = |output: Vec<u8>| {
            let words = String::from_utf8(output).unwrap();
            Vec::from_iter(
                words
                    .split_whitespace()
                    .skip(1)
                    .map(|word| word.parse::<i64>().unwrap()),
            )
        };
        Vec::from_iter(
            outputs(&spec.emit_generators(&value))
                .into_iter()
                .map(numbers),
        )
    };
    if has_compiler() {
        let sum: i64 = (0..90_000).map(noise).sum();
        let sums = Vec::from_iter(
            printed(array((0..90_000).map(noise)))
                .iter()
                .map(|own| own.iter().sum::<i64>()),
        );
        assert!(sums[0] != sum && sums.contains(&sum), "{sums:?}");
        let near = &printed(array((0..90_000).map(|i| i - noise(i) % 9)))[0];
        assert!(
            (0..)
                .zip(near)
                .all(|(i, number)| (0..9).contains(&(i - number)))
        );
    }
}
