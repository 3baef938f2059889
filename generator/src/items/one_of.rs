//! `one_of`: one token that equals an element of an earlier item.

use super::fixed_words;
use super::kind::*;
use crate::families::Picks;
use crate::input::scanner::quoted;
use crate::model::{Bounds, Member, Pool, Source};
use crate::syntax::{Form, fail_with};

/// How many random elements are tried before the conditions are asked what they allow.
const TRIES: usize = 8;
/// Shrinking tries this many of the first elements.
const SIMPLEST: usize = 12;

#[derive(Debug)]
struct OneOf(Source);

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let node = match arguments.needed[..] {
        [first, ..] if matches!(first.form, Form::Text(_)) => {
            return fixed_words(&arguments.needed);
        }
        [only] if only.as_name().is_some() => only,
        _ => {
            let help = "write it like `one_of(names)`; for fixed integers, write `x: {1, 2, 5}`";
            return fail_with(
                arguments.span,
                "expected the name of one earlier item",
                help,
            );
        }
    };
    let (source, of) = arguments.scope.source(node)?;
    let cause = "there is never an element to pick here";
    // The source's own interval narrows this range.
    let least = if of.letters.is_some() { 1 } else { i64::MIN };
    let [least, greatest] = [least, i64::MAX].map(|end| Expr::Constant(end.into()));
    Ok(Item {
        storage: if of.letters.is_some() {
            Storage::Text
        } else {
            Storage::Number
        },
        range: Some(Range::new(least, greatest)),
        letters: of.letters.clone(),
        tokens_each: 1,
        is_picked: true,
        other_inputs: vec![source.count.clone()],
        source: Some(source.clone()),
        constraints: vec![(Expr::Constant(1).at_most(&source.count), cause)],
        ..item_of(OneOf(source))
    })
}

fn member<'a>(at: &Occurrence<'a>) -> Member<'a> {
    match at.item.storage {
        Storage::Text => Member::Word(at.text()),
        _ => Member::Number(at.number()),
    }
}

impl OneOf {
    fn pool<'a>(&self, at: &Occurrence<'a>) -> Pool<'a> {
        self.0.pool(at.spec, at.value, at.env)
    }

    /// The numbers, or the lengths of words, that an element may have.
    fn bounds(&self, sampler: &Sampler, id: ItemId) -> Option<Bounds> {
        let item = &sampler.spec.items[id];
        sampler.bounds(item.range.as_ref()?, item.interval)
    }

    fn allows(&self, sampler: &mut Sampler, id: ItemId, value: i64) -> bool {
        let bounds = self.bounds(sampler, id);
        bounds.is_some_and(|bounds| bounds.contains(value)) && sampler.settle(id, value)
    }

    /// The place of an element that the conditions allow.
    fn choose(&self, sampler: &mut Sampler, id: ItemId) -> Option<usize> {
        let bounds = self.bounds(sampler, id)?;
        let value_at = |sampler: &Sampler, place: usize| {
            let value = self.pool(&sampler.built.upcoming(id)).get(place).variable();
            Some(value).filter(|&value| bounds.contains(value))
        };
        let count = self.pool(&sampler.built.upcoming(id)).len() as u64;
        let family = sampler.choices.get().unwrap_or(Picks::Uniform);
        let earlier = sampler.built.env.next(id) as u64;
        let mut tried = Vec::new();
        for family in [family].into_iter().chain([Picks::Uniform; TRIES]) {
            let count = Some(count).filter(|&count| count > 0)?;
            let place = family.index(count, earlier, &mut sampler.stream) as usize;
            match value_at(sampler, place) {
                Some(value) if sampler.settle_within_size(id, value) => return Some(place),
                value => tried.extend(value.map(|value| (value, place))),
            }
        }
        let target = tried.first().map_or(bounds.least, |&(value, _)| value);
        tried.sort_unstable();
        let near = self
            .nearest(sampler, id, bounds, target)
            .into_iter()
            .flatten();
        near.chain(tried.into_iter().map(|(_, place)| place))
            .find(|&place| value_at(sampler, place).is_some_and(|value| sampler.settle(id, value)))
    }

    /// The places of the elements next to the allowed value that is nearest to `target`.
    fn nearest(
        &self,
        sampler: &mut Sampler,
        id: ItemId,
        bounds: Bounds,
        target: i64,
    ) -> [Option<usize>; 2] {
        let Ok(allowed) = sampler.allowed_near(id, bounds, target) else {
            return [None; 2];
        };
        // A number sorts just before the words of that length.
        self.pool(&sampler.built.upcoming(id))
            .around(Member::Number(allowed))
    }

    /// The place of the new element that the old token has become.
    fn follow(&self, rebuilder: &Rebuilder, id: ItemId, new: &Pool) -> Option<usize> {
        let Some((original, draft, env)) = rebuilder.old_position() else {
            return Some(0);
        };
        let item = &rebuilder.spec.items[id];
        let [before, mut wanted] = [original, draft].map(|value| match item.storage {
            Storage::Text => Member::Word(value.text(id, env.latest(id))),
            _ => Member::Number(value.number(id, env.latest(id))),
        });
        let old = self.0.pool(rebuilder.spec, original, env);
        let old_place = old.find(before).filter(|_| wanted == before);
        if let Some(place) = old_place {
            wanted = old.in_value(draft).get(place);
        }
        // In one list that is not sorted again, the edit tells where each element goes.
        let is_one_list = !matches!(self.0.count, Expr::Total(_));
        let traced = match rebuilder.selection(self.0.of, 0) {
            _ if !is_one_list || rebuilder.spec.items[self.0.of].sorted => None,
            Some((selection, 0)) => {
                old_place.and_then(|at| Some(*selection.image.get(at)? as usize))
            }
            Some(_) => None,
            None => old_place,
        };
        let is_there = |place: &usize| *place < new.len();
        let [below, above] = new.around(wanted);
        let by_place = traced.filter(is_there);
        by_place
            .or_else(|| new.find(wanted))
            .or(old_place.filter(is_there))
            .or(above)
            .or(below)
    }
}

impl Kind for OneOf {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let (items, value) = (&reader.built.spec.items, &mut reader.built.value);
        let wanted = || format!("an element of {}", rules::title(&items[self.0.of]));
        match items[id].storage {
            Storage::Text => {
                let word = reader.scanner.word(&wanted)?;
                value.push_text(id, |text| text.extend(word));
            }
            _ => value.push_number(id, reader.scanner.number(0, &wanted)?),
        }
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let shown = match member(at) {
            own if own != Member::Word(b"") && self.pool(at).find(own).is_some() => return Ok(()),
            Member::Number(number) => number.to_string(),
            Member::Word(word) => quoted(word),
        };
        let title = rules::title(&at.spec.items[self.0.of]);
        violation(0, format!("{shown} does not occur in {title}"))
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        match member(at) {
            Member::Number(number) => printer.number(number, 0),
            Member::Word(word) => printer.word(word),
        }
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Picks::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let nth = |sampler: &Sampler, rank: u64| {
            let pool = self.pool(&sampler.built.upcoming(id));
            let place = *pool.ascending().get(rank as usize)? as usize;
            Some((place, pool.get(place).variable()))
        };
        let place = match sampler.of_rank(id, nth)? {
            Some((place, value)) => Some(place).filter(|_| self.allows(sampler, id, value)),
            None => self.choose(sampler, id),
        };
        let place = place.ok_or(DeadEnd::Item(id))?;
        let elements = match self.pool(&sampler.built.upcoming(id)).get(place) {
            Member::Word(word) => word.len() as u64,
            Member::Number(_) => 1,
        };
        sampler.reserve(elements)?;
        self.0.push(&mut sampler.built, id, place);
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let places = self.pool(&lister.built.upcoming(id)).ascending();
        lister.spend(1, 1)?;
        let place = places[lister.choose(places.len() as u64)? as usize] as usize;
        let value = self.pool(&lister.built.upcoming(id)).get(place).variable();
        let legal = Bounds::of(lister.spec.items[id].interval);
        lister::demand(legal.is_some_and(|legal| legal.contains(value)))?;
        lister.accept(id, value)?;
        self.0.push(&mut lister.built, id, place);
        Ok(())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let new = self.pool(&rebuilder.new.upcoming(id));
        let place = self
            .follow(rebuilder, id, &new)
            .filter(|&at| at < new.len())?;
        self.0.push(&mut rebuilder.new, id, place);
        Some(())
    }

    fn simpler(&self, at: &Occurrence) -> Vec<Vec<u8>> {
        let pool = self.pool(at);
        let word = |&place: &u32| match pool.get(place as usize) {
            Member::Word(word) => Some(word.to_vec()),
            Member::Number(_) => None,
        };
        Vec::from_iter(pool.ascending().iter().take(SIMPLEST).filter_map(word))
    }

    fn picked_place(&self, at: &Occurrence) -> Option<usize> {
        self.pool(at).find(member(at))
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (name, place) = (program.name(id), program.picked_place(id));
        let pool = program.pool(&self.0);
        let element = format!("{pool}[{place} % {pool}.size()]");
        program.line(match program.spec.items[id].storage {
            Storage::Text => format!("const List& {name} = {element};\nput_word({name});"),
            _ => format!("ll {name} = {element};\nput({name});"),
        });
    }

    fn python(&self, item: &Item) -> String {
        let read = if item.is_number() {
            "number((-INFINITY, INFINITY))"
        } else {
            "token()"
        };
        match self.0.count {
            Expr::Total(index) => format!("one_of_rounds({read}, {index})"),
            _ => format!("one_of({read}, seen[{}])", self.0.of),
        }
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/picks.py")]
    }
}
