//! The interface of a kind of item. A kind imports all of this module.

use std::any::Any;
pub(super) use std::io;
use std::sync::Arc;

pub(super) use super::signature::Arguments;
pub(super) use crate::codegen::cpp::program::Program;
pub(super) use crate::codegen::python::code as python;
pub(super) use crate::edit::rebuilder::Rebuilder;
pub(super) use crate::enumerate::lister::{self, Lister};
pub(super) use crate::families::Listed;
pub(super) use crate::input::printer::Printer;
pub(super) use crate::input::reader::Reader;
pub(super) use crate::input::rules::{self, Checked, violation};
pub(super) use crate::input::scanner::{Scanned, fault};
use crate::model::Opaque;
pub(super) use crate::model::{Constraint, Expr, Item, ItemId, Occurrence, Op, Range, Storage};
pub(super) use crate::sample::plan::ItemPlan;
pub(super) use crate::sample::sampler::{DeadEnd, Drawn, Sampler};
pub(super) use crate::syntax::Parsed;

/// What each job does with one occurrence of an item.
///
/// `read`, `draw`, `list` and `rebuild` each push one occurrence onto the value that is being
/// built. The caller then moves past it, and handles the end of the line unless it has `own_lines`.
pub(crate) trait Kind: Opaque {
    /// Parses the tokens. The caller then calls `check`.
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned;

    fn check(&self, at: &Occurrence) -> Checked;

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()>;

    /// The ids of the choices that `draw` looks at.
    fn choices(&self, item: &Item, plan: &ItemPlan) -> Vec<usize>;

    /// Makes a legal occurrence by the recipe. A released kind must keep giving the same bytes.
    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn;

    /// Makes the legal occurrence that the lister's odometer stands at.
    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result;

    /// Copies an occurrence through an edit, and repairs it. `None` if it cannot be made legal.
    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()>;

    /// Adds the C++ statements that print it.
    fn cpp(&self, program: &mut Program, id: ItemId);

    /// A Python expression that reads and checks it, and whose value is its content.
    fn python(&self, item: &Item) -> String;

    /// The files of C++ functions that `cpp` may call, beside those of `runtime.cpp`. They have
    /// the same layout as that file.
    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[]
    }

    /// The Python files that `python` needs, beside `runtime.py`. A validator gets each once,
    /// without its imports from `runtime`.
    fn python_runtime(&self) -> &'static [&'static str] {
        &[]
    }

    /// For a picked word: the others that shrinking should try in its place, the simplest first.
    fn simpler(&self, _: &Occurrence) -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// For a picked token: its place in the list that it is picked from.
    fn picked_place(&self, _: &Occurrence) -> Option<usize> {
        None
    }

    /// All of its tokens, if they never change.
    fn fixed_text(&self) -> Option<&str> {
        None
    }

    /// The token that it always starts with. An either uses this to rule out a branch quickly.
    fn first_token(&self) -> Option<FirstToken<'_>> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) enum FirstToken<'a> {
    Text(&'a str),
    Integer(i128),
}

/// An item of this kind, to be described further.
pub(super) fn item_of(kind: impl Kind) -> Item {
    Item {
        kind: Some(Arc::new(Box::new(kind) as Box<dyn Kind>)),
        ..Item::default()
    }
}

/// The kind of an item that is not a repeat or an either.
#[inline]
pub(crate) fn kind(item: &Item) -> &dyn Kind {
    let stored: &dyn Any = item.kind.as_deref().expect("not a repeat or an either");
    let kind = stored.downcast_ref::<Box<dyn Kind>>();
    &**kind.expect("made by `item_of`")
}

/// The runtime files that these items need, each once, in the order of first use.
pub(crate) fn runtime_files(
    items: &[Item],
    files_of: impl Fn(&dyn Kind) -> &'static [&'static str],
) -> Vec<&'static str> {
    let mut files = Vec::new();
    let with_kind = items.iter().filter(|item| item.kind.is_some());
    for &file in with_kind.flat_map(|item| files_of(kind(item))) {
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

pub(super) fn not_empty(range: &Range) -> Constraint {
    let condition = range.least.at_most(&range.greatest);
    (condition, "this range is always empty")
}

/// A constraint that only applies if `count` is positive.
pub(super) fn unless_none(count: &Expr, (condition, cause): Constraint) -> Constraint {
    let none = count.at_most(&Expr::Constant(0));
    (Expr::binary(Op::Or, none, condition), cause)
}

/// That `count` numbers can be drawn from a range. A constant range must never be empty.
pub(super) fn drawable(count: &Expr, range: &Range) -> Constraint {
    match not_empty(range) {
        constant @ (Expr::Constant(_), _) => constant,
        constraint => unless_none(count, constraint),
    }
}
