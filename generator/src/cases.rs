//! Inputs of many tests: counting, splitting and joining them.

use std::convert::Infallible;

use crate::model::{Builder, Env, Expr, Spec, Step, Tests, Value};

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
        let empty = self.without_tests(tests);
        let mut position = empty.env.clone();
        let alone = (0..self.cases(value)).map(|_| {
            let mut pack = empty.clone();
            self.copy_test(tests, value, &mut position, &mut pack);
            pack.value.set_test_count(tests, 1);
            self.is_legal(&pack.value).then_some(pack.value)
        });
        alone.collect::<Option<_>>().unwrap_or_default()
    }

    /// Joins legal inputs, in order, into as few legal inputs as fit, none of which grows past
    /// `most_cases` tests. An input is never divided. If the spec is not multi-test, nothing is joined.
    pub fn pack(&self, values: &[Value], most_cases: usize) -> Vec<Value> {
        let Some(tests) = self.tests else {
            return values.to_vec();
        };
        let (mut packs, mut rest) = (Vec::new(), values);
        while !rest.is_empty() {
            let (pack, taken) = self.fill_pack(tests, rest, most_cases);
            packs.push(pack);
            rest = &rest[taken..];
        }
        packs
    }

    /// The longest legal join of the first few values, and how many they are: at least one.
    fn fill_pack(&self, tests: Tests, values: &[Value], most_cases: usize) -> (Value, usize) {
        /// After this many illegal joins in a row, no longer one is tried. A condition such as
        /// `t % 2 == 1` may hold again later, but a budget that is used up never does.
        const MOST_FAILURES: usize = 16;
        let most_cases = self.items[tests.count]
            .interval
            .greatest
            .min(most_cases as i128);
        let mut pack = self.without_tests(tests);
        let (start, mut legal) = (pack.mark(None), pack.mark(None));
        let (mut cases, mut legal_cases, mut taken) = (0, 0, 0);
        for (index, value) in values.iter().enumerate() {
            cases += self.cases(value) as i64;
            if index > 0 && (i128::from(cases) > most_cases || index - taken >= MOST_FAILURES) {
                break;
            }
            let mut position = start.clone();
            for _ in 0..self.cases(value) {
                self.copy_test(tests, value, &mut position, &mut pack);
            }
            pack.value.set_test_count(tests, cases);
            let mut requirements = self.root.iter().filter_map(Step::requirement);
            let broken = requirements.find(|&rule| index > 0 && !pack.meets(rule));
            match broken.map(|rule| self.budget_of(rule)) {
                Some(Some(budget)) if matches!(budget.most, Expr::Constant(_)) => break,
                Some(_) => {}
                None => {
                    legal.clone_from(&pack.env);
                    (legal_cases, taken) = (cases, index + 1);
                }
            }
        }
        pack.rewind(&legal);
        pack.value.set_test_count(tests, legal_cases);
        (pack.value, taken)
    }

    /// An input with no tests yet. Its position is also that of the first test in any other input.
    fn without_tests(&self, tests: Tests) -> Builder<'_> {
        let mut pack = Builder::new(self);
        pack.number(tests.count, 0);
        pack.number(tests.repeat, 0);
        pack
    }

    /// Appends the test of `value` that starts at `position` to `pack`, and moves on to the next.
    fn copy_test(&self, tests: Tests, value: &Value, position: &mut Env, pack: &mut Builder) {
        let body = &self.items[tests.repeat].blocks[0];
        let Ok(()) = self.replay::<Infallible>(body, value, position, |step, env| {
            if let Step::Item(id) = step {
                pack.value.push_copy(&env.upcoming(self, value, id));
                pack.pass(id);
            }
            Ok(())
        });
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
