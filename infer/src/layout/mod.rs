//! The order of the tokens in an input, with no bounds yet. Where lines end is learnt from samples.

mod fit;
mod holes;
mod lines;
mod search;

pub(crate) use self::fit::Seen;
pub(crate) use self::lines::{Block, Entry, Lines};
use crate::formula::{Expr, Symbol};

/// An index into [`Layout::fields`].
pub(crate) type FieldId = usize;

/// Far above what a problem has. The search and every later step are bounded by it.
const MOST_FIELDS: usize = 80;

/// One number or word of the input, in all rounds of the repeats around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    /// The base is empty if the source gave no name.
    pub(crate) symbol: Symbol,
    /// The number of the sentence or statement that declared it.
    pub(crate) declared_at: usize,
    /// Whether it is a word even if it looks like a number.
    pub(crate) is_word: bool,
    /// The exact length of the word.
    pub(crate) length: Option<Expr>,
    /// The statement's name for that length, if it is not in the input itself.
    pub(crate) length_name: Option<Symbol>,
    /// What holds where the samples do not show it.
    pub(crate) starts_line: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Count {
    Of(Expr),
    RestOfLine,
    /// Up to this line, or to the end of the input.
    Until(Option<String>),
    /// To be found by trying.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub(crate) count: Count,
    /// The subscript of the first round.
    pub(crate) first: i128,
    /// Whether each round has its own line, where the samples do not show it.
    pub(crate) has_rows: bool,
    pub(crate) body: Vec<Part>,
}

/// One kind of query: its first token, and the rest. An empty tag takes the first that is unknown.
#[derive(Clone, Debug)]
pub(crate) struct Branch {
    pub(crate) tag: String,
    pub(crate) body: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Field(FieldId),
    Repeat(Repeat),
    /// A sample with another tag adds a branch.
    Either(Vec<Branch>),
    /// A field for each token of the next line. The first sample decides how many.
    Tokens,
    /// Some line, to be found by trying.
    Unknown,
}

impl Part {
    pub(crate) fn rows(count: Count, body: Vec<Part>) -> Part {
        Part::Repeat(Repeat {
            count,
            first: 1,
            has_rows: true,
            body,
        })
    }

    pub(crate) fn list(count: Count, first: i128, field: FieldId) -> Part {
        Part::Repeat(Repeat {
            count,
            first,
            has_rows: false,
            body: vec![Part::Field(field)],
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) fields: Vec<Field>,
    pub(crate) parts: Vec<Part>,
}

impl Layout {
    pub(crate) fn add(&mut self, field: Field) -> FieldId {
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// Says that a line starts at this part.
    pub(crate) fn start_line(&mut self, part: &Part) {
        if let Some(field) = first_field(std::slice::from_ref(part)) {
            self.fields[field].starts_line = true;
        }
    }

    /// Says that these parts go on the line before them.
    pub(crate) fn continue_line(&mut self, parts: &[Part]) {
        if let Some(field) = first_field(parts) {
            self.fields[field].starts_line = false;
        }
    }

    /// The latest field that this name can mean.
    pub(crate) fn find(&self, name: &Symbol) -> Option<FieldId> {
        let last = |test: &dyn Fn(&Symbol) -> bool| {
            self.fields.iter().rposition(|field| test(&field.symbol))
        };
        last(&|own| own == name)
            .or_else(|| last(&|own| own.base == name.base))
            .or_else(|| last(&|own| own.base.eq_ignore_ascii_case(&name.base)))
    }

    /// The count that an expression over earlier fields gives.
    pub(crate) fn count(&self, written: &Expr) -> Count {
        let field = |name: &Symbol| self.find(name).map(Expr::Field);
        let resolved =
            written.replace_names(&mut |name| field(name).or_else(|| product(name, &field)));
        resolved.map_or(Count::Unknown, Count::Of)
    }
}

/// `NM` as `N * M`, if both letters mean something.
pub(crate) fn product(name: &Symbol, letter: &dyn Fn(&Symbol) -> Option<Expr>) -> Option<Expr> {
    let letters = name
        .base
        .chars()
        .map(|one| letter(&Symbol::plain(&one.to_string())));
    let factors =
        (matches!(name.base.len(), 2 | 3) && name.subscripts.is_empty()).then_some(letters)?;
    factors.reduce(|left, right| Some(Expr::binary('*', left?, right?)))?
}

/// The fields in reading order, each with the number of repeats around it.
fn fields_of(parts: &[Part], depth: usize, found: &mut Vec<(FieldId, usize)>) {
    for part in parts {
        match part {
            Part::Field(field) => found.push((*field, depth)),
            Part::Repeat(repeat) => fields_of(&repeat.body, depth + 1, found),
            Part::Either(branches) => branches
                .iter()
                .for_each(|branch| fields_of(&branch.body, depth, found)),
            Part::Tokens | Part::Unknown => {}
        }
    }
}

fn first_field(parts: &[Part]) -> Option<FieldId> {
    let mut fields = Vec::new();
    fields_of(parts, 0, &mut fields);
    fields.first().map(|(field, _)| *field)
}
