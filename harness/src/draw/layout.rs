//! A tidy layout: each depth is a row, a parent is centred over its children, and subtrees stand as
//! close as their outlines allow. O(nodes × rows), which is small for any picture.

use super::fold::Node;

/// Where each node stands, in the unit of the widths given.
pub(super) struct Layout {
    /// A node of width w covers `x - w / 2` and the w - 1 units after it.
    pub(super) x: Vec<i32>,
    pub(super) row: Vec<usize>,
    pub(super) width: i32,
    pub(super) rows: usize,
}

/// For each row of a subtree, from where to where it reaches, relative to its top.
type Outline = Vec<(i32, i32)>;

impl Layout {
    /// Nodes in one row end up at least `gap` apart.
    pub(super) fn new<V>(nodes: &[Node<V>], widths: &[i32], gap: i32) -> Layout {
        let mut outlines: Vec<Outline> = vec![Vec::new(); nodes.len()];
        let mut x = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let below: Vec<Outline> = (node.children.iter())
                .map(|&child| std::mem::take(&mut outlines[child]))
                .collect();
            let mut joined = Outline::new();
            for ((&child, outline), at) in node.children.iter().zip(&below).zip(spread(&below, gap))
            {
                x[child] = at;
                join(&mut joined, outline, at);
            }
            let left = -(widths[index] / 2);
            joined.insert(0, (left, left + widths[index]));
            outlines[index] = joined;
        }

        let outline = outlines.first().map_or(&[][..], Vec::as_slice);
        let left = outline.iter().map(|span| span.0).min().unwrap_or(0);
        let right = outline.iter().map(|span| span.1).max().unwrap_or(0);
        let mut row = vec![0; nodes.len()];
        if let Some(root) = x.first_mut() {
            *root = -left;
        }
        for (index, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                x[child] += x[index];
                row[child] = row[index] + 1;
            }
        }
        Layout {
            x,
            row,
            width: right - left,
            rows: outline.len(),
        }
    }
}

/// Places siblings around 0. Packing from one side would push a small subtree between two large
/// ones against that side; the mean of both packings is symmetric, and keeps every gap.
fn spread(siblings: &[Outline], gap: i32) -> Vec<i32> {
    let mirrored: Vec<Outline> = (siblings.iter().rev())
        .map(|outline| outline.iter().map(|&(from, to)| (-to, -from)).collect())
        .collect();
    let (from_left, from_right) = (pack(siblings, gap), pack(&mirrored, gap));
    let span = from_right.last().copied().unwrap_or(0);
    let places: Vec<i32> = (from_left.iter().zip(from_right.iter().rev()))
        .map(|(left, right)| (left + span - right) / 2)
        .collect();
    let middle = places.last().map_or(0, |last| last / 2);
    places.iter().map(|place| place - middle).collect()
}

/// Each outline as far left as those before it allow, the first at 0.
fn pack(outlines: &[Outline], gap: i32) -> Vec<i32> {
    let mut joined = Outline::new();
    let place = |outline: &Outline| {
        let clear = (joined.iter().zip(outline)).map(|(before, next)| before.1 + gap - next.0);
        let at = clear.max().unwrap_or(0);
        join(&mut joined, outline, at);
        at
    };
    outlines.iter().map(place).collect()
}

/// Adds an outline on the right.
fn join(joined: &mut Outline, outline: &Outline, at: i32) {
    for (row, &(from, to)) in outline.iter().enumerate() {
        match joined.get_mut(row) {
            Some(span) => span.1 = to + at,
            None => joined.push((from + at, to + at)),
        }
    }
}
