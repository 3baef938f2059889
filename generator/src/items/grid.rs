//! `grid`: rows of letters, each on a line.

use super::kind::*;
use super::quoted::alphabet;
use crate::families::{Alphabet, GridFamily};
use crate::model::Letters;

#[derive(Debug)]
struct Grid(Letters);

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let lengths = vec![arguments.length(0)?, arguments.length(1)?];
    let letters = alphabet(arguments.needed[2])?;
    Ok(Item {
        storage: Storage::Text,
        lengths,
        letters: Some(letters.clone()),
        own_lines: true,
        ..item_of(Grid(letters))
    })
}

impl Kind for Grid {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let [rows, columns] = reader.lengths(id)?;
        let mut cells = Vec::with_capacity(reader.reserve(rows.saturating_mul(columns))?);
        for row in 1..=rows {
            let (start, scanner) = (reader.scanner.at, &mut reader.scanner);
            if columns > 0 {
                let word = scanner.word(&|| format!("row {row} of {rows}"))?;
                if word.len() as u64 != columns {
                    let cause = format!("row {row} has the length {}, not {columns}", word.len());
                    return fault(scanner.at - word.len(), cause);
                }
                cells.extend(word);
            }
            scanner.end_line()?;
            reader.count_if_empty(start)?;
        }
        reader.built.value.add_text(id, cells);
        Ok(())
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let [rows, columns] = rules::lengths(at)?;
        rules::length_is(at, at.len(), rows.saturating_mul(columns))?;
        rules::letters(at.text(), &self.0, columns as usize)
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        let (text, rows) = (at.text(), at.lengths().map_or(0, |[rows]| rows as usize));
        let width = text.len() / rows.max(1);
        for row in 0..rows {
            printer.word(&text[row * width..][..width])?;
            printer.end_line();
        }
        Ok(())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![GridFamily::ID, Alphabet::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let [rows, columns] = sampler.lengths(id)?;
        sampler.reserve(if columns == 0 { rows } else { 0 })?;
        let mut cells = vec![0; sampler.reserve(rows.saturating_mul(columns))?];
        let used = sampler
            .choices
            .get()
            .unwrap_or(Alphabet::All)
            .of(self.0.as_slice());
        let family = sampler.choices.get().unwrap_or(GridFamily::Uniform);
        family.fill(&mut cells, columns as usize, &used, &mut sampler.stream);
        sampler.finish_text(id, cells, &self.0)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        let [rows, columns] = lister.lengths(id)?;
        let cells = rows.saturating_mul(columns);
        lister.spend(rows.min(cells), rows.max(cells))?;
        lister.text(id, cells, &self.0)
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let old_width = rebuilder
            .old_lengths(id)
            .map_or(1, |[_, width]| width.max(1));
        let old_rows = Vec::from_iter(rebuilder.old_text(id).chunks(old_width as usize));
        let [rows, columns] = rebuilder.new.lengths(id)?;
        let (rows, mut cells) = (rebuilder.reserve(rows)?, Vec::new());
        for row in rebuilder.select(id, 0, &old_rows, rows, &[]) {
            let width = rebuilder.reserve(columns)?;
            cells.extend(rebuilder.select(id, 1, row, width, self.0.as_slice()[0]));
        }
        rebuilder.new.value.add_text(id, cells);
        Some(())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let (name, rows, columns) = (
            program.name(id),
            program.length(id, 0),
            program.length(id, 1),
        );
        let values = program.column(id, "values", &program.data[id].values);
        program.line(format!(
            "ll {name}_rows = {rows}, {name}_width = {columns};
            List {name} = take({values}, {name}_rows * {name}_width);"
        ));
        if program.redraws() {
            program.mend_pieces(id, &format!("{name}_width"), &self.0);
        }
        program.line(format!(
            "for (ll row = 0; row < {name}_rows; row++) {{
                auto start = {name}.begin() + row * {name}_width;
                put_word(List(start, start + {name}_width)), end_line();
            }}"
        ));
    }

    fn python(&self, item: &Item) -> String {
        let letters = python::alphabet(&self.0);
        format!("grid({}, {letters})", python::lengths(item))
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/cpp/pieces.cpp")]
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        &[include_str!("../codegen/python/pieces.py")]
    }
}
