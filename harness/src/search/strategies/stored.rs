//! The problem's own tests.

use std::vec;

use hackwood_checker::Start;

use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::Input;
use crate::search::SearchKind;
use crate::search::corpus::Class;
use crate::search::evaluator::{Draft, IfSlow};

/// `stress` leaves larger stored tests to `test`.
const SMALL_FILE: u64 = 64 << 10;

struct Stored {
    places: vec::IntoIter<usize>,
    ranks_costs: bool,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let search = context.search;
    let is_hack = search.kind == SearchKind::Hack;
    let is_worth_trying = |&place: &usize| match &search.tests[place].input {
        _ if !search.takes_any_input() || !search.part().owns(place as u64) => false,
        Input::File(path) => is_hack || path.metadata().is_ok_and(|file| file.len() <= SMALL_FILE),
        Input::Generated(_) | Input::Written(_) => context.sampled_spec().is_none(),
        // The search draws from the same spec, and in a better order.
        Input::Planned(_) => false,
    };
    let places: Vec<_> = (0..search.tests.len()).filter(is_worth_trying).collect();
    Some(Box::new(Stored {
        places: places.into_iter(),
        ranks_costs: is_hack,
    }))
}

impl Strategy for Stored {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        Some(Proposal::new(
            Draft::Test(self.places.next()?),
            IfSlow::Wait,
            Start::Fresh,
        ))
    }

    fn class(&self) -> Option<Class> {
        self.ranks_costs.then_some(Class::Stored)
    }

    fn head_start(&self) -> u64 {
        u64::MAX
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Test;
    use crate::search::fake::{Fake, search};

    #[test]
    fn only_a_hack_tries_large_files() {
        let folder = tempfile::tempdir().unwrap();
        let tests = [1, SMALL_FILE + 1].map(|size| {
            let path = folder.path().join(size.to_string());
            std::fs::File::create(&path).unwrap().set_len(size).unwrap();
            Test::new(String::new(), Input::File(path))
        });
        for (kind, count) in [(SearchKind::Stress, 1), (SearchKind::Hack, 2)] {
            let mut search = search(kind, 1);
            search.tests = tests.to_vec();
            assert_eq!(Fake::new("n: 1..9", &search).drafts(make, 9).len(), count);
        }
    }
}
