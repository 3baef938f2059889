//! The parts of an expression that look inside a list: elements, words and quantifiers.

use std::sync::Arc;

use super::{Env, Expr, ItemId, MOST_ELEMENTS, Measure, Op, Range, Spec, Storage, Value};

/// The variable of a quantifier, or the `i` of `ints(i in 1..n, 0..i)`.
#[derive(Debug, PartialEq)]
pub(crate) struct Local {
    /// Below `Spec::locals`. No two in a spec share it.
    pub(crate) slot: usize,
    pub(crate) name: String,
    pub(crate) range: Range,
}

/// `all(i in 1..n: body)`, and likewise `any`, `sum`, `min`, `max` and `gcd`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantifier {
    pub(crate) fold: Op,
    pub(crate) local: Arc<Local>,
    pub(crate) body: Expr,
}

/// `a[i]` or `g[r][c]`, counted from 1. It is undefined outside the list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub(crate) item: ItemId,
    pub(crate) list: List,
    /// For two indices: the first one, and the length of a row.
    pub(crate) row: Option<[Expr; 2]>,
    pub(crate) index: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum List {
    Numbers,
    /// An element's value is its ASCII code.
    Letters,
    /// The values of one number in the rounds of its repeat. The total counts those rounds.
    Rounds(usize),
}

/// One side of a comparison of words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Text {
    Fixed(String),
    /// The latest occurrence of a word or grid.
    Whole(ItemId),
    /// A row of a grid: its index, and the length of a row.
    Row(ItemId, [Expr; 2]),
    /// An element of a line of words.
    Word(ItemId, Expr),
    /// An [`Expr::Element`] of letters.
    Letter(Expr),
}

/// Compares words in dictionary order of their ASCII codes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TextComparison {
    pub(crate) op: Op,
    pub(crate) sides: [Text; 2],
    /// The words are big integers, and compare as numbers.
    pub(crate) are_numbers: bool,
}

impl Spec {
    /// Folds what `term` makes of each place of a list from `first` on. `term` is given the element
    /// at any offset from that place. `slot` is a new one, for the variable.
    pub(crate) fn over_elements(
        &self,
        item: ItemId,
        slot: usize,
        (fold, first): (Op, i128),
        term: impl FnOnce(&dyn Fn(i128) -> Expr) -> Expr,
    ) -> Expr {
        let range = Range::new(Expr::Constant(first), Expr::Measure(Measure::Len, item));
        let local = Arc::new(Local {
            slot,
            name: "i".into(),
            range,
        });
        let list = match self.items[item].storage {
            Storage::Numbers => List::Numbers,
            _ => List::Letters,
        };
        let body = term(&|offset| {
            let (row, index) = (None, Expr::Local(local.clone()).plus(offset));
            Expr::Element(Box::new(Element {
                item,
                list,
                row,
                index,
            }))
        });
        Expr::over(fold, local, body)
    }
}

impl Expr {
    /// The part of a condition whose last element is at `place`. `indices` are those of its
    /// elements. The parts for all places together say what the condition says of the elements.
    pub(crate) fn part_decided_at(&self, indices: Vec<Expr>, place: Expr) -> Option<Expr> {
        let Expr::Over(all) = self else {
            let are_plain = !indices.is_empty() && !indices.iter().any(Expr::is_intricate);
            let is_other = Expr::binary(Op::NotEqual, place, Expr::balanced(Op::Max, indices));
            return are_plain.then(|| Expr::binary(Op::Or, is_other, self.clone()));
        };
        let (
            own,
            Range {
                least, greatest, ..
            },
        ) = (Expr::Local(all.local.clone()), all.local.range.clone());
        let offsets = indices.iter().map(|index| index.offset_from(&own));
        let value = place.plus(-offsets.collect::<Option<Vec<_>>>()?.into_iter().max()?);
        // The same variable, over the one value of its range that this place decides.
        let range = Range::new(
            Expr::binary(Op::Max, least, value.clone()),
            Expr::binary(Op::Min, greatest, value),
        );
        let (slot, name) = (all.local.slot, all.local.name.clone());
        (all.fold == Op::And).then(|| {
            Expr::over(
                Op::And,
                Local { slot, name, range }.into(),
                all.body.clone(),
            )
        })
    }
}

impl Element {
    /// Its place among all elements, from 0. It may lie past the end.
    pub(crate) fn place(&self, eval: impl Fn(&Expr) -> Option<i128>) -> Option<usize> {
        let mut place = eval(&self.index)?.checked_sub(1).filter(|&at| at >= 0)?;
        if let Some([row, width]) = &self.row {
            let width = eval(width).filter(|&width| place < width)?;
            place = place.checked_add(eval(row)?.checked_sub(1)?.checked_mul(width)?)?;
        }
        place.try_into().ok()
    }
}

impl Text {
    pub(crate) fn item(&self) -> Option<ItemId> {
        match self {
            Text::Whole(id) | Text::Row(id, _) | Text::Word(id, _) => Some(*id),
            Text::Fixed(_) | Text::Letter(_) => None,
        }
    }

    pub(super) fn operands(&self) -> &[Expr] {
        match self {
            Text::Fixed(_) | Text::Whole(_) => &[],
            Text::Row(_, operands) => operands,
            Text::Word(_, operand) | Text::Letter(operand) => std::slice::from_ref(operand),
        }
    }
}

impl Quantifier {
    /// Folds the terms that `term` gives for the variable's values, and stops once that is decided.
    pub(crate) fn fold_range(
        &self,
        [least, greatest]: [i128; 2],
        mut term: impl FnMut(i128) -> Option<i128>,
    ) -> Option<i128> {
        if greatest.saturating_sub(least) >= MOST_ELEMENTS.into() {
            return None;
        }
        let mut result = self.fold.identity();
        for value in least..=greatest {
            result = self.fold.apply(result, term(value)?)?;
            if matches!((self.fold, result), (Op::And, 0) | (Op::Or, 1)) {
                break;
            }
        }
        Some(result)
    }
}

impl Env {
    pub(super) fn element(&self, value: &Value, element: &Element) -> Option<i128> {
        self.element_at(
            value,
            element,
            element.place(|expr| self.eval(value, expr))?,
        )
    }

    pub(crate) fn element_at(&self, value: &Value, of: &Element, place: usize) -> Option<i128> {
        let (id, next) = (of.item, self.next(of.item));
        Some(match of.list {
            List::Numbers => (*value.numbers(id, next - 1).get(place)?).into(),
            List::Letters => (*value.text(id, next - 1).get(place)?).into(),
            List::Rounds(total) => {
                let rounds = self.eval(value, &Expr::Total(total))? as usize;
                (*value.all_numbers(id)[next - rounds..next].get(place)?).into()
            }
        })
    }

    /// After a quantifier that stopped early, its variable keeps the value that decided it.
    pub(super) fn quantify(&self, value: &Value, quantifier: &Quantifier) -> Option<i128> {
        let [least, greatest] = quantifier.local.range.ends().map(|e| self.eval(value, e));
        quantifier.fold_range([least?, greatest?], |at| {
            self.bind(&quantifier.local, at);
            self.eval(value, &quantifier.body)
        })
    }

    pub(super) fn compare(&self, value: &Value, comparison: &TextComparison) -> Option<i128> {
        let [left, right] = comparison.sides.each_ref().map(|s| self.text(value, s));
        let (left, right) = (left?, right?);
        let order = match (
            comparison.are_numbers,
            left.starts_with(b"-"),
            right.starts_with(b"-"),
        ) {
            (false, ..) => left.cmp(right),
            (true, false, false) => (left.len(), left).cmp(&(right.len(), right)),
            (true, true, true) => (right.len(), right).cmp(&(left.len(), left)),
            (true, left_is_negative, _) => (!left_is_negative).cmp(&left_is_negative),
        };
        comparison.op.apply(order as i128, 0)
    }

    pub(super) fn text<'a>(&self, value: &'a Value, text: &'a Text) -> Option<&'a [u8]> {
        static ASCII: [u8; 128] = {
            let (mut all, mut code) = ([0; 128], 0);
            while code < 128 {
                all[code] = code as u8;
                code += 1;
            }
            all
        };
        let number = |expr| usize::try_from(self.eval(value, expr)?).ok();
        let whole = |id: ItemId| value.text(id, self.latest(id));
        match text {
            Text::Fixed(text) => Some(text.as_bytes()),
            Text::Whole(id) => Some(whole(*id)),
            Text::Row(id, [row, width]) => {
                let mut rows = whole(*id).chunks(number(width).filter(|&width| width > 0)?);
                rows.nth(number(row)?.checked_sub(1)?)
            }
            Text::Word(id, index) => {
                let (at, place) = (self.latest(*id), number(index)?.checked_sub(1)?);
                (place < value.len(*id, at)).then(|| value.word(*id, at, place))
            }
            Text::Letter(letter) => ASCII.get(number(letter)?..=number(letter)?),
        }
    }
}
