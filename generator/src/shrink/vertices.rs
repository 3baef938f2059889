//! Passes that take vertices and edges out of trees and graphs.

use std::ops::Range;

use super::Shrinker;
use super::chunks;
use super::sequences::{FEW, without};
use crate::edit::{Location, Network};
use crate::graph::{Forest, NONE};
use crate::model::{Item, Meaning};

/// What becomes of the edges of a vertex that goes.
#[derive(Clone, Copy, PartialEq)]
enum Removal {
    Contract,
    ContractAddingWeights,
    Delete,
}

impl<'a> Shrinker<'a> {
    /// Tries to keep only a small or important part. Then drops subtrees, and runs of the preorder.
    pub(super) fn drop_vertices(&mut self) {
        self.each_network(|this, at| {
            if let Some(network) = this.network(at) {
                let _ = this.keep_top(&network) || this.keep_skeleton(&network);
            }
            while this.network(at).is_some_and(|found| this.split(&found)) {}
            for removal in removals(&this.spec.items[at.id]) {
                // Adding weights only helps where plain contraction fails, so it comes later.
                if removal != Removal::ContractAddingWeights || !this.coarse {
                    let find = |this: &Self| this.network(at).map(|found| (found.len, found));
                    this.drop_runs(find, |this, network, run| {
                        this.try_removal(network, &outside(network, run), removal)
                    });
                }
            }
        });
    }

    /// Keeps the first few vertices in depth or in breadth: a connected piece around the root.
    fn keep_top(&mut self, network: &Network) -> bool {
        let wide = Forest::breadth_first(network.len, &network.edges, 0);
        chunks::short_lengths(network.len).any(|len| {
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
            if parent != NONE {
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
        while vertex != NONE {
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
        parts
            .iter()
            .any(|stays: &Vec<bool>| self.try_any_removal(network, stays))
    }

    /// Marks the vertices that other items name, and the ends of the edges that they name.
    fn named_vertices(&self, network: &Network) -> Vec<bool> {
        let mut named = Vec::new();
        for (id, item) in self.spec.items.iter().enumerate() {
            let numbers = self.best.all_numbers(id).iter();
            match item.meaning {
                Meaning::Vertex { of } if of == network.at.id => {
                    named.extend(numbers.map(|&label| label as u32 - network.item.base));
                }
                Meaning::Edge { of, first } if of == network.at.id => {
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
        // Small subtrees would each take a trial. Dropping runs of the preorder removes them faster.
        let mut tops = Vec::from_iter((1..len).filter(|&at| smaller_side(at) > len / 16));
        tops.sort_by_key(|&at| std::cmp::Reverse(smaller_side(at)));
        tops.dedup_by_key(|&mut at| smaller_side(at) * 16 / len * len + at * 16 / len);
        tops.truncate(self.effort().places.min(FEW));
        tops.into_iter().any(|at| {
            let rest = outside(network, subtree(at));
            let inside = Vec::from_iter(rest.iter().map(|&stays| !stays));
            let removal = removals(network.item)[0];
            self.try_removal(network, &rest, removal) || self.try_removal(network, &inside, removal)
        })
    }

    /// Drops runs of a graph's edges. A connected graph keeps a spanning tree.
    pub(super) fn drop_edges(&mut self) {
        self.each_network(|this, at| {
            let find = |this: &Self| {
                let (rules, network) = (this.spec.items[at.id].graph()?, this.network(at)?);
                let mut needed = network.forest.up.clone();
                needed.retain(|&edge| rules.connected && edge != NONE);
                let spare = Vec::from_iter(except(network.edges.len(), &needed));
                Some((spare.len(), (network, spare)))
            };
            this.drop_runs(find, |this, (network, spare), run| {
                let kept = except(network.edges.len(), &spare[run]);
                this.try_keeping(&network.edge_axis, kept, false)
            });
        });
    }

    /// Contracts each edge either way, also with amounts raised; drops any edge; drops two vertices.
    pub(super) fn drop_few_vertices(&mut self) {
        self.each_network(|this, at| {
            while let Some(network) = this.network(at).filter(|_| this.is_small())
                && (this.contract_one(&network) || this.drop_one_or_two(&network))
            {}
        });
    }

    fn contract_one(&mut self, network: &Network) -> bool {
        let mut ways = network.edges.iter().flat_map(|&[u, v]| [[u, v], [v, u]]);
        ways.any(|[gone, target]| {
            let mut into = Vec::from_iter(0..network.len as u32);
            into[gone as usize] = target;
            let edit = network.merge(&self.best, &into);
            edit.is_some_and(|edit| self.try_edit(&edit) || self.try_raised(&edit))
        })
    }

    fn drop_one_or_two(&mut self, network: &Network) -> bool {
        let edges = network.edges.len();
        let drop_edge = |gone| self.try_keeping(&network.edge_axis, without(edges, [gone]), false);
        if network.item.graph().is_some() && (0..edges).any(drop_edge) {
            return true;
        }
        let mut pairs = chunks::pairs(network.len).take(FEW * FEW / 2);
        pairs.any(|(a, b)| {
            let mut stays = vec![true; network.len];
            for at in [a, b] {
                stays[network.forest.order[at] as usize] = false;
            }
            self.try_any_removal(network, &stays)
        })
    }

    fn try_any_removal(&mut self, network: &Network, stays: &[bool]) -> bool {
        let mut removals = removals(network.item).into_iter();
        removals.any(|removal| self.try_removal(network, stays, removal))
    }

    fn try_removal(&mut self, network: &Network, stays: &[bool], removal: Removal) -> bool {
        if self.stopped || !stays.contains(&true) || !stays.contains(&false) {
            return false;
        }
        let into = match removal {
            Removal::Delete => {
                let own = |(vertex, &stays)| if stays { vertex } else { NONE };
                (0..).zip(stays).map(own).collect()
            }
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

    pub(super) fn network(&self, at: Location) -> Option<Network<'a>> {
        Network::find(self.spec, &self.best, at).filter(|_| !self.stopped)
    }

    pub(super) fn each_network(&mut self, mut visit: impl FnMut(&mut Self, Location)) {
        for (id, item) in self.spec.items.iter().enumerate() {
            if item.vertices().is_some() {
                self.each_occurrence(id, &mut visit);
            }
        }
    }
}

/// The ways to remove a vertex from this kind of item, the gentlest first.
fn removals(item: &Item) -> Vec<Removal> {
    let delete = item.graph().map(|_| Removal::Delete);
    let add = item.weights.first().map(|_| Removal::ContractAddingWeights);
    let removals = [delete, Some(Removal::Contract), add];
    removals.into_iter().flatten().collect()
}

fn marks(len: usize, marked: &[u32]) -> Vec<bool> {
    let mut marks = vec![false; len];
    marked.iter().for_each(|&at| marks[at as usize] = true);
    marks
}

/// The indices below `len` that are not among `gone`.
fn except(len: usize, gone: &[u32]) -> impl Iterator<Item = u32> + use<> {
    let gone = marks(len, gone);
    (0..len as u32).filter(move |&index| !gone[index as usize])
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
