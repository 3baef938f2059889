//! `tree`: a line for each edge, in any order and direction.

use super::edges;
use super::kind::*;
use crate::graph::DisjointSets;
use crate::model::Topology;

#[derive(Debug)]
struct Tree {
    rooted: bool,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (lengths, rooted) = (vec![arguments.length(0)?], arguments.flag("rooted"));
    let topology = Topology::Tree { rooted };
    let mut item = edges::item(Tree { rooted }, topology, lengths, arguments)?;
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
        edges::check_forest(at, at.edges(), edges::check(at)?)
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.edge_lines(at)
    }

    fn choices(&self, item: &Item, _: &ItemPlan) -> Vec<usize> {
        edges::choices(item)
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        sampler.tree(id, |style, n, stream| style.tree(n, self.rooted, stream))
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.tree(id, self.rooted, |odometer, n, edges| {
            let mut components = DisjointSets::new(n as usize);
            for _ in 1..n {
                let [u, v] = [odometer.choose(n)? as u32, odometer.choose(n)? as u32];
                components.join(u, v)?;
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
        rebuilder.add_edges(id, joins.take(m).collect())
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.network(id)
    }

    fn python(&self, item: &Item) -> String {
        format!("tree({})", edges::python_arguments(item))
    }
}
