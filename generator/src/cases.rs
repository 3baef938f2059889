//! Inputs of many tests: counting, splitting and joining them.

use crate::model::{Builder, Env, Expr, Kind, Spec, Step, Tests, Value, Visit};
use std::convert::Infallible;

/// One test of an input: the value, and the place where the test starts.
struct Case<'a> {
    value: &'a Value,
    start: Env,
}

impl Spec {
    /// How many tests an input holds: 1, unless the spec is multi-test.
    pub fn cases(&self, value: &Value) -> usize {
        self.tests
            .map_or(1, |tests| value.number(tests.count, 0) as usize)
    }

    /// Each test as a legal input alone, in order. Empty if one of them would not be legal.
    pub fn split_cases(&self, value: &Value) -> Vec<Value> {
        let Some(tests) = self.tests else {
            return vec![value.clone()];
        };
        let mut case = Case::first(self, tests, value);
        let alone = |_| {
            let mut pack = self.open_pack(tests);
            self.copy_case(tests, &mut case, &mut pack);
            set_count(&mut pack.value, tests, 1);
            self.is_legal(&pack.value).then_some(pack.value)
        };
        (0..self.cases(value))
            .map(alone)
            .collect::<Option<_>>()
            .unwrap_or_default()
    }

    /// Joins legal inputs, in order, into as few legal inputs as fit, none of which grows past
    /// `most_cases` tests. An input is never divided. If the spec is not multi-test, nothing is joined.
    pub fn pack(&self, values: &[Value], most_cases: usize) -> Vec<Value> {
        let Some(tests) = self.tests else {
            return values.to_vec();
        };
        let mut packs = Vec::new();
        let mut rest = values;
        while !rest.is_empty() {
            let (pack, taken) = self.fill_pack(tests, rest, most_cases);
            packs.push(pack);
            rest = &rest[taken..];
        }
        packs
    }

    /// The longest legal join of the first few values, and how many they are: at least one.
    fn fill_pack(&self, tests: Tests, values: &[Value], most_cases: usize) -> (Value, usize) {
        /// Failures in a row after which no longer join is tried. A condition such as `t % 2 == 1`
        /// may hold again later; a spent budget ends the search at once.
        const PATIENCE: usize = 16;
        let most_cases = self.items[tests.count]
            .interval
            .greatest
            .min(most_cases as i128) as usize;
        let mut pack = self.open_pack(tests);
        let mut legal = pack.env.clone();
        let (mut cases, mut legal_cases, mut taken) = (0, 0, 0);
        for (index, value) in values.iter().enumerate() {
            cases += self.cases(value);
            if index > 0 && (cases > most_cases || index - taken >= PATIENCE) {
                break;
            }
            let mut case = Case::first(self, tests, value);
            for _ in 0..self.cases(value) {
                self.copy_case(tests, &mut case, &mut pack);
            }
            set_count(&mut pack.value, tests, cases);
            let broken = |step: &&Step| matches!(**step, Step::Require(requirement) if !pack.meets(requirement));
            match self.root.iter().find(broken) {
                Some(&Step::Require(requirement)) if index > 0 => {
                    if self.budgets.iter().any(|budget| {
                        budget.requirement == requirement
                            && matches!(budget.most, Expr::Constant(_))
                    }) {
                        break;
                    }
                }
                _ => {
                    legal.clone_from(&pack.env);
                    (legal_cases, taken) = (cases, index + 1);
                }
            }
        }
        pack.rewind(&legal);
        set_count(&mut pack.value, tests, legal_cases);
        (pack.value, taken)
    }

    /// An input with no tests yet.
    fn open_pack(&self, tests: Tests) -> Builder<'_> {
        let mut pack = Builder::new(self);
        pack.number(tests.count, 0);
        pack.number(tests.repeat, 0);
        pack
    }

    /// Appends a test to `pack`, and moves `case` on to the next.
    fn copy_case(&self, tests: Tests, case: &mut Case, pack: &mut Builder) {
        let Kind::Repeat { body, .. } = &self.items[tests.repeat].kind else {
            return;
        };
        let Ok(()) =
            self.walk_block::<Infallible>(body, case.value, &mut case.start, &mut |visit, _| {
                if let Visit::Item { id, occurrence } = visit {
                    pack.value.push_copy(self, id, case.value, occurrence);
                    pack.pass(id);
                }
                Ok(())
            });
    }
}

impl<'a> Case<'a> {
    fn first(spec: &Spec, tests: Tests, value: &'a Value) -> Case<'a> {
        let mut start = Env::new(spec);
        start.pass(spec, value, tests.count);
        start.pass(spec, value, tests.repeat);
        Case { value, start }
    }
}

fn set_count(value: &mut Value, tests: Tests, count: usize) {
    for id in [tests.count, tests.repeat] {
        value.all_numbers_mut(id)[0] = count as i64;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Spec, Strictness, Value};

    const TESTS: &str = "t: 1..3; repeat t { n: 1..4; ints(n, 1..9) }; require sum(n) <= 5";

    /// Inputs with `/` for a line break.
    fn values(spec: &Spec, inputs: &[&str]) -> Vec<Value> {
        let read = |input: &&str| {
            spec.read(
                input.replace('/', "\n").as_bytes(),
                Strictness::AnyWhitespace,
            )
            .unwrap()
        };
        inputs.iter().map(read).collect()
    }

    #[test]
    fn packs_keep_order_and_every_bound() {
        let spec = Spec::parse(TESTS).unwrap();
        let single = values(
            &spec,
            &["1/2/1 2", "1/3/3 4 5", "1/1/6", "2/1/7/1/8", "1/1/9"],
        );
        let packed = values(&spec, &["2/2/1 2/3/3 4 5", "3/1/6/1/7/1/8", "1/1/9"]);
        assert_eq!(spec.pack(&single, 100), packed);
        assert_eq!(spec.pack(&single, 1), single);
        assert_eq!(spec.split_cases(&packed[0]), single[..2]);
        assert_eq!(spec.cases(&packed[1]), 3);
    }

    #[test]
    fn rows_can_be_taken_as_one_test() {
        assert!(Spec::parse(TESTS).unwrap().names_its_tests());
        let rows = Spec::parse("n: 1..3; repeat n { k: 1..2; ints(k, 1..9) }").unwrap();
        assert!(rows.is_multi_test() && !rows.names_its_tests());
        let value = &values(&rows, &["3/1/5/1/6/2/7 8"])[0];
        assert_eq!(rows.largest_length(value), Some(("k".to_owned(), 2)));
        let whole = rows.as_one_test();
        assert_eq!((rows.cases(value), whole.cases(value)), (3, 1));
        assert_eq!(whole.largest_length(value), Some(("n".to_owned(), 3)));
    }

    #[test]
    fn a_condition_on_the_count_holds_in_every_pack() {
        let spec = Spec::parse("t: 1..9; require t % 2 == 1; repeat t { 1..9 }").unwrap();
        let single = values(&spec, &["1/1", "1/2", "1/3", "1/4"]);
        assert_eq!(spec.pack(&single, 9), values(&spec, &["3/1/2/3", "1/4"]));
    }

    #[test]
    fn tests_that_are_illegal_alone_are_not_split() {
        let spec = Spec::parse("t: 2..9; repeat t { 1..9 }").unwrap();
        assert_eq!(spec.split_cases(&values(&spec, &["2/1/2"])[0]), []);
    }
}
