//! Any text is parsed or refused, and what a parsed spec samples, lists or shrinks, it also reads.
//!
//! From `generator/`: `RUSTC_BOOTSTRAP=1 cargo fuzz run --sanitizer none spec -- -dict=fuzz/spec.dict`
#![no_main]

use hackwood_generator::{Recipe, Size, Spec, Strictness, Trial, Value};
use std::ops::ControlFlow;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let spec = match Spec::parse(source) {
        Ok(spec) => spec,
        Err(error) => {
            let shown = error.render("spec", source);
            return assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
        }
    };
    let group = spec
        .groups()
        .first()
        .map(|name| spec.in_group(name).unwrap());
    let spec = group.unwrap_or(spec);
    let mut listed = 0;
    let listing = spec.enumerate(1 + source.len() as u64 % 3, &mut |value| {
        listed += 1;
        if listed < 8 && spec.tokens(value) < 1_000 {
            reads_back(&spec, value);
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    // A listing that stopped so soon points to inputs that are all huge, and slow to fuzz.
    if listed > 1 || listing.finished {
        let recipe = Recipe::new(source.len() as u64).sized(Size::UpTo(4));
        for recipe in [recipe.swarm(&spec, 0), recipe] {
            if let Ok(value) = spec.sample(&recipe) {
                reads_back(&spec, &value);
                if spec.tokens(&value) < 30 {
                    let mut trials = 0..20;
                    spec.emit_generators(&value);
                    spec.shrink(value, &mut |smaller| {
                        reads_back(&spec, smaller);
                        trials.next().map_or(Trial::Stop, |_| Trial::Fails)
                    });
                }
            }
        }
    }
});

fn reads_back(spec: &Spec, value: &Value) {
    spec.bounds(value);
    spec.trees(value);
    let bytes = spec.to_bytes(value);
    let read = spec.read(&bytes, Strictness::Strict);
    // Where two branches fit the same lines, the reader may take the other one.
    if !spec.source().contains("either") {
        assert_eq!(read.as_ref(), Ok(value));
        assert_eq!(spec.read(&bytes, Strictness::AnyWhitespace), read);
    }
}
