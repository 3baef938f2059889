//! A shape whose parts are shapes.

use super::{Growth, Shape};

/// A trunk of one shape, and many limbs of another: at its last vertex, at its top, or all along it.
pub(super) fn compound(tree: &mut Growth) -> Vec<u32> {
    // These are drawn first, so that a recipe has the same make at every size.
    let trunk_shape = tree.stream.pick(&[
        Shape::Chain,
        Shape::Chain,
        Shape::Chain,
        Shape::Star,
        Shape::Binary,
        Shape::Random,
    ]);
    let limb_shape = tree
        .stream
        .pick(&[Shape::Chain, Shape::Chain, Shape::Star, Shape::Binary]);
    let trunk_size = tree.vertices.div_ceil(tree.stream.pick(&[2, 2, 3, 16]));
    let limb_size =
        tree.stream
            .pick(&[2, 2, 3, 8, tree.vertices.isqrt(), tree.vertices.div_ceil(4)]);
    let place = tree.stream.below(4);
    let mut build = |shape: Shape, vertices| {
        shape.maker()(&mut Growth {
            vertices,
            arity: None,
            stream: tree.stream,
            marks: Vec::new(),
        })
    };
    let (mut parents, limb) = (build(trunk_shape, trunk_size), build(limb_shape, limb_size));
    let limbs = (tree.vertices - trunk_size).div_ceil(limb_size);
    for index in 0..limbs {
        let start = parents.len() as u32;
        parents.push(match place {
            0 => 0,
            1 => (u64::from(index) * u64::from(trunk_size) / u64::from(limbs)) as u32,
            _ => trunk_size - 1,
        });
        parents.extend(limb[1..].iter().map(|parent| start + parent));
    }
    parents.truncate(tree.vertices as usize);
    parents
}
