//! A spec as a Python program that validates inputs.

pub(crate) mod code;
#[cfg(test)]
pub(crate) mod tests;

use std::convert::Infallible;

use crate::items::{kind, runtime_files};
use crate::model::{Expr, Item, ItemId, Op, Spec, Step, Storage};
use crate::walk::{self, Visitor};
use code::expression;

impl Spec {
    /// The source of a Python 3 program that reads an input on standard input, and exits with 42
    /// if a strict [`Spec::read`] accepts it and with 43 if not, as Kattis's input validators do.
    pub fn to_validator(&self) -> String {
        runtime(&self.items) + &self.functions() + "\n\nmain(whole)\n"
    }

    /// Like [`Spec::to_validator`], but the program's arguments may choose one of these narrower
    /// specs. Each comes with arguments that choose it, if they are the last ones.
    pub fn to_validator_of_groups(&self, groups: &[(Vec<String>, Spec)]) -> String {
        let specs = groups.iter().map(|(_, spec)| spec).chain([self]);
        let items = Vec::from_iter(specs.flat_map(|spec| spec.items.iter().cloned()));
        let mut program = runtime(&items) + &self.functions();
        let mut table = String::new();
        for (place, (arguments, spec)) in groups.iter().enumerate() {
            let body = spec.functions().replace("\n\n\n", "\n\n");
            let body = body
                .trim()
                .replace('\n', "\n    ")
                .replace("\n    \n", "\n\n");
            let name = spec.group().unwrap_or_default();
            program += &format!(
                "\n\ndef group_{place}() -> None:\n    # {name}\n    {body}\n\n    whole()\n"
            );
            let words = Vec::from_iter(arguments.iter().map(|word| code::string(word))).join(", ");
            table += &format!("    ([{words}], group_{place}),\n");
        }
        program +=
            &format!("\n\nGROUPS: list[tuple[list[str], Callable[[], None]]] = [\n{table}]\n");
        program
            + "main(next((read for last, read in GROUPS if sys.argv[-len(last) :] == last), whole))\n"
    }

    /// Each block is a function, because Python limits how deep loops may nest.
    fn functions(&self) -> String {
        let mut functions = String::new();
        let names = self.ids().flat_map(|id| block_names(self, id));
        for (name, (_, steps)) in ["whole".into()].into_iter().chain(names).zip(self.blocks()) {
            let (spec, lines) = (self, Vec::new());
            let mut function = Function { spec, lines };
            let Ok(()) = walk::block(&mut function, steps);
            let body = Some(function.lines.join("\n    ")).filter(|body| !body.is_empty());
            let body = body.as_deref().unwrap_or("pass");
            functions += &format!("\n\ndef {name}() -> None:\n    {body}\n");
        }
        functions
    }
}

fn runtime(items: &[Item]) -> String {
    let mut program = include_str!("runtime.py").to_owned();
    for file in runtime_files(items, |kind| kind.python_runtime()) {
        program += &format!("\n\n{}", without_own_imports(file));
    }
    program
}

/// A kind's file imports from `runtime` only so that it can be checked by itself.
fn without_own_imports(file: &str) -> String {
    let own = ["from runtime import", "from __future__ import"];
    let is_kept = |paragraph: &&str| !own.iter().any(|start| paragraph.starts_with(start));
    Vec::from_iter(file.split("\n\n").filter(is_kept)).join("\n\n")
}

fn block_names(spec: &Spec, id: ItemId) -> Vec<String> {
    Vec::from_iter((0..spec.items[id].blocks.len()).map(|index| format!("block_{id}_{index}")))
}

/// The statements that validate one block.
struct Function<'a> {
    spec: &'a Spec,
    lines: Vec<String>,
}

impl Function<'_> {
    /// Resets or adds to the totals that an item takes part in.
    fn update_totals(&mut self, id: ItemId) {
        for &index in &self.spec.items[id].totals {
            let total = &self.spec.totals[index];
            let (fold, start) = match total.fold {
                Op::Min => ("min", "INFINITY"),
                Op::Max => ("max", "-INFINITY"),
                _ => ("operator.add", "0"),
            };
            let term = expression(&total.term);
            self.lines.push(match total.over == id {
                true => format!("totals[{index}] = {start}"),
                false => format!("add_term({index}, {fold}, lambda: {term})"),
            });
            if total.over != id && self.spec.sources_over_rounds().contains_key(&index) {
                self.lines.push(format!("add_to_pool({index}, seen[{id}])"));
            }
            if total.after == id && total.term == Expr::Constant(1) {
                self.lines.push(format!("note_round({index}, seen[{id}])"));
            }
        }
    }
}

impl<'a> Visitor<'a> for Function<'a> {
    type Stop = Infallible;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn item(&mut self, id: ItemId) -> Result<(), Infallible> {
        let item = &self.spec.items[id];
        let call = kind(item).python(item);
        self.lines.push(match item.storage {
            Storage::Nothing => call,
            _ if item.own_lines => format!("seen[{id}] = {call}"),
            _ => format!("seen[{id}] = {call}  # {}", item.label()),
        });
        self.update_totals(id);
        self.lines
            .extend(item.ends_line.then(|| "end_line()".to_owned()));
        Ok(())
    }

    fn require(&mut self, index: usize) -> Result<(), Infallible> {
        let rule = &self.spec.requirements[index];
        let cause = code::string(&format!("not {}", rule.text));
        self.lines
            .push(format!("require({}, {cause})", expression(&rule.condition)));
        Ok(())
    }

    fn repeat(&mut self, id: ItemId, _: &'a [Step]) -> Result<(), Infallible> {
        self.either(id, &[])
    }

    /// The runtime's `repeat` and `either` both take the item's lengths, and then its blocks.
    fn either(&mut self, id: ItemId, _: &'a [Vec<Step>]) -> Result<(), Infallible> {
        let item = &self.spec.items[id];
        let lengths = item.lengths.iter().map(expression);
        let arguments = Vec::from_iter(lengths.chain(block_names(self.spec, id))).join(", ");
        self.update_totals(id);
        self.lines.push(match &item.until {
            Some(line) => format!("repeat_until({arguments}, {})", code::end_line(line)),
            None => format!("{}({arguments})", item.keyword),
        });
        Ok(())
    }
}
