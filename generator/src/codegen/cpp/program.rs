//! The C++ that prints columns in the spec's layout. The kinds of item write it through these methods.
//!
//! In a look-alike, this code also brings each redrawn value back within the rules that earlier
//! values set.

use super::code;
use super::columns::{Column, Data};
use super::encoding::Encoding;
use crate::model::{Expr, IndexedBy, Item, ItemId, Meaning, Range, Spec};

/// How closely a program's output follows the input.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fidelity {
    Exact,
    /// Relabelled trees are printed from the root down.
    InOrder,
    /// Their labels, edge order and directions are shuffled again.
    Shuffled,
}

pub(crate) struct Program<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) data: &'a [Data],
    pub(super) encodings: &'a [Encoding],
    pub(super) fidelity: Fidelity,
    pub(super) columns: Vec<Column>,
    pub(super) body: String,
    /// How many braces are open.
    pub(super) depth: usize,
}

impl Program<'_> {
    /// Adds one line or several, each indented by the braces that are open.
    pub(crate) fn line(&mut self, lines: impl AsRef<str>) {
        for line in lines.as_ref().lines().map(str::trim_start) {
            self.depth -= usize::from(line.starts_with('}'));
            self.body += &format!("{}{line}\n", "    ".repeat(self.depth));
            self.depth += usize::from(line.ends_with('{'));
        }
    }

    pub(crate) fn name(&self, id: ItemId) -> String {
        code::name(self.spec, id)
    }

    pub(crate) fn expression(&self, expr: &Expr) -> Option<String> {
        code::expression(self.spec, expr)
    }

    /// An expression for the next of an item's numbers, as the input has them.
    pub(crate) fn next_value(&mut self, id: ItemId) -> String {
        self.next(id, "numbers", &self.data[id].values)
    }

    /// Whether values may differ from the input's, and so may need repair.
    pub(crate) fn redraws(&self) -> bool {
        self.fidelity != Fidelity::Exact
    }

    /// The statement that prints a number.
    pub(crate) fn put(number: &str, digits: u32) -> String {
        match digits {
            0 => format!("put({number});"),
            _ => format!("put_real({number}, {digits});"),
        }
    }

    /// Declares a column of an item, and returns its name.
    pub(crate) fn column(&mut self, id: ItemId, part: &str, data: &[i64]) -> String {
        let (name, item) = (format!("{}_{part}", self.name(id)), &self.spec.items[id]);
        let is_content = ["values", "upward", "weights"]
            .iter()
            .any(|&kind| part.starts_with(kind));
        self.columns.push(Column {
            name: name.clone(),
            data: data.to_vec(),
            letters: item.letters.is_some() && is_content,
            structural: !is_content || item.meaning == Meaning::Length,
        });
        name
    }

    /// An expression for the next of these numbers.
    pub(super) fn next(&mut self, id: ItemId, part: &str, data: &[i64]) -> String {
        match data {
            [first, rest @ ..] if rest.iter().all(|x| x == first) => code::number(*first),
            _ => format!("pop({})", self.column(id, part, data)),
        }
    }

    /// An expression for one of an item's lengths, to be evaluated once. It is the spec's own if
    /// C++ can compute that, and otherwise reads the lengths that the input had.
    pub(crate) fn length(&mut self, id: ItemId, dimension: usize) -> String {
        let (item, data) = (&self.spec.items[id], &self.data[id]);
        let stated = item
            .lengths
            .get(dimension)
            .or(item.word_range().and_then(Range::exact));
        let part = ["lengths", "breadths"][dimension];
        stated
            .and_then(|expr| code::expression(self.spec, expr))
            .unwrap_or_else(|| self.next(id, part, &data.lengths[dimension]))
    }

    /// The ends of a range as two arguments, if they and the number of its values fit in 64 bits.
    pub(crate) fn ends(&self, range: &Range) -> Option<String> {
        let all = self.spec.range_interval(range);
        i64::try_from(all.greatest.checked_sub(all.least)?.checked_add(1)?).ok()?;
        let [least, greatest] = range.ends().map(|end| code::expression(self.spec, end));
        Some(format!("{}, {}", least?, greatest?))
    }

    /// `number`, kept within a range whose ends may have moved because values were redrawn.
    pub(crate) fn within(&self, number: String, range: &Range) -> String {
        let moves = range.ends().iter().any(|end| !end.items().is_empty());
        match self.ends(range) {
            Some(ends) if moves && self.redraws() => format!("within({number}, {ends})"),
            _ => number,
        }
    }

    /// Declares a single number. A redrawn one is drawn again until the conditions on it hold.
    pub(crate) fn number(&mut self, id: ItemId, range: &Range) {
        let (data, name) = (self.data, self.name(id));
        let ends = self.ends(range).filter(|_| self.redraws());
        let number = if let Some(gaps) = self.gaps_to_previous(id) {
            let number = format!("{} + {}", self.name(id - 1), self.next(id, "values", &gaps));
            ends.as_ref()
                .map_or(number.clone(), |ends| format!("within({number}, {ends})"))
        } else {
            let number = self.next(id, "values", &data[id].values);
            self.within(self.label(id, number), range)
        };
        self.line(format!("ll {name} = {number};"));
        self.mend_path_end(id);
        let mut target = name.clone();
        if self.history_in(id).is_some() {
            self.line(format!("{name}_all.push_back({name});"));
            target += &format!(" = {name}_all.back()");
        }
        let all = self.conditions_on(id);
        if let Some(ends) = ends.filter(|_| !all.is_empty()) {
            self.line(format!(
                "for (int tries = 0; tries < 1000 && !({all}); tries++) {{
                    {target} = between({ends});
                }}"
            ));
        }
    }

    /// In a look-alike, a number that stays close to the one before it is drawn as a difference.
    fn gaps_to_previous(&self, id: ItemId) -> Option<Vec<i64>> {
        let (item, previous) = (&self.spec.items[id], &self.spec.items[id.checked_sub(1)?]);
        let on_one_line = previous.is_number() && !previous.ends_line;
        if self.fidelity != Fidelity::InOrder || !on_one_line || item.meaning == Meaning::Length {
            return None;
        }
        let (own, before) = (&self.data[id].values, &self.data[id - 1].values);
        let gaps = own.iter().zip(before).map(|(x, y)| x.checked_sub(*y));
        let gaps = gaps.collect::<Option<Vec<i64>>>()?;
        let width = |data: &[i64]| Some(data.iter().max()?.abs_diff(*data.iter().min()?));
        (width(&gaps)? < width(own)? / 4).then_some(gaps)
    }

    /// A value of an item, with its new label if it names a vertex of a shuffled tree.
    pub(crate) fn label(&self, id: ItemId, vertex: String) -> String {
        match self.spec.items[id].meaning {
            Meaning::Vertex { of } if self.shuffles_labels(of) => {
                let (tree, base) = (self.name(of), self.spec.items[of].base);
                format!("{tree}_label[({vertex} - {base}) % {tree}_label.size()] + {base}")
            }
            _ => vertex,
        }
    }

    /// Labels are drawn when their tree is printed, so no earlier item may depend on them.
    pub(super) fn shuffles_labels(&self, id: ItemId) -> bool {
        let names_vertex = |item: &Item| item.meaning == Meaning::Vertex { of: id };
        let is_vertex_data = |item: &Item| item.indexed_by == Some(IndexedBy::Vertices(id));
        self.fidelity == Fidelity::Shuffled
            && self.encodings[id].relabelled().is_some()
            && !self.spec.items[id].is_parents()
            && !self.has_path_demands(id)
            && !(self.spec.items[..id].iter()).any(|i| names_vertex(i) || is_vertex_data(i))
    }

    /// Declares the elements of an array, permutation or word, and returns the name of that list.
    pub(crate) fn list(&mut self, id: ItemId) -> String {
        let (name, len, data) = (self.name(id), self.length(id, 0), self.data);
        let values = self.column(id, "values", &data[id].values);
        self.line(format!("List {name} = take({values}, {len});"));
        if let Some(IndexedBy::Vertices(of)) = self.spec.items[id].indexed_by
            && self.shuffles_labels(of)
        {
            let tree = self.name(of);
            self.line(format!("{name} = pick({name}, inverse({tree}_label));"));
        }
        name
    }
}
