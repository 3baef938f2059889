//! Matrices, points, polygons and promises about graphs, each against a naive checker.
//!
//! A checker sees an input as lines of integers, and shares no code with the crate.

mod exported;
mod graphs;
mod matrix;
mod paths;
mod pieces;
mod points;
mod polygon;

use std::collections::BTreeSet;

use hackwood_generator::{Recipe, Size, Spec, Strictness, Trial};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

type Lines = [Vec<i64>];
type Checker<'a> = &'a dyn Fn(&Lines) -> bool;

fn spec(source: &str) -> Spec {
    Spec::parse(source).unwrap_or_else(|error| panic!("{}", error.render("spec", source)))
}

/// A word stands for the codes of its letters.
fn lines(text: &[u8]) -> Vec<Vec<i64>> {
    let token = |token: &str| match token.parse() {
        Ok(number) => vec![number],
        Err(_) => token.bytes().map(i64::from).collect(),
    };
    let line = |line: &str| line.split_whitespace().flat_map(token).collect();
    str::from_utf8(text).unwrap().lines().map(line).collect()
}

fn text(lines: &Lines) -> String {
    let line = |line: &Vec<i64>| Vec::from_iter(line.iter().map(i64::to_string)).join(" ") + "\n";
    lines.iter().map(line).collect()
}

/// The input of a recipe, which the strict reader must accept.
fn draw(spec: &Spec, recipe: &Recipe) -> Vec<Vec<i64>> {
    let fail =
        |error: &dyn std::fmt::Display| -> ! { panic!("{}\n{recipe}\n{error}", spec.source()) };
    let bytes = spec.to_bytes(&spec.sample(recipe).unwrap_or_else(|error| fail(&error)));
    spec.read(&bytes, Strictness::Strict)
        .unwrap_or_else(|error| fail(&error));
    lines(&bytes)
}

fn drawn(source: &str, recipe: &str) -> Vec<Vec<i64>> {
    draw(&spec(source), &recipe.parse().unwrap())
}

/// Seeded numbers in a range.
fn random() -> impl FnMut(i64, i64) -> i64 {
    let mut words = ChaCha8Rng::seed_from_u64(1);
    move |least, greatest| least + i64::from(words.next_u32()) % (greatest - least + 1)
}

/// Small swarms and a sweep give legal inputs only.
fn assert_draws_legal(source: &str, is_legal: Checker) {
    let spec = spec(source);
    let swarms = (0..120).map(|index| {
        let base = Recipe::new(1).sized(Size::UpTo([0, 1, 2, 3, 4, 5, 8, 13][index as usize % 8]));
        let base = if index % 7 == 0 {
            base.values_up_to(index % 5)
        } else {
            base
        };
        base.swarm(&spec, index)
    });
    for recipe in swarms.chain(Recipe::new(2).sized(Size::UpTo(36)).sweep(&spec)) {
        let input = draw(&spec, &recipe);
        assert!(is_legal(&input), "{source}\n{recipe}\n{}", text(&input));
    }
}

/// The reader and the Python validator accept just the legal inputs. Both sorts must be common.
fn assert_judges(source: &str, is_legal: Checker, inputs: impl Iterator<Item = String>) {
    let (spec, inputs) = (spec(source), Vec::from_iter(inputs));
    let mut legal = 0;
    for (input, by_python) in inputs.iter().zip(exported::accepted(&spec, &inputs)) {
        let by_reader = spec.read(input.as_bytes(), Strictness::Strict).is_ok();
        let truth = is_legal(&lines(input.as_bytes()));
        assert_eq!((by_reader, by_python), (truth, truth), "{source}\n{input}");
        legal += usize::from(truth);
    }
    assert!(
        legal.min(inputs.len() - legal) >= 10,
        "{source}: {legal} are legal"
    );
}

/// Each way to fill lines of these widths with these values, after a first line.
fn fillings(first: &[i64], widths: &[usize], values: &[i64]) -> Vec<Vec<Vec<i64>>> {
    let cells: usize = widths.iter().sum();
    let filling = |mut code: usize| {
        let mut next = |_| {
            let value = values[code % values.len()];
            code /= values.len();
            value
        };
        let rest = widths
            .iter()
            .map(|&width| (0..width).map(&mut next).collect());
        [first.to_vec()].into_iter().chain(rest).collect()
    };
    (0..values.len().pow(cells as u32)).map(filling).collect()
}

/// The inputs with fewer than `tokens` tokens are just the legal ones among these.
fn assert_lists(
    source: &str,
    is_legal: Checker,
    tokens: u64,
    all: impl Iterator<Item = Vec<Vec<i64>>>,
) {
    let spec = spec(source);
    let listed = spec.all_shorter(tokens, 100_000).unwrap();
    let mut listed = Vec::from_iter(listed.iter().map(|value| lines(&spec.to_bytes(value))));
    listed.sort();
    let legal = BTreeSet::from_iter(all.filter(|input| is_legal(input)));
    assert!(!legal.is_empty() && listed.iter().eq(&legal), "{source}");
}

/// The results of shrinking several inputs that fail, with `/` for line breaks. Every candidate
/// must be legal.
fn minima(source: &str, is_legal: Checker, fails: Checker) -> Vec<String> {
    let (spec, base) = (spec(source), Recipe::new(1).sized(Size::UpTo(12)));
    let samples = (0..5000).map(|index| spec.sample(&base.swarm(&spec, index)).unwrap());
    let failing = samples.filter(|value| fails(&lines(&spec.to_bytes(value))));
    let shrunk = failing.take(10).map(|start| {
        let best = spec.shrink(start, &mut |candidate| {
            let input = lines(&spec.to_bytes(candidate));
            assert!(is_legal(&input), "{source}\n{}", text(&input));
            if fails(&input) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        });
        String::from_utf8(spec.to_bytes(&best))
            .unwrap()
            .trim_end()
            .replace('\n', " / ")
    });
    Vec::from_iter(BTreeSet::from_iter(shrunk))
}

/// Each input is refused with a message that starts like this.
fn assert_faults(source: &str, cases: &[(&str, &str)]) {
    for (input, start) in cases {
        let error = spec(source)
            .read(input.as_bytes(), Strictness::Strict)
            .unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

/// Each spec is refused with a message that holds this text.
fn assert_refused(cases: &[(&str, &str)]) {
    for (source, part) in cases {
        let message = Spec::parse(source).unwrap_err().render("spec", source);
        assert!(message.contains(part), "{message}");
    }
}
