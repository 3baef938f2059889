//! A spec as a Python program that validates inputs where hackwood is not installed.

use crate::model::{Expr, ItemId, Kind, Letters, Measure, Op, Range, Spec, Step};

impl Spec {
    /// The source of a Python 3 program that reads an input on standard input, and exits with 42
    /// if a strict [`Spec::read`] accepts it and with 43 if not, as Kattis's input validators do.
    pub fn to_validator(&self) -> String {
        let mut program = include_str!("runtime.py").to_owned();
        // Each block is a function, as Python limits how deep loops may nest.
        program += &self.function("whole", &self.root);
        for (id, item) in self.items.iter().enumerate() {
            let blocks = match &item.kind {
                Kind::Repeat { body, .. } => std::slice::from_ref(body),
                Kind::Either { branches } => branches,
                _ => &[],
            };
            for (index, block) in blocks.iter().enumerate() {
                program += &self.function(&block_name(id, index), block);
            }
        }
        program + "\n\nmain(whole)\n"
    }

    fn function(&self, name: &str, steps: &[Step]) -> String {
        let mut lines = Vec::new();
        for &step in steps {
            match step {
                Step::Item(id) => lines.extend(self.statements(id)),
                Step::Require(index) => {
                    let rule = &self.requirements[index];
                    let cause = quoted(&format!("not {}", rule.text));
                    lines.push(format!("require({}, {cause})", python(&rule.condition)));
                }
            }
        }
        let body = if lines.is_empty() {
            "pass".into()
        } else {
            lines.join("\n    ")
        };
        format!("\n\ndef {name}() -> None:\n    {body}\n")
    }

    fn statements(&self, id: ItemId) -> Vec<String> {
        let item = &self.items[id];
        let totals = item.totals.iter().map(|&index| {
            let total = &self.totals[index];
            let (fold, start) = match total.fold {
                Op::Min => ("min", "INFINITY"),
                Op::Max => ("max", "-INFINITY"),
                _ => ("operator.add", "0"),
            };
            match total.over == id {
                true => format!("totals[{index}] = {start}"),
                false => format!("add_term({index}, {fold}, lambda: {})", python(&total.term)),
            }
        });
        let call = call(id, &item.kind);
        let (read, has_own_lines) = match item.kind {
            Kind::Repeat { .. } | Kind::Either { .. } => return totals.chain([call]).collect(),
            Kind::Literal(_) => (call, false),
            Kind::Grid { .. } | Kind::Tree { .. } | Kind::Graph(_) => {
                (format!("seen[{id}] = {call}"), true)
            }
            _ => (format!("seen[{id}] = {call}  # {}", item.label()), false),
        };
        let end = (item.ends_line && !has_own_lines).then(|| "end_line()".to_owned());
        [read].into_iter().chain(totals).chain(end).collect()
    }
}

fn block_name(id: ItemId, index: usize) -> String {
    format!("block_{id}_{index}")
}

/// The call to the runtime that reads one occurrence.
fn call(id: ItemId, kind: &Kind) -> String {
    let weights = kind
        .weights()
        .iter()
        .map(pair)
        .collect::<Vec<_>>()
        .join(", ");
    let base = kind.base();
    match kind {
        Kind::Number { range, digits } => format!("number({}, {digits})", pair(range)),
        Kind::Array {
            len,
            range,
            digits,
            distinct,
            sorted,
        } => {
            let (distinct, sorted) = (u8::from(*distinct), u8::from(*sorted));
            format!(
                "array({}, {}, {digits}, distinct={distinct}, ordered={sorted})",
                python(len),
                pair(range)
            )
        }
        Kind::Permutation { len, .. } => format!("permutation({}, {base})", python(len)),
        Kind::Word { len, letters } => format!("word({}, {})", pair(len), alphabet(letters)),
        Kind::Grid {
            rows,
            columns,
            letters,
        } => format!(
            "grid({}, {}, {})",
            python(rows),
            python(columns),
            alphabet(letters)
        ),
        Kind::Tree { vertices, .. } => format!("tree({}, {base}, [{weights}])", python(vertices)),
        Kind::Parents { vertices, .. } => format!("parents({}, {base})", python(vertices)),
        Kind::Graph(graph) => {
            let options = [
                ("connected", graph.connected),
                ("directed", graph.directed),
                ("acyclic", graph.acyclic),
                ("loops", graph.loops),
                ("multi", graph.multi),
            ];
            let options: Vec<_> = options
                .iter()
                .filter(|(_, on)| *on)
                .map(|(name, _)| name)
                .collect();
            format!(
                "graph({}, {}, {base}, [{weights}], set({options:?}))",
                python(&graph.vertices),
                python(&graph.edges)
            )
        }
        Kind::Literal(text) => format!("literal({})", quoted(text)),
        Kind::Repeat { count, .. } => format!("repeat({}, {})", python(count), block_name(id, 0)),
        Kind::Either { branches } => {
            let names: Vec<_> = (0..branches.len())
                .map(|index| block_name(id, index))
                .collect();
            format!("either({})", names.join(", "))
        }
    }
}

fn pair(range: &Range) -> String {
    format!("({}, {})", python(&range.least), python(&range.greatest))
}

/// Python's `//` and `%` round as the spec's do.
fn python(expr: &Expr) -> String {
    let (op, left, right) = match expr {
        Expr::Constant(constant) => return constant.to_string(),
        Expr::Name(id) => return format!("seen[{id}]"),
        Expr::Total(index) => return format!("total({index})"),
        Expr::Measure(measure, id) => {
            return match measure {
                Measure::Len => format!("len(seen[{id}])"),
                Measure::Sum => format!("sum(seen[{id}])"),
                Measure::Min => format!("min(seen[{id}], default=INFINITY)"),
                Measure::Max => format!("max(seen[{id}], default=-INFINITY)"),
                Measure::Count(letters) => format!("count(seen[{id}], {})", alphabet(letters)),
                Measure::Component { letters, tree } => {
                    format!("component(seen[{id}], {}, seen[{tree}])", alphabet(letters))
                }
            };
        }
        Expr::Binary(op, left, right) => (op, python(left), python(right)),
    };
    match op {
        Op::Add => format!("({left} + {right})"),
        Op::Subtract => format!("({left} - {right})"),
        Op::Multiply => format!("({left} * {right})"),
        Op::Divide => format!("({left} // divisor({right}))"),
        Op::Remainder => format!("({left} % divisor({right}))"),
        Op::Power => format!("power({left}, {right})"),
        Op::Min => format!("min({left}, {right})"),
        Op::Max => format!("max({left}, {right})"),
        Op::Equal => format!("({left} == {right})"),
        Op::NotEqual => format!("({left} != {right})"),
        Op::Less => format!("({left} < {right})"),
        Op::AtMost => format!("({left} <= {right})"),
        Op::And => format!("bool({left} and {right})"),
        Op::Or => format!("bool({left} or {right})"),
    }
}

fn alphabet(letters: &Letters) -> String {
    quoted(&String::from_utf8_lossy(letters.as_slice()))
}

/// A Python string, in which no text of the spec can become code.
fn quoted(text: &str) -> String {
    let letters = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        ' '..='~' => letter.to_string(),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", letters.collect::<String>())
}

#[cfg(test)]
mod tests;
