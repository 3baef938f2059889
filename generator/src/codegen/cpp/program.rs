//! Writes the code that prints columns in the spec's layout. For a look-alike, it also brings each
//! redrawn value back within the rules that earlier values set.

use super::code;
use super::columns::{Column, Data};
use super::encoding::Encoding;
use crate::model::{Expr, IndexedBy, ItemId, Kind, Meaning, Range, Spec, Step};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fidelity {
    Exact,
    /// Relabelled trees are printed from the root down.
    InOrder,
    /// Their labels, edge order and directions are shuffled again.
    Shuffled,
}

pub(super) struct Program<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) body: String,
    pub(super) spec: &'a Spec,
    pub(super) data: &'a [Data],
    pub(super) encodings: &'a [Encoding],
    pub(super) fidelity: Fidelity,
    depth: usize,
}

impl<'a> Program<'a> {
    pub(super) fn write(
        spec: &'a Spec,
        data: &'a [Data],
        encodings: &'a [Encoding],
        fidelity: Fidelity,
    ) -> Program<'a> {
        let mut program = Program {
            columns: Vec::new(),
            body: String::new(),
            spec,
            data,
            encodings,
            fidelity,
            depth: 1,
        };
        program.block(&spec.root);
        program
    }

    /// Adds a line, indented by the braces that are open.
    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line.starts_with('}'));
        self.body += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    /// Declares a column of an item, and returns its name.
    pub(super) fn column(&mut self, id: ItemId, part: &str, data: &[i64]) -> String {
        let (name, item) = (code::name(self.spec, id), &self.spec.items[id]);
        let is_content = matches!(part, "values" | "upward") || part.starts_with("weights");
        let is_text = matches!(item.kind, Kind::Word { .. } | Kind::Grid { .. });
        self.columns.push(Column {
            name: format!("{name}_{part}"),
            data: data.to_vec(),
            letters: is_text && is_content,
            structural: !is_content || item.meaning == Meaning::Length,
        });
        format!("{name}_{part}")
    }

    /// An expression for the next of these numbers.
    pub(super) fn next(&mut self, id: ItemId, part: &str, data: &[i64]) -> String {
        match data {
            [first, rest @ ..] if rest.iter().all(|x| x == first) => code::number(*first),
            _ => format!("pop({})", self.column(id, part, data)),
        }
    }

    /// An expression for an item's first or second length, to be evaluated once: the spec's own, or
    /// else the lengths that were observed.
    pub(super) fn length(&mut self, id: ItemId, side: usize, expr: Option<&Expr>) -> String {
        expr.and_then(|expr| code::expression(self.spec, expr))
            .unwrap_or_else(|| {
                let data = self.data;
                self.next(id, ["lengths", "breadths"][side], &data[id].lengths[side])
            })
    }

    /// The ends of a range as two arguments.
    fn ends(&self, range: &Range) -> Option<String> {
        let end = |end| code::expression(self.spec, end);
        let interval = [&range.least, &range.greatest].map(|end| self.spec.interval(end));
        // Drawing from the range takes its width.
        i64::try_from(
            interval[1]
                .greatest
                .checked_sub(interval[0].least)?
                .checked_add(1)?,
        )
        .ok()?;
        Some(format!("{}, {}", end(&range.least)?, end(&range.greatest)?))
    }

    /// `number`, kept within a range that redrawn values may have moved.
    pub(super) fn within(&self, number: String, range: &Range) -> String {
        let moves = ![&range.least, &range.greatest]
            .map(Expr::items)
            .concat()
            .is_empty();
        match self.ends(range) {
            Some(ends) if moves && self.fidelity != Fidelity::Exact => {
                format!("within({number}, {ends})")
            }
            _ => number,
        }
    }

    fn block(&mut self, steps: &[Step]) {
        for &step in steps {
            if let Step::Item(id) = step {
                self.item(id);
            }
        }
    }

    fn item(&mut self, id: ItemId) {
        let (item, name) = (&self.spec.items[id], code::name(self.spec, id));
        let data = &self.data[id];
        match &item.kind {
            Kind::Number { range, digits } => {
                self.number(id, range);
                self.line(put(&name, *digits));
            }
            Kind::Array { len, digits, .. } => {
                self.list(id, Some(len));
                self.line(format!("for (ll x : {name}) {}", put("x", *digits)));
            }
            Kind::Permutation { len, .. } => {
                self.list(id, Some(len));
                self.line(format!("for (ll x : {name}) put(x);"));
            }
            Kind::Word { len, .. } => {
                self.list(id, len.exact());
                self.line(format!("put_word({name});"));
            }
            Kind::Grid { rows, columns, .. } => {
                let (rows, columns) = (
                    self.length(id, 0, Some(rows)),
                    self.length(id, 1, Some(columns)),
                );
                let values = self.column(id, "values", &data.values);
                self.line(format!(
                    "ll {name}_rows = {rows}, {name}_width = {columns};"
                ));
                self.line(format!(
                    "List {name} = take({values}, {name}_rows * {name}_width);"
                ));
                self.line(format!("for (ll row = 0; row < {name}_rows; row++) {{"));
                self.line(format!("auto start = {name}.begin() + row * {name}_width;"));
                self.line(format!(
                    "put_word(List(start, start + {name}_width)), end_line();"
                ));
                return self.line("}");
            }
            Kind::Literal(text) => {
                self.line(format!("put_text({});", code::string(text.as_bytes())))
            }
            Kind::Parents { .. } => self.network(id),
            Kind::Tree { .. } | Kind::Graph(_) => return self.network(id),
            Kind::Repeat { count, body } => {
                let count = self.length(id, 0, Some(count));
                self.line(format!(
                    "for (ll {name} = {count}; {name} > 0; {name}--) {{"
                ));
                self.block(body);
                return self.line("}");
            }
            Kind::Either { branches } => {
                let branch = self.next(id, "values", &data.values);
                self.line(format!("ll {name} = {branch};"));
                for (index, branch) in branches.iter().enumerate() {
                    let before = if index == 0 { "" } else { "} else " };
                    self.line(format!("{before}if ({name} == {index}) {{"));
                    self.block(branch);
                }
                return self.line("}");
            }
        }
        if item.ends_line {
            self.line("end_line();");
        }
    }

    fn number(&mut self, id: ItemId, range: &Range) {
        let (spec, data, name) = (self.spec, self.data, code::name(self.spec, id));
        let number = match self.gaps_to_previous(id) {
            Some(gaps) => {
                let gap = self.next(id, "values", &gaps);
                format!("{} + {gap}", code::name(spec, id - 1))
            }
            None => {
                let number = self.next(id, "values", &data[id].values);
                self.label(id, number)
            }
        };
        let Some(ends) = self
            .ends(range)
            .filter(|_| self.fidelity != Fidelity::Exact)
        else {
            return self.line(format!("ll {name} = {number};"));
        };
        let number = match self.gaps_to_previous(id) {
            Some(_) => format!("within({number}, {ends})"),
            None => self.within(number, range),
        };
        self.line(format!("ll {name} = {number};"));
        let siblings = match spec.items[id].parent.map(|outer| &spec.items[outer].kind) {
            None => spec.root.clone(),
            Some(Kind::Either { branches }) => {
                let own = branches
                    .iter()
                    .find(|steps| steps.contains(&Step::Item(id)));
                own.cloned().unwrap_or_default()
            }
            Some(Kind::Repeat { body, .. }) => body.clone(),
            Some(_) => Vec::new(),
        };
        let conditions = siblings.into_iter().filter_map(|step| {
            let Step::Require(index) = step else {
                return None;
            };
            let condition = &spec.requirements[index].condition;
            code::expression(spec, condition)
                .filter(|_| condition.items().iter().max() == Some(&id))
        });
        let all = Vec::from_iter(conditions).join(" && ");
        if !all.is_empty() {
            self.line(format!(
                "for (int tries = 0; tries < 100 && !({all}); tries++) {{"
            ));
            self.line(format!("{name} = between({ends});"));
            self.line("}");
        }
    }

    /// In a look-alike, a number that stays close to the one before it is drawn as a difference.
    fn gaps_to_previous(&self, id: ItemId) -> Option<Vec<i64>> {
        let (item, previous) = (&self.spec.items[id], &self.spec.items[id.checked_sub(1)?]);
        let on_one_line = matches!(previous.kind, Kind::Number { .. }) && !previous.ends_line;
        if self.fidelity != Fidelity::InOrder || !on_one_line || item.meaning == Meaning::Length {
            return None;
        }
        let (own, before) = (&self.data[id].values, &self.data[id - 1].values);
        let gaps = own.iter().zip(before).map(|(x, y)| x.checked_sub(*y));
        let gaps = gaps.collect::<Option<Vec<i64>>>()?;
        let width = |data: &[i64]| Some(data.iter().max()?.abs_diff(*data.iter().min()?));
        (width(&gaps)? < width(own)? / 4).then_some(gaps)
    }

    /// A value of an item, under the new labels if it names a vertex of a shuffled tree.
    fn label(&self, id: ItemId, vertex: String) -> String {
        match self.spec.items[id].meaning {
            Meaning::Vertex { of } if self.shuffles_labels(of) => {
                let (tree, base) = (code::name(self.spec, of), self.spec.items[of].kind.base());
                format!("{tree}_label[({vertex} - {base}) % {tree}_label.size()] + {base}")
            }
            _ => vertex,
        }
    }

    /// Labels are drawn when their tree is printed, so nothing earlier may depend on them.
    pub(super) fn shuffles_labels(&self, id: ItemId) -> bool {
        let items = &self.spec.items;
        let depends = |item: &crate::model::Item| {
            item.meaning == Meaning::Vertex { of: id }
                || item.indexed_by == Some(IndexedBy::Vertices(id))
        };
        self.fidelity == Fidelity::Shuffled
            && self.encodings[id].relabelled().is_some()
            && !matches!(items[id].kind, Kind::Parents { .. })
            && !items[..id].iter().any(depends)
    }

    /// Declares the elements of an array, permutation or word.
    fn list(&mut self, id: ItemId, len: Option<&Expr>) {
        let (item, name) = (&self.spec.items[id], code::name(self.spec, id));
        let (len, data) = (self.length(id, 0, len), self.data);
        let values = self.column(id, "values", &data[id].values);
        self.line(format!("List {name} = take({values}, {len});"));
        if self.fidelity == Fidelity::Exact {
            return;
        }
        if let Some(IndexedBy::Vertices(of)) = item.indexed_by
            && self.shuffles_labels(of)
        {
            let tree = code::name(self.spec, of);
            self.line(format!("{name} = pick({name}, inverse({tree}_label));"));
        }
        match &item.kind {
            Kind::Permutation { base, .. } => self.line(format!("{name} = ranks({name}, {base});")),
            Kind::Array {
                range,
                distinct,
                sorted,
                ..
            } => {
                let element = self.within(self.label(id, "x".into()), range);
                if element != "x" {
                    self.line(format!("for (ll& x : {name}) x = {element};"));
                }
                if let Some(ends) = self.ends(range).filter(|_| *distinct) {
                    self.line(format!("make_distinct({name}, {ends});"));
                }
                if *sorted {
                    self.line(format!("std::sort({name}.begin(), {name}.end());"));
                }
            }
            _ => {}
        }
    }
}

fn put(number: &str, digits: u32) -> String {
    match digits {
        0 => format!("put({number});"),
        _ => format!("put_real({number}, {digits});"),
    }
}
