//! Edits that make an input no smaller, which shrinking would never keep.

use super::*;
use crate::examples::from_manual;
use crate::stream::Stream;
use crate::{Recipe, Size, Strictness};

#[test]
fn indices_follow_the_elements_that_they_point_at() {
    let spec = Spec::parse("n: 1..9; ints(n, 10..99); repeat 2 { 1..n }").unwrap();
    let read = |text: &str| spec.read(text.as_bytes(), Strictness::AnyWhitespace);
    let value = read("3  10 20 30  1 2").unwrap();
    let axis = Axis::find(&spec, &value, Location { id: 1, index: 0 }, 0).unwrap();
    let edit = axis.keep(&spec, &value, vec![2, 0, 1]).unwrap();
    let edited = spec.edited((&value, &value), &edit, 100, |_| true);
    assert_eq!(edited, read("3  30 10 20  2 3").ok());
}

#[test]
fn any_numbers_in_a_draft_are_repaired_to_a_legal_input() {
    let (mut stream, mut changed) = (Stream::new(1, 0), 0);
    for (spec, _) in from_manual() {
        for index in 0..50 {
            let recipe = Recipe::new(1).sized(Size::UpTo(6)).swarm(&spec, index);
            let value = spec.sample(&recipe).unwrap();
            let mut draft = value.clone();
            for column in numbers::columns(&spec, |_| true) {
                for number in column.numbers_mut(&mut draft) {
                    *number = stream.pick(&[*number, number.saturating_add(1), -3, i64::MAX]);
                }
            }
            if let Some(edited) = spec.edited((&value, &draft), &Edit::default(), 999, |_| true) {
                changed += usize::from(edited != value);
                let read = spec.read(&spec.to_bytes(&edited), Strictness::Strict);
                assert_eq!(read, Ok(edited), "{}", spec.source());
            }
        }
    }
    assert!(changed > 200, "{changed}");
}
