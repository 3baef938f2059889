//! Passes that take vertices and edges out of trees and graphs.

use std::ops::Range;

use super::Shrinker;
use super::chunks::{self, Outcome};
use super::sequences::FEW;
use crate::edit::network::Network;
use crate::edit::{GONE, Location};
use crate::graph::Forest;
use crate::model::{Kind, Meaning};

/// What becomes of the edges of a vertex that goes.
#[derive(Clone, Copy, PartialEq)]
enum Removal {
    Contract,
    ContractAddingWeights,
    Delete,
}

impl<'a> Shrinker<'a> {
    /// Keeps a small or telling part; else drops subtrees, and then runs of the preorder.
    pub(super) fn drop_vertices(&mut self) {
        self.each_network(|this, location| {
            if let Some(network) = this.network(location) {
                let _ = this.keep_top(&network) || this.keep_skeleton(&network);
            }
            while this
                .network(location)
                .is_some_and(|found| this.split(&found))
            {}
            for removal in removals(&this.spec.items[location.id].kind) {
                // Adding weights rescues what plain contraction lost, which only shows late.
                if removal != Removal::ContractAddingWeights || !this.hasty {
                    this.drop_preorder_runs(location, removal);
                }
            }
        });
    }

    /// Keeps the first few vertices in depth or in breadth: a connected piece around the root.
    fn keep_top(&mut self, network: &Network) -> bool {
        let wide = Forest::breadth_first(network.len, &network.edges, 0);
        chunks::gallop(network.len).any(|len| {
            [&network.forest, &wide].into_iter().any(|forest| {
                self.try_any_removal(network, &marks(network.len, &forest.order[..len]))
            })
        })
    }

    /// Keeps the virtual tree of the vertices that queries name, or the paths to them, or a
    /// longest path, or the neighbours of the busiest vertex.
    fn keep_skeleton(&mut self, network: &Network) -> bool {
        let (forest, len) = (&network.forest, network.len);
        let named = self.named_vertices(network);
        let below = forest.subtree_sums(|vertex| named[vertex].into());
        let (mut branches, mut degrees) = (vec![0; len], vec![0; len]);
        for (vertex, &parent) in forest.parent.iter().enumerate() {
            if parent != GONE {
                branches[parent as usize] += usize::from(below[vertex] > 0);
                degrees[parent as usize] += 1;
            }
        }
        let virtual_tree = (0..len).map(|v| v == 0 || named[v] || branches[v] > 1);
        let paths = below.iter().map(|&count| count > 0);

        let deepest = |forest: &Forest| greatest_at(&forest.depths());
        let from_end = Forest::depth_first(len, &network.edges, deepest(forest));
        let mut longest = vec![false; len];
        let mut vertex = deepest(&from_end);
        while vertex != GONE {
            longest[vertex as usize] = true;
            vertex = from_end.parent[vertex as usize];
        }
        let hub = greatest_at(&degrees);
        let star = (0..len).map(|v| v as u32 == hub || forest.parent[v] == hub);

        let parts = [
            virtual_tree.collect(),
            paths.collect(),
            longest,
            star.collect(),
        ];
        (parts.iter()).any(|stays: &Vec<bool>| self.try_any_removal(network, stays))
    }

    /// Marks the vertices that other items name, and the ends of the edges that they name.
    fn named_vertices(&self, network: &Network) -> Vec<bool> {
        let mut named = Vec::new();
        for (id, item) in self.spec.items.iter().enumerate() {
            let numbers = self.best.all_numbers(id).iter();
            match item.meaning {
                Meaning::Vertex { of } if of == network.location.id => {
                    named.extend(numbers.map(|&label| label as u32 - network.kind.base()));
                }
                Meaning::Edge { of, first } if of == network.location.id => {
                    let edge = |&index: &i64| network.edges.get(index as usize - first as usize);
                    named.extend(numbers.filter_map(edge).flatten());
                }
                _ => {}
            }
        }
        named.retain(|&vertex| (vertex as usize) < network.len);
        marks(network.len, &named)
    }

    /// Cuts one edge, the most even split first, and keeps either side. Unlike a contraction, this
    /// changes no degree or distance in what is left.
    fn split(&mut self, network: &Network) -> bool {
        let (order, len) = (&network.forest.order, network.len);
        let sizes = network.forest.subtree_sums(|_| 1);
        let subtree = |at: usize| at..at + sizes[order[at] as usize] as usize;
        let smaller_side = |at: usize| subtree(at).len().min(len - subtree(at).len());
        // Leaf by leaf would take a trial for each; runs of the preorder do that in complexity.
        let mut tops = Vec::from_iter((1..len).filter(|&at| smaller_side(at) > len / 16));
        tops.sort_by_key(|&at| std::cmp::Reverse(smaller_side(at)));
        tops.dedup_by_key(|&mut at| smaller_side(at) * 16 / len * len + at * 16 / len);
        tops.truncate(self.effort().places.min(FEW));
        tops.into_iter().any(|at| {
            let rest = outside(network, subtree(at));
            let inside = Vec::from_iter(rest.iter().map(|&stays| !stays));
            let removal = removals(network.kind)[0];
            self.try_removal(network, &rest, removal) || self.try_removal(network, &inside, removal)
        })
    }

    fn drop_preorder_runs(&mut self, location: Location, removal: Removal) {
        let Some(mut network) = self.network(location) else {
            return;
        };
        chunks::remove(network.len, self.effort_by_length(network.len), |run| {
            let gained = self.try_removal(&network, &outside(&network, run), removal);
            match gained.then(|| self.network(location)) {
                Some(Some(smaller)) => {
                    network = smaller;
                    Outcome::Gained(network.len)
                }
                None if !self.stopped => Outcome::Kept,
                _ => Outcome::Stopped,
            }
        });
    }

    /// Drops runs of a graph's edges. A connected graph keeps a spanning tree.
    pub(super) fn drop_edges(&mut self) {
        self.each_network(|this, location| {
            let Kind::Graph(graph) = &this.spec.items[location.id].kind else {
                return;
            };
            let spare_edges = |network: &Network| {
                let mut needed = network.forest.up.clone();
                needed.retain(|&edge| graph.connected && edge != GONE);
                let needed = marks(network.edges.len(), &needed);
                Vec::from_iter((0..needed.len() as u32).filter(|&edge| !needed[edge as usize]))
            };
            let Some(mut network) = this.network(location) else {
                return;
            };
            let mut spare = spare_edges(&network);
            chunks::remove(spare.len(), this.effort_by_length(spare.len()), |run| {
                let gone = marks(network.edges.len(), &spare[run]);
                let kept = (0..gone.len() as u32).filter(|&edge| !gone[edge as usize]);
                let gained = this.try_keeping(&network.edge_axis, kept, false);
                match gained.then(|| this.network(location)) {
                    Some(Some(smaller)) => {
                        (spare, network) = (spare_edges(&smaller), smaller);
                        Outcome::Gained(spare.len())
                    }
                    None if !this.stopped => Outcome::Kept,
                    _ => Outcome::Stopped,
                }
            });
        });
    }

    /// Contracts each edge either way, also with amounts raised; drops any edge; drops two vertices.
    pub(super) fn drop_few_vertices(&mut self) {
        self.each_network(|this, location| {
            while let Some(network) = this.network(location).filter(|_| this.is_small())
                && (this.contract_one(&network) || this.drop_one_or_two(&network))
            {}
        });
    }

    fn contract_one(&mut self, network: &Network) -> bool {
        let mut ways = network.edges.iter().flat_map(|&[u, v]| [[u, v], [v, u]]);
        ways.any(|[gone, heir]| {
            let mut into = Vec::from_iter(0..network.len as u32);
            into[gone as usize] = heir;
            let edit = network.merge(&self.best, &into);
            edit.is_some_and(|edit| self.try_edit(&edit) || self.try_raised(&edit))
        })
    }

    fn drop_one_or_two(&mut self, network: &Network) -> bool {
        let edges = network.edges.len();
        let is_graph = matches!(network.kind, Kind::Graph(_));
        let mut pairs = chunks::pairs(network.len).take(FEW * FEW / 2);
        (0..edges).filter(|_| is_graph).any(|gone| {
            let kept = super::sequences::without(edges, [gone]);
            self.try_keeping(&network.edge_axis, kept, false)
        }) || pairs.any(|(a, b)| {
            let mut stays = vec![true; network.len];
            for at in [a, b] {
                stays[network.forest.order[at] as usize] = false;
            }
            self.try_any_removal(network, &stays)
        })
    }

    fn try_any_removal(&mut self, network: &Network, stays: &[bool]) -> bool {
        let mut removals = removals(network.kind).into_iter();
        removals.any(|removal| self.try_removal(network, stays, removal))
    }

    fn try_removal(&mut self, network: &Network, stays: &[bool], removal: Removal) -> bool {
        if self.stopped || !stays.contains(&true) || !stays.contains(&false) {
            return false;
        }
        let into = match removal {
            Removal::Delete => (0..)
                .zip(stays)
                .map(|(vertex, &stays)| if stays { vertex } else { GONE })
                .collect(),
            _ => network.merging_upward(stays),
        };
        match network.merge(&self.best, &into) {
            Some(edit) if removal == Removal::ContractAddingWeights => {
                self.try_changed(&edit, |draft| network.add_up_weights(stays, draft))
            }
            Some(edit) => self.try_edit(&edit),
            None => false,
        }
    }

    pub(super) fn network(&self, location: Location) -> Option<Network<'a>> {
        Network::find(self.spec, &self.best, location).filter(|_| !self.stopped)
    }

    pub(super) fn each_network(&mut self, mut visit: impl FnMut(&mut Self, Location)) {
        for (id, item) in self.spec.items.iter().enumerate() {
            if item.kind.vertices().is_some() {
                self.each_occurrence(id, &mut visit);
            }
        }
    }
}

/// The ways to remove a vertex from this kind of item, the gentlest first.
fn removals(kind: &Kind) -> Vec<Removal> {
    let delete = matches!(kind, Kind::Graph(_)).then_some(Removal::Delete);
    let add = (!kind.weights().is_empty()).then_some(Removal::ContractAddingWeights);
    let removals = [delete, Some(Removal::Contract), add];
    removals.into_iter().flatten().collect()
}

fn marks(len: usize, marked: &[u32]) -> Vec<bool> {
    let mut marks = vec![false; len];
    marked.iter().for_each(|&at| marks[at as usize] = true);
    marks
}

/// Marks all but a run of the preorder.
fn outside(network: &Network, run: Range<usize>) -> Vec<bool> {
    let inside = marks(network.len, &network.forest.order[run]);
    inside.into_iter().map(|marked| !marked).collect()
}

fn greatest_at(counts: &[u32]) -> u32 {
    let greatest = (0..counts.len()).max_by_key(|&at| counts[at]);
    greatest.unwrap_or(0) as u32
}
