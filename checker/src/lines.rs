//! Which lines of a source the traced runs never reached.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use crate::{BuildOptions, Machine, Program, Run, Runner, Source};

/// The program's own code lies within so many bytes of the blocks that ran.
const AROUND: u32 = 48 << 10;

impl Machine {
    /// The lines of the file `name` that ran in none of the blocks with these sites. `traced` is its
    /// [`Variant::Traced`](crate::Variant::Traced) build. None unless it is C, C++ or Python.
    pub fn unreached_lines(
        &self,
        runner: &mut Runner,
        (traced, name): (&Program, &str),
        reached: &HashSet<u32>,
    ) -> Option<BTreeSet<u32>> {
        let command = traced.command();
        let family = self.family_of(traced)?;
        if family == crate::config::Family::Python {
            let listed =
                fs::read_to_string(Path::new(command.last()?).with_file_name("lines")).ok()?;
            let lines = listed
                .split_whitespace()
                .filter_map(|line| line.parse().ok());
            return Some(lines.filter(|line| !reached.contains(line)).collect());
        }
        family.is_c().then_some(())?;
        let start = format!(
            "--start-address={}",
            reached.iter().min()?.saturating_sub(AROUND)
        );
        let stop = format!("--stop-address={}", reached.iter().max()? + AROUND);
        let words = [
            "objdump",
            "-dl",
            "--inlines",
            "--no-show-raw-insn",
            &start,
            &stop,
            &command[0],
        ];
        let objdump = self.build(
            &Source::Command(words.map(String::from).into()),
            &BuildOptions::default(),
        );
        let run = Run::default();
        let listing = runner.run(&objdump.ok()?, &run).ok()?;
        let is_whole = listing.failure(&run.limits).is_none();
        is_whole.then(|| unreached(&String::from_utf8_lossy(&listing.stdout), name, reached))
    }
}

/// A block starts after a call of the tracer, and its site is that address. A line is unreached if
/// all its code is in blocks that never ran.
fn unreached(listing: &str, name: &str, reached: &HashSet<u32>) -> BTreeSet<u32> {
    let (mut ran, mut missed) = (BTreeSet::new(), BTreeSet::new());
    // The lines of the next instruction, with those that it was inlined into.
    let (mut lines, mut are_old) = (Vec::new(), false);
    let (mut follows_call, mut is_reached) = (false, None);
    let place = format!("/{name}:");
    for row in listing.lines() {
        let address = row
            .split_once(":\t")
            .and_then(|(address, _)| u32::from_str_radix(address.trim(), 16).ok());
        let Some(address) = address else {
            if row.ends_with(">:") {
                is_reached = None;
            }
            if row.starts_with('/') && std::mem::take(&mut are_old) {
                lines.clear();
            }
            let number = row
                .split_once(&place)
                .and_then(|(_, rest)| rest.split(' ').next());
            lines.extend(number.and_then(|number| number.parse::<u32>().ok()));
            continue;
        };
        are_old = true;
        if follows_call {
            is_reached = Some(reached.contains(&address));
        }
        follows_call = row.ends_with("<__sanitizer_cov_trace_pc>");
        // The call itself belongs to the next block.
        match is_reached.filter(|_| !follows_call) {
            Some(true) => ran.extend(&lines),
            Some(false) => missed.extend(&lines),
            None => {}
        }
    }
    &missed - &ran
}
