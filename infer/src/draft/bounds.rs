//! The range and the letters of a field: what was stated, or else a cautious guess from the samples.

use super::{Bounds, Draft};
use crate::facts::{DIGITS, LOWERCASE, UPPERCASE};
use crate::formula::Expr;
use crate::layout::FieldId;

/// One end of a range, and whether it is a guess.
pub(super) type End = (Expr, bool);

/// The next round number: 10 for 7, 40 for 37, and 250000 for itself.
pub(super) fn round_up(most: i128) -> i128 {
    let unit = 10i128.pow(most.max(1).ilog10());
    match most {
        ..=10 => 10,
        100.. if most % (unit / 10) == 0 => most,
        _ => (most + unit - 1) / unit * unit,
    }
}

/// The tightest of some bounds on one side. `function` is `max` for lower bounds.
fn tightest(function: &'static str, bounds: &[Expr]) -> Option<Expr> {
    let (fixed, mut all): (Vec<Expr>, Vec<Expr>) = bounds
        .iter()
        .cloned()
        .partition(|bound| bound.constant().is_some());
    // Of `n-1` and `n-2`, one is enough.
    all.sort_by_key(|bound| {
        if function == "max" {
            -bound.offset().1
        } else {
            bound.offset().1
        }
    });
    let before = all.clone();
    all.retain(|bound| {
        before
            .iter()
            .find(|other| other.offset().0 == bound.offset().0)
            == Some(bound)
    });
    all.dedup();
    let fixed = fixed.into_iter();
    let best = if function == "max" {
        fixed.max_by_key(Expr::constant)
    } else {
        fixed.min_by_key(Expr::constant)
    };
    all.extend(best);
    if all.len() > 1 {
        Some(Expr::Call(function, all))
    } else {
        all.pop()
    }
}

impl Draft<'_> {
    /// A fixed bound of an expression, as far as the stated bounds of its fields give one.
    fn extreme(&self, bound: &Expr, is_high: bool) -> Option<i128> {
        let (Expr::Field(field), offset) = bound.offset() else {
            return bound.constant();
        };
        let Bounds { low, high } = &self.rules[*field].value;
        let each = (if is_high { high } else { low })
            .iter()
            .filter_map(|own| self.extreme(own, is_high));
        (if is_high { each.min() } else { each.max() })?.checked_add(offset)
    }

    /// The stated bound of one side, without the fixed bounds that a field in another one implies.
    fn stated(&self, bounds: &[Expr], is_high: bool) -> Option<Expr> {
        let implies = |bound: &Expr, fixed: i128| {
            let extreme = self
                .extreme(bound, is_high)
                .filter(|_| bound.constant().is_none());
            extreme.is_some_and(|extreme| {
                if is_high {
                    extreme <= fixed
                } else {
                    extreme >= fixed
                }
            })
        };
        let is_needed = |bound: &&Expr| {
            bound
                .constant()
                .is_none_or(|fixed| !bounds.iter().any(|other| implies(other, fixed)))
        };
        tightest(
            if is_high { "min" } else { "max" },
            &Vec::from_iter(bounds.iter().filter(is_needed).cloned()),
        )
    }

    /// With `m <= n` and `n <= 100`, an `m` that comes first is at most 100.
    fn inherited(&self, field: FieldId, is_high: bool) -> Option<Expr> {
        self.lines.order.iter().find_map(|&later| {
            let Bounds { low, high } = &self.rules[later].value;
            let mut near = (if is_high { low } else { high }).iter().map(Expr::offset);
            let (_, offset) = near.find(|(bound, _)| **bound == Expr::Field(field))?;
            let far = (if is_high { high } else { low })
                .iter()
                .find(|bound| bound.is_constant());
            Some(
                far.cloned()
                    .or_else(|| self.inherited(later, is_high))?
                    .plus(-offset),
            )
        })
    }

    pub(super) fn value_range(&self, field: FieldId) -> [End; 2] {
        let (rule, seen) = (&self.rules[field], &self.lines.seen[field]);
        let known = |own: &[Expr], implied: &[Expr], is_high| {
            let stated = self
                .stated(own, is_high)
                .or_else(|| self.inherited(field, is_high));
            stated
                .or_else(|| self.stated(implied, is_high))
                .map(|bound| (bound, false))
        };
        let low = known(&rule.value.low, &rule.implied_value.low, false);
        let high = known(&rule.value.high, &rule.implied_value.high, true);
        let floor = low.as_ref().and_then(|(low, _)| low.constant());
        let (least, most) = seen.range.unwrap_or((1, floor.unwrap_or(1)));
        let guessed_low = match least {
            ..0 if least == -1 => -1,
            ..0 => -round_up(-least),
            _ if self.is_size(field) && !self.lines.is_test_count(field) => least.min(2),
            _ => least.min(1),
        };
        // A few small values that each came several times are probably all that there are.
        let is_complete =
            most < 10 && !self.is_size(field) && i128::from(seen.count) >= 3 * (most.max(0) + 1);
        let guessed_high = if is_complete {
            most
        } else {
            round_up(most.max(-guessed_low))
        };
        let guess = |value| (Expr::Number(value), true);
        [
            low.unwrap_or(guess(guessed_low)),
            high.unwrap_or(guess(guessed_high)),
        ]
    }

    pub(super) fn length_range(&self, field: FieldId) -> [End; 2] {
        if let Some(length) = &self.lines.fields[field].length {
            return [(); 2].map(|()| (length.clone(), false));
        }
        let (rule, seen) = (&self.rules[field], &self.lines.seen[field]);
        if let Some(exact) = rule
            .length
            .low
            .iter()
            .find(|low| rule.length.high.contains(low))
        {
            return [(); 2].map(|()| (exact.clone(), false));
        }
        let high = self
            .stated(&rule.length.high, true)
            .or_else(|| self.stated(&rule.implied_length.high, true));
        let (least, most) = seen.lengths.unwrap_or((1, 1));
        let is_fixed = least == most && (seen.count > 1 || most == 1) && high.is_none();
        let low = self
            .stated(&rule.length.low, false)
            .or(high.as_ref().map(|_| Expr::Number(1)));
        let end = |stated: Option<Expr>, guess| {
            stated.map_or((Expr::Number(guess), true), |bound| (bound, false))
        };
        [
            end(low, if is_fixed { least } else { 1 }),
            end(high, if is_fixed { most } else { round_up(most) }),
        ]
    }

    /// The letters of a word, and whether they are a guess.
    pub(super) fn letters(&self, field: FieldId) -> (u128, bool) {
        let (rule, seen) = (&self.rules[field], self.lines.seen[field].letters);
        let mut stated = rule.letters | crate::facts::letters(&rule.one_of.concat());
        if let [
            (Expr::Number(low @ 0..=9), false),
            (Expr::Number(high @ 0..=9), false),
        ] = self.value_range(field)
        {
            stated = (low..=high).fold(0, |set, digit| set | 1 << (i128::from(b'0') + digit));
        }
        if stated != 0 && seen & !stated == 0 {
            return (stated, false);
        }
        let is_whole = |class: &u128| (seen & class).count_ones() >= 5;
        let all = [LOWERCASE, UPPERCASE, DIGITS]
            .into_iter()
            .filter(is_whole)
            .fold(seen, |set, class| set | class);
        (if all == 0 { LOWERCASE } else { all }, true)
    }
}

/// A set of characters as the spec language writes it.
pub(super) fn alphabet(letters: u128) -> String {
    let (mut text, mut rest) = (String::new(), letters);
    for (first, last) in [(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')] {
        let own = Vec::from_iter((first..=last).filter(|letter| letters >> letter & 1 == 1));
        for run in own.chunk_by(|letter, next| letter + 1 == *next) {
            match run {
                [from, _, _, .., to] => text.extend([*from, b'-', *to].map(char::from)),
                _ => text.extend(run.iter().copied().map(char::from)),
            }
        }
        rest = own.iter().fold(rest, |set, letter| set & !(1 << letter));
    }
    // An empty cell is simpler than a wall.
    for sign in [b'.']
        .into_iter()
        .chain((b'!'..=b'~').filter(|&sign| sign != b'.'))
    {
        if rest >> sign & 1 == 1 {
            text.extend(
                b"\"\\-"
                    .contains(&sign)
                    .then_some('\\')
                    .into_iter()
                    .chain([char::from(sign)]),
            );
        }
    }
    format!("\"{text}\"")
}
