//! The smallest layout that fits some samples: a best-first search that adds a line or a repeat at a time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::RangeInclusive;

use super::fit::Fit;
use super::{Block, Count, Entry, Field, FieldId, Layout, Lines, Part, fields_of};
use crate::formula::Expr;

/// Tokens that may be read in all: about a third of a second.
const MOST_STEPS: u64 = 3_000_000;
/// The cost of one field. The other costs say how unusual a thing is beside that.
const FIELD: u32 = 10;
const DEAREST: u32 = 30 * FIELD;
/// Of the candidates that read the same part of the samples, only the cheapest go on.
const MOST_VISITS: u32 = 5;
/// Rows of small numbers can be read in thousands of ways. Only the cheapest are tried.
const MOST_SUCCESSORS: usize = 1_000;

/// How the layout of one test makes up an input.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Tests {
    One,
    /// Field 0 counts them.
    Counted,
    Until(Option<String>),
}

/// The start of a layout.
#[derive(Clone)]
struct Candidate {
    tests: Tests,
    body: Vec<Part>,
    fields: usize,
    /// The fields that already count something.
    sizes: Vec<FieldId>,
    cost: u32,
    /// What the branches that were learnt so far add to the cost.
    learnt: u32,
}

/// A field that a count may name, and its value at this place in the sample.
type Known = (FieldId, i128);

impl Candidate {
    /// All tests, or only the first.
    fn parts(&self, is_whole: bool) -> Vec<Part> {
        let tests = |count| match is_whole {
            true => vec![Part::rows(count, self.body.clone())],
            false => self.body.clone(),
        };
        match &self.tests {
            Tests::One => self.body.clone(),
            Tests::Counted => [vec![Part::Field(0)], tests(Count::Of(Expr::Field(0)))].concat(),
            Tests::Until(last) => tests(Count::Until(last.clone())),
        }
    }

    fn with(&self, cost: u32, part: impl FnOnce(FieldId) -> Option<Part>) -> Candidate {
        let mut longer = self.clone();
        longer.body.extend(part(self.fields));
        (longer.fields, longer.cost) = (self.fields + 1, self.cost + cost);
        longer
    }

    fn with_fields(&self, count: usize) -> Candidate {
        (0..count).fold(self.clone(), |so_far, _| {
            so_far.with(FIELD, |field| Some(Part::Field(field)))
        })
    }

    /// Each count that the known fields can give with a value in `wanted`, and the candidate that pays for it.
    fn counts(
        &self,
        known: &[Known],
        in_rows: bool,
        wanted: RangeInclusive<i128>,
    ) -> Vec<(Expr, Candidate)> {
        let mut all = Vec::new();
        for (at, &(field, value)) in known.iter().enumerate() {
            let size = || Expr::Field(field);
            let mut forms = vec![
                (size(), 0),
                (size().plus(-1), 4),
                (size().plus(1), 9),
                (Expr::binary('*', Expr::Number(2), size()), 12),
                (Expr::binary('^', Expr::Number(2), size()), 14),
            ];
            if in_rows {
                let rest = Expr::binary('-', size(), Expr::Round);
                forms.extend([(rest.plus(1), 12), (rest, 10)]);
            }
            let other = known.get(at + 1).copied();
            if let Some((next, _)) = other {
                forms.extend(
                    ['*', '+']
                        .map(|operator| (Expr::binary(operator, size(), Expr::Field(next)), 16)),
                );
            }
            let first_round = |leaf: &Expr| match leaf {
                Expr::Field(named) if *named == field => Some(value),
                Expr::Field(_) => other.map(|(_, value)| value),
                _ => Some(1),
            };
            forms.retain(|(count, _)| {
                count
                    .value(&first_round)
                    .is_some_and(|value| wanted.contains(&value))
            });
            for (count, cost) in forms {
                let mut payer = self.clone();
                // Of two equal sizes, the one that counts nothing yet is likelier.
                payer.cost += cost + u32::from(self.sizes.contains(&field));
                payer.sizes.push(field);
                all.push((count, payer));
            }
        }
        if in_rows && wanted.contains(&1) {
            all.push((Expr::Round, self.with(10, |_| None)));
        }
        all
    }

    /// The ways to go on with this line, each with the fields that are known after it.
    fn with_line(
        &self,
        line: &str,
        known: &[Known],
        in_rows: bool,
    ) -> Vec<(Candidate, Vec<Known>)> {
        let tokens = Vec::from_iter(line.split_ascii_whitespace());
        let mut all = Vec::new();
        for leading in
            (0..=tokens.len().min(10)).filter(|&leading| leading <= 3 || leading == tokens.len())
        {
            let start = self.with_fields(leading);
            let values = tokens[..leading].iter().zip(self.fields..);
            let mut known = known.to_vec();
            known.extend(values.filter_map(|(token, field)| Some((field, token.parse().ok()?))));
            let rest = (tokens.len() - leading) as i128;
            let list = |start: &Candidate, count, cost| {
                (
                    start.with(cost, |field| Some(Part::list(count, 1, field))),
                    known.clone(),
                )
            };
            if leading <= 3 {
                let counts = start.counts(&known, in_rows, rest..=rest).into_iter();
                all.extend(counts.map(|(count, payer)| list(&payer, Count::Of(count), FIELD + 2)));
            }
            if leading == 0 {
                all.push(list(&start, Count::RestOfLine, 7 * FIELD));
                all.extend(
                    (rest >= 5).then(|| list(&start, Count::Of(Expr::Number(rest)), 9 * FIELD / 2)),
                );
            }
            if rest == 0 {
                all.push((start, known));
            }
        }
        all
    }

    /// The ways to go on with a line, or with a repeat that starts at it.
    fn successors(&self, lines: &[&str], known: &[Known]) -> Vec<Candidate> {
        let mut all = Vec::from_iter(
            self.with_line(lines[0], known, false)
                .into_iter()
                .map(|(next, _)| next),
        );
        let counts = self
            .counts(known, false, 1..=lines.len() as i128)
            .into_iter();
        let mut starts = Vec::from_iter(counts.map(|(count, payer)| (Count::Of(count), payer)));
        if self.tests == Tests::One {
            starts.push((Count::Until(None), self.with(7 * FIELD, |_| None)));
        }
        let width = |line: &&str| line.split_ascii_whitespace().count();
        let alike = lines
            .iter()
            .take_while(|line| width(line) == width(&lines[0]))
            .count();
        for count in (3..=alike.min(20)).filter(|&count| count == alike || count <= 10) {
            starts.push((
                Count::Of(Expr::Number(count as i128)),
                self.with(3 * FIELD + count as u32, |_| None),
            ));
        }
        for (count, start) in starts {
            let mut bodies = vec![start.with(FIELD, |_| Some(Part::Either(Vec::new())))];
            for (first, known) in start.with_line(lines[0], known, true) {
                if let (Some(line), 1..=3) = (lines.get(1), width(&lines[0])) {
                    let both = first
                        .with(FIELD / 2, |_| None)
                        .with_line(line, &known, true);
                    bodies.extend(both.into_iter().map(|(next, _)| next));
                }
                bodies.push(first);
            }
            for mut next in bodies {
                let body = next.body.split_off(self.body.len());
                next.body.push(Part::rows(count.clone(), body));
                next.cost += 3;
                all.push(next);
            }
        }
        all
    }
}

/// A list that always has the same few elements may be as long as some size by chance.
fn chance(lines: &Lines, entry: &Entry, shares_line: bool) -> u32 {
    let (seen, place) = (&lines.seen[entry.field], &lines.places[entry.field]);
    let Some(count @ Count::Of(size)) = &entry.list else {
        return 0;
    };
    let is_in_rows = place
        .loops
        .last()
        .is_some_and(|&id| lines.loops[id].count == *count);
    FIELD
        * match seen.rounds as u32 {
            _ if seen.count != seen.rounds * (seen.count - seen.later) || size.is_constant() => 0,
            rounds @ ..=8
                if !matches!(size, Expr::Field(_)) && (shares_line || !place.loops.is_empty()) =>
            {
                rounds
            }
            rounds @ ..=3 if is_in_rows => rounds.saturating_sub(1),
            ..=2 if shares_line || !place.loops.is_empty() => 1,
            _ => 0,
        }
}

/// What only reading shows: the fields that branches brought, and fields of mixed kinds.
fn surcharge(lines: &Lines, candidate: &Candidate) -> u32 {
    let mut cost = FIELD * (lines.fields.len() - candidate.fields) as u32;
    let mut pending = Vec::from_iter(&lines.blocks);
    while let Some(block) = pending.pop() {
        match block {
            Block::Repeat(_, body) => pending.extend(body),
            Block::Either(branches) => {
                let is_odd =
                    |tag: &str| tag.parse::<i64>().is_ok_and(|tag| !(0..=5).contains(&tag));
                let is_bare =
                    |body: &[Block]| matches!(body, [Block::Line(entries)] if entries.is_empty());
                cost += branches
                    .iter()
                    .map(|(tag, _)| if is_odd(tag) { 3 * FIELD } else { 3 })
                    .sum::<u32>();
                cost += 3
                    * FIELD
                    * branches
                        .iter()
                        .filter(|(tag, _)| {
                            tag.parse::<i64>().is_err()
                                && branches
                                    .iter()
                                    .any(|(other, _)| other.parse::<i64>().is_ok())
                        })
                        .count() as u32;
                cost += 3 * FIELD * u32::from(branches.iter().all(|(_, body)| is_bare(body)));
            }
            Block::Line(entries) => {
                cost += entries
                    .iter()
                    .map(|entry| chance(lines, entry, entries.len() > 1))
                    .sum::<u32>();
            }
        }
    }
    let is_mixed =
        |seen: &&super::Seen| seen.integers > 0 && seen.letters & !(0x3ff << b'0' | 3 << b'-') != 0;
    cost + 3 * FIELD * lines.seen.iter().filter(is_mixed).count() as u32
}

struct Search<'a> {
    samples: &'a [&'a str],
    candidates: Vec<Candidate>,
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    steps: u64,
    /// How many candidates got to each set of places in the samples.
    visits: HashMap<(Tests, Vec<usize>), u32>,
}

impl Search<'_> {
    fn push(&mut self, candidate: Candidate) {
        self.steps += 40;
        if candidate.cost + candidate.learnt <= DEAREST {
            self.queue.push(Reverse((
                candidate.cost + candidate.learnt,
                self.candidates.len(),
            )));
            self.candidates.push(candidate);
        }
    }

    /// Queues what may follow, if the candidate is the start of every sample.
    fn expand(&mut self, candidate: &Candidate) -> Option<()> {
        let mut fit = Fit::new(vec![Field::default(); candidate.fields], false);
        let (mut parts, mut next, mut places) = (candidate.parts(false), None, Vec::new());
        for sample in self.samples {
            let read = fit.read(&mut parts, sample);
            self.steps += std::mem::take(&mut fit.steps) + 50;
            read?;
            places.push(fit.cursor.left());
            if next.is_none() && !fit.cursor.is_done() {
                next = Some((fit.cursor, fit.values.clone()));
            }
        }
        let (cursor, values) = next?;
        let learnt = FIELD * (fit.fields.len() - candidate.fields) as u32;
        if learnt > candidate.learnt {
            self.push(Candidate {
                learnt,
                ..candidate.clone()
            });
            return None;
        }
        let visits = self
            .visits
            .entry((candidate.tests.clone(), places))
            .or_default();
        *visits += 1;
        (*visits <= MOST_VISITS).then_some(())?;
        let known = candidate.body.iter().filter_map(|part| match part {
            Part::Field(field) if fit.seen[*field].is_integer() => Some((*field, values[*field]?)),
            _ => None,
        });
        let lines = Vec::from_iter(cursor.lines());
        self.steps += lines.len() as u64;
        let mut successors = candidate.successors(&lines, &Vec::from_iter(known));
        self.steps += 25 * successors.len() as u64;
        successors.sort_by_key(|successor| successor.cost);
        for successor in successors.into_iter().take(MOST_SUCCESSORS) {
            self.push(successor);
        }
        Some(())
    }
}

impl Layout {
    /// The search reads only `small`, and its results are tried on `all`.
    pub(crate) fn smallest(small: &[&str], all: &[&str]) -> Option<Lines> {
        let mut search = Search {
            samples: small,
            candidates: Vec::new(),
            queue: BinaryHeap::new(),
            steps: 0,
            visits: HashMap::new(),
        };
        let last = small
            .first()?
            .trim_ascii_end()
            .lines()
            .next_back()?
            .trim_ascii();
        let sentinel = ["0", "0 0", "0 0 0", "0 0 0 0", "-1", "-1 -1"]
            .contains(&last)
            .then(|| last.to_owned());
        let starts = [
            (Tests::One, 0),
            (Tests::Counted, FIELD + 4),
            (Tests::Until(None), 7 * FIELD),
        ];
        for (tests, cost) in starts
            .into_iter()
            .chain(sentinel.map(|last| (Tests::Until(Some(last)), 4 * FIELD)))
        {
            let fields = usize::from(tests == Tests::Counted);
            search.push(Candidate {
                tests,
                body: Vec::new(),
                fields,
                sizes: Vec::new(),
                cost,
                learnt: 0,
            });
        }
        let (mut best, mut misses) = (None::<(u32, Lines)>, 0);
        while let Some(Reverse((cost, at))) = search.queue.pop() {
            if best.as_ref().is_some_and(|(least, _)| *least <= cost)
                || search.steps > MOST_STEPS
                || misses > 8
            {
                break;
            }
            let candidate = search.candidates[at].clone();
            let layout = Fit::new(vec![Field::default(); candidate.fields], false)
                .layout(candidate.parts(true));
            if let Some(lines) = Lines::fit(&layout, small, false, &mut search.steps) {
                let cost = candidate.cost + surcharge(&lines, &candidate);
                if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                    match Lines::fit(&layout, all, false, &mut 0) {
                        Some(lines) => best = Some((cost, lines)),
                        None => misses += 1,
                    }
                }
            }
            search.expand(&candidate);
        }
        best.map(|(_, lines)| lines)
    }

    /// Gives the fields of a layout that was found the names of this one, as far as their order and
    /// nesting agree.
    pub(crate) fn lend_names(&self, lines: &mut Lines) {
        let mut own = Vec::new();
        fields_of(&self.parts, 0, &mut own);
        own.truncate(super::MOST_FIELDS);
        let depth = |field: FieldId| {
            let place = &lines.places[field];
            place.loops.len() + usize::from(place.list.is_some())
        };
        let gain = |(field, own_depth): (FieldId, usize), other: FieldId| {
            let agrees = self.fields[field].is_word != lines.seen[other].is_number();
            match (own_depth.abs_diff(depth(other)), agrees) {
                (0, true) => 4,
                (1, true) => 2,
                (0, false) => 1,
                _ => 0,
            }
        };
        let order = &lines.order;
        let mut best = vec![vec![0; order.len() + 1]; own.len() + 1];
        for at in (0..own.len()).rev() {
            for other in (0..order.len()).rev() {
                let matched = best[at + 1][other + 1] + gain(own[at], order[other]);
                best[at][other] = matched.max(best[at + 1][other]).max(best[at][other + 1]);
            }
        }
        let (mut at, mut other, mut pairs) = (0, 0, Vec::new());
        while at < own.len() && other < order.len() {
            let gained = gain(own[at], order[other]);
            if gained > 0 && best[at][other] == best[at + 1][other + 1] + gained {
                pairs.push((own[at].0, order[other]));
                (at, other) = (at + 1, other + 1);
            } else if best[at][other] == best[at + 1][other] {
                at += 1;
            } else {
                other += 1;
            }
        }
        for (field, other) in pairs {
            lines.fields[other] = Field {
                is_word: self.fields[field].is_word && !lines.is_size(other),
                length: None,
                ..self.fields[field].clone()
            };
        }
    }
}
