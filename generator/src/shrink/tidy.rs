//! Passes that keep a tree's or graph's size, and make it easier to trace by hand.

use super::Shrinker;
use super::chunks;
use super::sequences::{FEW, swapped};
use crate::edit::{Edit, Location, Network};
use crate::graph::{Forest, places};
use crate::model::Value;

impl Shrinker<'_> {
    /// Numbers the vertices outward from a root, with edges sorted and pointing at the greater
    /// label. A failure may depend on any of the three, so each is also tried without the others.
    pub(super) fn tidy_networks(&mut self) {
        self.each_network(|this, at| {
            let variants = [
                [true, true, true],
                [true, true, false],
                [true, false, false],
                [false, true, true],
                [false, true, false],
                [false, false, true],
            ];
            for [relabel, sort, orient] in variants {
                let Some(network) = this.network(at) else {
                    return;
                };
                let orders = match relabel {
                    true => this.outward_orders(&network),
                    false => vec![(0..network.len as u32).collect()],
                };
                orders
                    .into_iter()
                    .any(|order| this.try_order(&network, order, sort, orient));
            }
        });
    }

    fn outward_orders(&self, network: &Network) -> Vec<Vec<u32>> {
        let roots = if self.is_small() { FEW } else { 1 };
        let wide = (0..network.len.min(roots) as u32)
            .map(|root| Forest::breadth_first(network.len, &network.edges, root).order);
        wide.chain([network.forest.order.clone()]).collect()
    }

    fn try_order(&mut self, network: &Network, order: Vec<u32>, sort: bool, orient: bool) -> bool {
        let labels = places(&order, network.len);
        let Some(edit) = network.relabel(&self.best, order, sort) else {
            return false;
        };
        self.try_changed(&edit, |draft| {
            if orient {
                for edge in draft.edges_mut(network.at.id, network.at.index) {
                    edge.sort_by_key(|&end| labels[end as usize]);
                }
            }
        })
    }

    /// Swaps two labels, flips an edge, or hangs an end of an edge on a lower vertex.
    pub(super) fn rearrange_networks(&mut self) {
        self.each_network(|this, at| {
            while let Some(network) = this.network(at)
                && this.is_small()
                && network.len <= 2 * FEW
                && (this.move_ends(&network) || this.swap_labels(&network))
            {}
        });
    }

    fn swap_labels(&mut self, network: &Network) -> bool {
        chunks::pairs(network.len).take(FEW * FEW).any(|(a, b)| {
            let order = swapped(network.len, a, b);
            self.try_order(network, order.clone(), true, true)
                || self.try_order(network, order, true, false)
        })
    }

    fn move_ends(&mut self, network: &Network) -> bool {
        let (Location { id, index: at }, child_moves) = (network.at, !network.item.is_parents());
        network.edges.iter().enumerate().any(|(index, &[u, v])| {
            let from_lower = (0..u).map(|lower| [lower, v]);
            let to_lower = (0..v).map(|lower| [u, lower]);
            let others = [[v, u]].into_iter().chain(to_lower).filter(|_| child_moves);
            others.chain(from_lower).any(|edge| {
                let rehang = |draft: &mut Value| draft.edges_mut(id, at)[index] = edge;
                self.try_changed(&Edit::default(), rehang)
            })
        })
    }
}
