//! `ints` and `reals`: a list of numbers from one range.

use std::collections::HashSet;

use super::kind::*;
use crate::enumerate::candidates::Candidates;
use crate::families::{Order, Values};
use crate::model::{Bounds, Builder, Subset, is_prime};
use crate::syntax::{Form, fail_with};

/// The range of the elements.
#[derive(Debug)]
struct Array(Range);

pub(super) fn ints(arguments: &mut Arguments) -> Parsed<Item> {
    make(0, arguments)
}

pub(super) fn reals(arguments: &mut Arguments) -> Parsed<Item> {
    make(arguments.digits()?, arguments)
}

fn make(digits: u32, arguments: &mut Arguments) -> Parsed<Item> {
    let nodes = [arguments.needed[0], arguments.needed[1]];
    let (len, index, mut range) = match nodes[0].form {
        Form::In(..) => {
            let (len, index, range) = arguments.scope.indexed_values(nodes, digits)?;
            (len, Some(index), range)
        }
        _ => (arguments.length(0)?, None, arguments.values(1, digits)?),
    };
    if arguments.flag("prime") && range.subset.replace(Subset::Primes.into()).is_some() {
        return fail_with(
            arguments.span,
            "`prime` needs a range, not a set",
            "list only primes in the set",
        );
    }
    let distinct = arguments.flag("distinct");
    let mut constraints = vec![drawable(&len, &range)];
    if distinct && index.is_none() {
        let values = most_values(&range);
        let cause = "the range has too few values for them all to be distinct";
        constraints.push(unless_none(&len, (len.at_most(&values), cause)));
    }
    Ok(Item {
        storage: Storage::Numbers,
        lengths: vec![len],
        range: Some(range.clone()),
        index,
        digits,
        distinct,
        sorted: arguments.flag("sorted"),
        tokens_each: 1,
        constraints,
        ..item_of(Array(range))
    })
}

/// An upper bound on how many values a range has.
fn most_values(range: &Range) -> Expr {
    /// Primes are counted in a range up to this wide.
    const COUNTED: i128 = 1_000_000;
    match (range.subset.as_deref(), range.ends()) {
        (Some(Subset::Parts(parts)), _) => {
            let count = |part: &Range| Expr::binary(Op::Max, part.count(), Expr::Constant(0));
            Expr::balanced(Op::Add, parts.iter().map(count).collect())
        }
        (Some(Subset::Primes), [&Expr::Constant(least), &Expr::Constant(greatest)])
            if greatest.saturating_sub(least) <= COUNTED =>
        {
            Expr::Constant((least..=greatest).filter(|&x| is_prime(x)).count() as i128)
        }
        (_, [Expr::Constant(1), greatest]) => greatest.clone(),
        (_, [least, greatest]) => {
            Expr::binary(Op::Subtract, greatest.clone(), least.clone()).plus(1)
        }
    }
}

impl Kind for Array {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        reader.numbers(id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::numbers(at, at.range(&self.0))
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.numbers(at.numbers(), at.item.digits)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Values::ID, Order::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let [len] = sampler.lengths(id)?;
        let item = &sampler.spec.items[id];
        let bounds = match item.index {
            Some(_) => Bounds::of(item.interval),
            None => sampler.bounds(&self.0, item.interval),
        };
        sampler.numbers(id, len, bounds)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let (item, [len]) = (&lister.spec.items[id], lister.lengths(id)?);
        lister.spend(len, len)?;
        let wanted = if item.distinct { len.max(2) } else { 2 };
        if item.index.is_some() {
            let mut element = |place| {
                lister
                    .built
                    .env
                    .select_element(&lister.built.value, item, place);
                let candidates = lister.candidates(id, &self.0, item.interval, wanted)?;
                lister.one_of(&candidates)
            };
            let elements = (0..len as usize)
                .map(&mut element)
                .collect::<lister::Result<_>>()?;
            lister.built.value.add_numbers(id, elements);
            return lister::demand(self.check(&lister.built.upcoming(id)).is_ok());
        }
        let candidates = match len {
            0 => Candidates::Few(Vec::new()),
            _ => lister.candidates(id, &self.0, item.interval, wanted)?,
        };
        lister.numbers(id, len, &candidates)
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (item, len) = (&rebuilder.spec.items[id], rebuilder.len(id)?);
        let mut elements = rebuilder.select(id, 0, rebuilder.old_numbers(id), len, 0);
        if item.index.is_some() || self.0.subset.is_some() {
            let (Builder { env, value, .. }, mut domain) = (&rebuilder.new, None);
            for (place, element) in elements.iter_mut().enumerate() {
                if place == 0 || item.index.is_some() {
                    env.select_element(value, item, place);
                    domain = env.domain(value, &self.0);
                }
                *element = domain.as_ref()?.clamp(*element);
            }
            if let Some(domain) = domain.filter(|_| item.distinct && item.index.is_none()) {
                domain.make_distinct(&mut elements)?;
            }
        } else if len > 0 {
            let bounds = rebuilder.new.range(&self.0)?;
            for element in &mut elements {
                *element = bounds.clamp(rebuilder.moved(id, *element));
            }
            if item.distinct {
                replace_repeats(&mut elements, bounds)?;
            }
        }
        if item.sorted {
            elements.sort_unstable();
        }
        rebuilder.new.value.add_numbers(id, elements);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (item, name) = (&program.spec.items[id], program.list(id));
        if program.redraws() {
            let element = program.within(program.label(id, "x".into()), &self.0);
            if element != "x" && item.index.is_none() {
                program.line(format!("for (ll& x : {name}) x = {element};"));
            }
            if let Some(ends) = program
                .ends(&self.0)
                .filter(|_| item.distinct && item.index.is_none())
            {
                program.line(format!("make_distinct({name}, {ends});"));
            }
            program.repair_elements(id);
            if item.sorted {
                program.line(format!("std::sort({name}.begin(), {name}.end());"));
            }
        }
        let put = Program::put("x", item.digits);
        program.line(format!("for (ll x : {name}) {put}"));
    }

    fn python(&self, item: &Item) -> String {
        let (len, range, digits) = (python::lengths(item), python::range(&self.0), item.digits);
        let [distinct, sorted] = [item.distinct, item.sorted].map(u8::from);
        let ranges = match &item.index {
            Some(index) => {
                let (name, first) = (python::local(index), python::expression(&index.range.least));
                format!("({range} for {name} in itertools.count({first}))")
            }
            None => format!("itertools.repeat({range})"),
        };
        let array =
            format!("array({len}, {ranges}, {digits}, distinct={distinct}, ordered={sorted})");
        match self.0.subset.as_deref() {
            Some(Subset::Primes) => format!("primes({array})"),
            _ => array,
        }
    }
}

/// Gives each repeated element the plainest value that is unused. `None` if too few are.
fn replace_repeats(elements: &mut [i64], bounds: Bounds) -> Option<()> {
    let mut used = HashSet::new();
    let repeated = Vec::from_iter((0..elements.len()).filter(|&at| !used.insert(elements[at])));
    let plainest = bounds.clamp(0);
    let all = (plainest..=bounds.greatest).chain((bounds.least..plainest).rev());
    let mut unused = all.filter(|number| !used.contains(number));
    for at in repeated {
        elements[at] = unused.next()?;
    }
    Some(())
}
