//! `tree`: a line for each edge, in any order and direction.

use super::edges;
use super::kind::*;
use crate::families::Direction;
use crate::graph::DisjointSets;
use crate::model::Topology;

#[derive(Debug)]
struct Tree {
    rooted: bool,
    ascending: bool,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (lengths, rooted) = (vec![arguments.length(0)?], arguments.flag("rooted"));
    let (topology, ascending) = (Topology::Tree { rooted }, arguments.flag("ascending"));
    let mut item = edges::item(Tree { rooted, ascending }, topology, lengths, arguments)?;
    item.constraints.insert(0, has_vertex(&item.lengths[0]));
    Ok(item)
}

pub(super) fn has_vertex(vertices: &Expr) -> Constraint {
    let condition = Expr::Constant(1).at_most(vertices);
    (condition, "a tree needs at least one vertex")
}

impl Kind for Tree {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        edges::read(reader, id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let n = edges::check(at)?;
        if self.ascending {
            edges::check_ascending(at)?;
        }
        edges::check_forest(at, at.edges(), n)
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.edge_lines(at)
    }

    fn choices(&self, item: &Item, _: &ItemPlan) -> Vec<usize> {
        let mut choices = edges::choices(item);
        choices.retain(|&id| !self.ascending || id != Direction::ID);
        choices
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        sampler.tree(id, |mut style, n, stream| {
            if self.ascending {
                style.direction = Direction::Ascending;
            }
            style.tree(n, self.rooted, stream)
        })
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.tree(id, self.rooted, |odometer, n, edges| {
            let mut components = DisjointSets::new(n as usize);
            for _ in 1..n {
                let [u, v] = [odometer.choose(n)? as u32, odometer.choose(n)? as u32];
                components.join(u, v).filter(|_| !self.ascending || u < v)?;
                edges.push([u, v]);
            }
            Some(())
        })
    }

    /// Keeps the edges that close no cycle, and joins what is then apart to vertex 0.
    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        let (n, m) = rebuilder.edge_counts(id)?;
        let mut components = DisjointSets::new(n as usize);
        let to_root = (1..n).map(|vertex| ([0, vertex], None));
        let offered = rebuilder.old_edges(id, n).chain(to_root);
        let joins = offered.filter(|&([u, v], _)| components.join(u, v).is_some());
        let turned = joins.map(|(edge, old)| (edges::turned(edge, self.ascending), old));
        rebuilder.add_edges(id, turned.take(m).collect())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.network(id, self.ascending)
    }

    fn python(&self, item: &Item) -> String {
        let (arguments, ascending) = (edges::python_arguments(item), u8::from(self.ascending));
        format!("tree({arguments}, ascending={ascending})")
    }
}
