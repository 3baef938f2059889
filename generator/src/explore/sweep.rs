//! The recipes worth a run at the largest size, likeliest to break a solution first.
//!
//! Such runs are costly, so each recipe stresses every part of the input at once. Each part (trees,
//! values, words and so on) has a list of choices that work well together. A recipe takes one line
//! from every list. Later passes combine other lines, and the last makes the other choices at random.

use super::{SWEEP, swarm};
use crate::families::{Bigs, Nesting, Picks, WordLists};
use crate::families::{Cells, Points, Polygons};
use crate::families::{ChoiceSet, Choices, Density, Favour, GridFamily, Listed, Marks, Numbers};
use crate::families::{Operations, Order, Ranges, Root, Sizes, Split, TABLES, Words};
use crate::model::{Item, Spec};
use crate::recipe::{Recipe, Size};
use crate::stream::Stream;

const TREES: &[&str] = &[
    "shape=chain,root=end,labels=ordered,edges=ordered,direction=down,queries=deepest",
    "shape=star,root=top,queries=hub",
    "shape=chain,root=end,queries=farthest,values=greatest,ranges=whole,numbers=greatest",
    "shape=spider,arity=2,root=top,queries=across",
    "shape=random",
    "shape=caterpillar,root=top,labels=leaves-first,edges=leaves-first,queries=farthest",
    "shape=hook,root=top,queries=across",
    "shape=chain,root=end,queries=farthest,values=uniform",
    "shape=broom,root=top,queries=leaves",
    "shape=compound,root=top,queries=farthest",
    "shape=binary,root=top,queries=across",
    // Merging the sets of subtrees costs most when no value repeats.
    "shape=staircase,root=top,queries=farthest,values=distinct",
    "shape=caterpillar,root=top,labels=ordered,edges=heavy-first,direction=up,queries=ancestors",
    "shape=chain,labels=reversed,edges=ordered,direction=up,queries=hub",
    "shape=star,root=end,labels=reversed,edges=ordered,direction=up,queries=leaves",
    "shape=deep,root=top,queries=ancestors",
    "shape=chain,root=end,queries=farthest,values=least,ranges=whole",
    "shape=chain,labels=ordered,edges=reversed,direction=down,queries=farthest",
    "shape=spider,root=top,queries=across",
    "shape=stretched-binary,root=top,queries=across",
    "shape=binomial,root=top,edges=leaves-first,direction=down,queries=deepest,values=distinct",
    "shape=double-star,queries=neighbours",
    "shape=broom,root=end,labels=reversed,edges=leaves-first,direction=down,queries=repeated",
    "shape=shallow,labels=ordered,queries=same",
    "shape=chain,labels=ordered,edges=ordered,direction=up,queries=top",
    "shape=caterpillar,arity=8,root=top,labels=dfs,queries=top",
];

const GRAPHS: &[&str] = &[
    "graph=skeleton,density=sparse,shape=chain,labels=ordered,edges=ordered,direction=down,weights=greatest,queries=farthest",
    "graph=uniform",
    "graph=hubs,labels=ordered,edges=reversed,direction=down,weights=detours,queries=farthest",
    "graph=skeleton,shape=star,queries=hub",
    "graph=grid,root=top,direction=down,weights=lanes,queries=farthest",
    "graph=diamonds,root=top,labels=ordered,direction=down,weights=least,queries=farthest",
    "graph=uniform,density=dense",
    "graph=cycle,density=sparse,direction=down,weights=greatest",
    "graph=fan,labels=ordered,edges=ordered,direction=down,weights=detours,queries=farthest",
    "graph=skeleton,density=sparse,shape=chain,root=end,edges=reversed,direction=down,queries=farthest",
    "graph=local,density=dense,labels=ordered,edges=reversed,direction=down,weights=detours",
    "graph=local,root=top,direction=down,weights=least,queries=farthest",
    "graph=core,queries=hub",
    "graph=skeleton,density=sparse,shape=chain,labels=ordered,edges=ordered,direction=up",
    "graph=hubs,queries=hub",
    "graph=grid,root=top,weights=greatest,queries=farthest",
    "graph=bipartite",
    "graph=cliques",
    "graph=fan,labels=reversed,edges=reversed,direction=down,weights=detours",
    "graph=parallel",
    "graph=skeleton,shape=binomial,edges=leaves-first,direction=down,weights=ascending",
];

const MARKS: &[&str] = &[
    "marks=ends",
    "marks=most",
    "marks=none",
    "shape=gadget,marks=motifs",
    "marks=leaves",
    "shape=gadget,marks=motifs,sizes=nearly",
    "marks=unaimed",
    "shape=gadget,marks=motifs",
    "marks=one",
    "shape=gadget,marks=motifs,sizes=nearly",
];

const VALUES: &[&str] = &[
    "values=greatest",
    "values=uniform",
    "values=distinct,order=ascending",
    "values=buckets",
    "values=distinct,order=descending",
    "values=least",
    "values=distinct",
    "values=python-dict",
    "values=pypy-dict",
    // Round totals stay exact in floating point; these do not.
    "values=high,second=alike,ranges=whole,operations=in-order",
    "values=reserved",
    "values=python-set",
    "values=consecutive,order=ascending,second=reversed",
    "values=phases,operations=phases",
    "values=buckets-tr1",
    "values=buckets-gcc7",
    "values=alternating",
    "values=distinct,order=middle-killer",
    "values=few",
    "values=distinct,order=median-killer",
    // Sorts differ in which way they round the middle.
    "values=distinct,order=median-killer,sizes=nearly",
    "values=distinct,order=organ-pipe,second=copy",
    "values=primes",
    "values=outlier",
    "values=greatest,second=mirrored",
    "values=aligned",
    "values=reserved-more",
    "values=composite",
    "values=pseudoprimes",
    "values=least,second=mirrored",
    "values=consecutive,order=rotated",
    "values=ends,order=descending",
    "values=distinct,order=zigzag",
    "values=low",
    "values=distinct,order=valley,second=mixed",
    "values=boundaries",
    "values=small",
];

const WORDS: &[&str] = &[
    "letters=first",
    "letters=uniform",
    "letters=thue-morse,alphabet=two,second=mirrored",
    "letters=odd-last,alphabet=two",
    "letters=first,second=last-differs,favour=halving",
    "letters=last",
    "letters=nested,alphabet=two",
    "letters=cyclic,alphabet=two",
    "letters=uniform,alphabet=two,second=copy",
    "letters=first,favour=halving",
    "letters=thue-morse,alphabet=two,second=mirrored,sizes=power",
    "letters=fibonacci,alphabet=two",
    "letters=bordered,favour=halving",
    "letters=odd-middle,favour=halving",
    "letters=palindrome,second=reversed",
    "letters=periodic,second=one-differs",
    "letters=thue-morse,alphabet=two,second=alike,favour=halving,sizes=power",
    "letters=balanced,alphabet=two",
    "letters=odd-first,alphabet=swapped",
    "letters=cyclic",
];

const GRIDS: &[&str] = &[
    "grid=open",
    "grid=full",
    "grid=snake",
    "grid=snake,alphabet=swapped",
    "grid=checkered",
    "grid=uniform",
    "grid=sparse",
    "grid=sparse,alphabet=swapped",
    "grid=spiral",
    "grid=maze",
    "grid=spiral,alphabet=swapped",
    "grid=maze,alphabet=swapped",
    "grid=rings",
];

/// With `order=ascending`, a snake or a spiral is one long rising path.
const CELLS: &[&str] = &[
    "cells=rows",
    "cells=rows",
    "cells=snake",
    "cells=columns",
    "cells=spiral",
    "cells=diagonals",
];

const POINTS: &[&str] = &[
    "points=uniform",
    "points=column",
    "points=convex",
    "points=lattice,area=tight",
    "points=corners",
    "points=thin",
    "points=circle",
    "points=row",
    "points=clusters",
    "points=slanted",
    "points=lattice",
    "points=uniform,area=far",
    "points=border",
    "points=uniform,area=tight",
];

const POLYGONS: &[&str] = &[
    "polygon=convex",
    "polygon=comb",
    "polygon=thin",
    "polygon=random",
    "polygon=spiral",
    "polygon=parallel",
    "polygon=axis-parallel",
    "polygon=collinear",
    "polygon=circle",
    "polygon=star",
    "polygon=zigzag,area=tight",
    "polygon=convex,area=far",
];

const RANGES: &[&str] = &[
    "ranges=whole",
    "ranges=long",
    "ranges=long",
    "ranges=uniform",
    "ranges=nested",
    "ranges=steps",
    "ranges=prefixes",
    "ranges=steps-back",
    "ranges=long",
    "ranges=points",
    "ranges=suffixes",
    "ranges=far-apart",
    "ranges=whole",
    "ranges=sliding",
];

const OPERATIONS: &[&str] = &[
    "operations=in-order",
    "operations=uniform",
    "operations=in-reverse",
    "operations=alternating",
    "operations=mostly-last",
    "operations=mostly-first",
    "operations=uniform",
];

const NUMBERS: &[&str] = &[
    "numbers=greatest",
    "numbers=half",
    "numbers=greatest",
    "numbers=least",
    "numbers=uniform",
    "numbers=greatest",
    "numbers=small",
];

const WORD_LISTS: &[&str] = &[
    "words=unrelated,letters=uniform",
    "words=same",
    "words=shared-prefix,letters=uniform,alphabet=two",
    "words=prefixes,letters=first",
    "words=any-lengths",
    "words=shared-suffix,letters=uniform",
    "words=sorted,letters=uniform",
    "words=anagrams,letters=uniform",
    "words=branching",
    "words=few",
];

const BRACKETS: &[&str] = &[
    "brackets=deep",
    "brackets=flat",
    "brackets=uniform",
    "brackets=broom",
    "brackets=caterpillar",
    "brackets=wrapped",
    "brackets=binary",
    "brackets=peaks",
    "brackets=staircase",
    "brackets=shallow",
];

const BIGS: &[&str] = &[
    "big=nines",
    "big=uniform",
    "big=greatest",
    "big=powers-of-ten",
    "big=least",
    "big=powers-of-two",
    "big=uniform,second=copy",
    "big=runs",
    "big=uniform,second=last-differs",
    "big=boundaries",
    "big=mixed",
    "big=ends",
];

const PICKS: &[&str] = &[
    "picks=uniform",
    "picks=last",
    "picks=in-order",
    "picks=first",
    "picks=runs",
    "picks=in-reverse",
    "picks=mostly-last",
    "picks=few",
    "picks=mostly-first",
];

/// Each part's list, with the choice whose use shows that a spec has that part. Where two lists
/// make the same choice, the earlier wins.
const PARTS: &[(usize, &[&str])] = &[
    (Marks::ID, MARKS),
    (Density::ID, GRAPHS),
    (Root::ID, TREES),
    (GridFamily::ID, GRIDS),
    (WordLists::ID, WORD_LISTS),
    (Nesting::ID, BRACKETS),
    (Bigs::ID, BIGS),
    (Picks::ID, PICKS),
    (Words::ID, WORDS),
    (Order::ID, VALUES),
    (Ranges::ID, RANGES),
    (Operations::ID, OPERATIONS),
    (Numbers::ID, NUMBERS),
    (Cells::ID, CELLS),
    (Points::ID, POINTS),
    (Polygons::ID, POLYGONS),
];

/// By default there is one test with every length at its greatest. Extra recipes try these sizes.
const SIZES: &[&str] = &[
    "tests=most",
    "sizes=nearly",
    "favour=balanced",
    "tests=tiny-then-huge",
    "favour=last",
    "sizes=above-power",
    "tests=most,sizes=least",
    "tests=many",
    "favour=only-first",
    "tests=huge-then-tiny",
    "favour=only-last",
    "sizes=power",
    "tests=few",
    "favour=halving",
];

const LEAST_ROWS: usize = 60;
const PASSES: usize = 3;

impl Recipe {
    /// Recipes for the largest size, or for this one's if it has a size, most promising first.
    /// Every value of every choice that matters to `spec` is among them. What this recipe chose
    /// stays.
    pub fn sweep(&self, spec: &Spec) -> Vec<Recipe> {
        let uses = spec.plan().uses;
        let mut stream = Stream::keyed(self.seed, self.index, SWEEP);
        let read = |list: &[&str]| -> Vec<Choices> {
            let recipes = list.iter().map(|line| line.parse().expect("a recipe"));
            recipes.map(|recipe: Recipe| recipe.choices).collect()
        };
        let free: Vec<usize> = self.unmade_choices(spec).collect();
        let fill = |mut row: Choices, from: Choices| {
            for &id in &free {
                if row.0[id] == 0 {
                    row.0[id] = from.0[id];
                }
            }
            row
        };
        // Graphs use `root` too, but they have a list of their own.
        let wanted = |id| uses.has(id) && (id != Root::ID || spec.items.iter().any(Item::is_tree));
        let parts = PARTS.iter().filter(|&&(id, _)| wanted(id));
        let parts: Vec<Vec<Choices>> = parts.map(|(_, list)| read(list)).collect();
        let crossing = |row: Choices, at: usize, shift: usize| {
            let entries = parts
                .iter()
                .enumerate()
                .map(|(part, list)| list[(at + shift * (part * part + part) / 2) % list.len()]);
            entries.fold(row, &fill)
        };
        let mut sizes = read(SIZES);
        sizes.retain(|size| size.made().all(|(id, _)| free.contains(&id)));
        let longest = parts.iter().map(Vec::len).fold(sizes.len(), usize::max);

        let mut rows = Vec::new();
        for pass in 0..PASSES {
            for at in 0..longest {
                let mut row = crossing(self.choices, at, pass);
                if pass == PASSES - 1 {
                    row = fill(row, random_but_large(uses, &mut stream));
                }
                rows.push(row);
                if let Some(&size) = sizes.get(at) {
                    rows.push(crossing(fill(self.choices, size), pass * (at + 1), 0));
                }
                // Tests that differ from each other show state that leaks between them.
                if pass == 0 && at == 2 && free.contains(&Split::ID) {
                    rows.push(fill(self.choices, read(&["tests=most,sizes=uniform"])[0]));
                }
            }
        }
        for &id in &free {
            for code in (0..TABLES[id].entries.len()).map(|entry| Choices::code(id, entry)) {
                if rows.iter().all(|row| row.0[id] != code) {
                    let row = self.with_code(id, code).choices;
                    rows.push(fill(row, random_but_large(uses, &mut stream)));
                }
            }
        }
        while rows.len() < LEAST_ROWS {
            rows.push(swarm(self.choices, uses, &mut stream));
        }

        let size = self.size.unwrap_or(Size::Largest);
        let recipe = |(choices, index)| Recipe {
            choices,
            index,
            ..self.clone().sized(size)
        };
        rows.into_iter().zip(0..).map(recipe).collect()
    }
}

/// A swarm of all choices but those that would make the input smaller.
fn random_but_large(uses: ChoiceSet, stream: &mut Stream) -> Choices {
    let mut choices = swarm(Choices::default(), uses, stream);
    for id in [Sizes::ID, Favour::ID, Split::ID] {
        choices.0[id] = 0;
    }
    choices
}
