//! `parents`: a rooted tree as one list, with the parent of each vertex but the first.

use super::kind::*;
use super::{edges, tree};
use crate::families::trees::Style;
use crate::model::Topology;

#[derive(Debug)]
struct Parents {
    base: u32,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (vertices, base) = (arguments.length(0)?, arguments.base()?);
    Ok(Item {
        storage: Storage::Edges(Topology::Parents),
        constraints: vec![tree::has_vertex(&vertices)],
        lengths: vec![vertices],
        base,
        tokens_each: 1,
        ..item_of(Parents { base })
    })
}

impl Parents {
    /// `child` counts from 0, and `label` is as printed.
    fn bad_parent(&self, label: i64, child: u32) -> String {
        let (base, child, last) = (self.base, child + self.base, child + self.base - 1);
        format!("the parent of vertex {child} is {label}, outside {base}..{last}")
    }
}

impl Kind for Parents {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        let (n, m) = reader.locate(reader.scanner.at, edges::counts(&reader.built.upcoming(id)))?;
        let (room, scanner, base) = (reader.reserve(m)?, &mut reader.scanner, self.base);
        reader.built.value.push_edges(id, |edges, _| {
            edges.reserve(room);
            for child in 1..n as u32 {
                let wanted = || format!("the parent of vertex {}", child + base);
                let (before, label) = (scanner.at, scanner.number(0, &wanted)?);
                if !(i64::from(base)..i64::from(child + base)).contains(&label) {
                    return fault(scanner.find_token(before, 0), self.bad_parent(label, child));
                }
                edges.push([label as u32 - base, child]);
            }
            Ok(())
        })
    }

    fn check(&self, at: &Occurrence) -> Checked {
        rules::length_is(at, at.len(), edges::counts(at)?.1)?;
        for (&[parent, found], child) in at.edges().iter().zip(1..) {
            if parent >= child || found != child {
                let label = i64::from(parent) + i64::from(self.base);
                return violation(child as usize - 1, self.bad_parent(label, child));
            }
        }
        Ok(())
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        let mut parents = at.edges().iter().map(|&[parent, _]| parent + self.base);
        parents.try_for_each(|parent| printer.number(parent.into(), 0))
    }

    fn choices(&self, item: &Item, _: &ItemPlan) -> Vec<usize> {
        edges::choices(item)
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        sampler.tree(id, Style::parents)
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.tree(id, true, |odometer, n, edges| {
            for child in 1..n {
                edges.push([odometer.choose(child)? as u32, child as u32]);
            }
            Some(())
        })
    }

    /// A vertex that has lost its parent gets vertex 0.
    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (n, _) = rebuilder.edge_counts(id)?;
        let mut edges = Vec::from_iter((1..n).map(|child| ([0, child], None)));
        for ([u, v], source) in rebuilder.old_edges(id, n).filter(|([u, v], _)| u != v) {
            edges[u.max(v) as usize - 1] = ([u.min(v), u.max(v)], source);
        }
        rebuilder.add_edges(id, edges)
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.network(id, false)
    }

    fn python(&self, item: &Item) -> String {
        format!("parents({}, {})", python::lengths(item), self.base)
    }
}
