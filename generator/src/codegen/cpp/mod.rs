//! Writes a large input as a small C++ program, for judges that cap the size of a pasted hack.
//!
//! The program builds a few columns of numbers, and then prints them in the spec's layout.
//! `columns` takes a value apart, `pattern` writes a column exactly, `redraw` writes one that only
//! resembles it, `encoding` chooses how to describe a tree, and `program` writes the printing code.

mod blocks;
pub(crate) mod code;
mod columns;
mod encoding;
pub(crate) mod figures;
mod networks;
mod pattern;
pub(crate) mod program;
mod promises;
mod redraw;
mod repair;
#[cfg(test)]
pub(crate) mod tests;
mod tokens;

use crate::items::{kind, runtime_files};
use crate::model::{Spec, Value};
use columns::{Column, Data};
use encoding::Encoding;
use program::{Fidelity, Program};
use redraw::Noise;

const MOST_BYTES: usize = 64_000;

/// Functions that a program may call, each after all that it needs, with blank lines between.
const RUNTIME: &str = include_str!("runtime.cpp");

const PREAMBLE: &str = "\
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

typedef long long ll;
typedef std::vector<ll> List;
// Numbers that are used up in order.
struct Column : List { size_t used = 0; };
bool mid_line;
";

impl Spec {
    /// Standalone, deterministic C++11 programs of at most 64 KB, the best first. If one can print
    /// exactly this input, it is the only one. Otherwise each prints a look-alike, in which noise
    /// is drawn afresh; it is usually legal, but the caller must check that, and that it fails.
    pub fn emit_generators(&self, value: &Value) -> Vec<String> {
        if let Some(source) = exactly(self, value) {
            return vec![source];
        }

        let encodings =
            Vec::from_iter((0..self.items.len()).map(|id| Encoding::of(self, value, id)));
        let data = gather(self, value, &encodings);
        let mut sources = Vec::new();
        for noise in [Noise::Alike, Noise::Commonest, Noise::SameSum] {
            for fidelity in [Fidelity::InOrder, Fidelity::Shuffled] {
                let program = Program::write(self, &data, &encodings, fidelity);
                let source = assemble(&program, Some(noise));
                sources.extend(source.filter(|source| !sources.contains(source)));
            }
        }
        sources
    }
}

/// The columns of a value. A picked token is printed by its place in its list.
fn gather(spec: &Spec, value: &Value, encodings: &[Encoding]) -> Vec<Data> {
    let mut data = columns::gather(spec, value, encodings);
    if spec.items.iter().any(|item| item.is_picked) {
        spec.each(value, |at| {
            let place = at.item.is_picked.then(|| kind(at.item).picked_place(at));
            data[at.id]
                .places
                .extend(place.map(|place| place.unwrap_or(0) as i64));
        });
    }
    data
}

fn exactly(spec: &Spec, value: &Value) -> Option<String> {
    let encodings = Vec::from_iter(spec.items.iter().map(|_| Encoding::AsWritten));
    let data = gather(spec, value, &encodings);
    assemble(
        &Program::write(spec, &data, &encodings, Fidelity::Exact),
        None,
    )
}

/// The whole source, if it fits. With no `noise`, every column must be exact.
fn assemble(program: &Program, noise: Option<Noise>) -> Option<String> {
    let of_kinds = runtime_files(&program.spec.items, |kind| kind.cpp_runtime()).join("\n");
    let called = with_functions(program.body.clone(), &of_kinds);
    let fixed = PREAMBLE.len() + RUNTIME.len() + called.len() + 200;
    let declared = |column: &Column| format!("    Column {};\n", column.name);
    let declarations: usize = program.columns.iter().map(|c| declared(c).len()).sum();
    let room = MOST_BYTES.checked_sub(fixed + declarations)?;
    let fills = fill(&program.columns, room, noise)?;

    let mut source = String::from("int main() {\n");
    for (column, fill) in program.columns.iter().zip(fills) {
        source += &(declared(column) + &fill);
    }
    source += &format!("\n{}}}\n", program.body);
    let source = with_functions(with_functions(source, &of_kinds), RUNTIME);
    let source = format!("// Prints one test input. Written by hackwood.\n{PREAMBLE}\n{source}");
    (source.len() <= MOST_BYTES).then_some(source)
}

/// The source, after those functions of a runtime file that it needs.
fn with_functions(mut source: String, runtime: &str) -> String {
    for function in runtime.rsplit("\n\n").filter(|text| !text.is_empty()) {
        if source.contains(&format!("{}(", function_name(function))) {
            source = format!("{}\n\n{source}", function.trim_end());
        }
    }
    source
}

fn function_name(function: &str) -> &str {
    let mut code = function.lines().filter(|line| !line.starts_with("//"));
    let mut words = code.next().unwrap_or_default().split([' ', '(']);
    words.nth(1).unwrap_or_default()
}

/// The statements that fill each column, in `room` bytes together. If not all can be exact, the
/// structural columns are served first, and then the shortest.
fn fill(columns: &[Column], mut room: usize, noise: Option<Noise>) -> Option<Vec<String>> {
    let mut fills = Vec::new();
    for column in columns {
        let exact = pattern::fit(column, room);
        if exact.is_none() && noise.is_none() {
            return None;
        }
        fills.push(exact);
    }
    let mut order = Vec::from_iter(0..columns.len());
    order.sort_by_key(|&at| {
        let cost = fills[at].as_ref().map_or(usize::MAX, String::len);
        (!columns[at].structural, cost)
    });
    let reserve = noise.map_or(0, |_| redraw::ENOUGH.min(room / columns.len().max(1)));
    for (done, &at) in order.iter().enumerate() {
        let later = columns.len() - done - 1;
        let most = room.checked_sub(later * reserve)?;
        let fill = match fills[at].take() {
            Some(exact) if exact.len() <= most => exact,
            _ if columns[at].structural => redraw::like(&columns[at], noise?, most / 2),
            _ => redraw::like(&columns[at], noise?, room / (later + 1)),
        };
        room = room.checked_sub(fill.len())?;
        fills[at] = Some(fill);
    }
    fills.into_iter().collect()
}
