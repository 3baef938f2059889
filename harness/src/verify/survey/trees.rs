//! The depth and the degrees of the trees in an input.

use hackwood_generator::TreeView;

use crate::report::TreeFacts;

/// Peels leaves off towards vertex 0. A vertex keeps the xor of its neighbours, which is its
/// parent once it is a leaf, so no adjacency lists are needed.
pub(super) fn measure(tree: &TreeView) -> TreeFacts {
    let (mut degree, mut neighbours) = (vec![0u32; tree.vertices], vec![0u32; tree.vertices]);
    for &[a, b] in &tree.edges {
        for (end, other) in [(a, b), (b, a)] {
            degree[end as usize] += 1;
            neighbours[end as usize] ^= other;
        }
    }
    let highest_degree = degree.iter().copied().max().unwrap_or(0);
    let mut height = vec![0u32; tree.vertices];
    for mut leaf in 1..tree.vertices {
        while leaf != 0 && degree[leaf] == 1 {
            let parent = neighbours[leaf] as usize;
            degree[leaf] = 0;
            degree[parent] -= 1;
            neighbours[parent] ^= leaf as u32;
            height[parent] = height[parent].max(height[leaf] + 1);
            leaf = parent;
        }
    }
    TreeFacts {
        vertices: tree.vertices as u64,
        depth: height.first().copied().unwrap_or(0).into(),
        degree: highest_degree.into(),
    }
}

impl TreeFacts {
    pub(in crate::verify) fn greatest(self, other: TreeFacts) -> TreeFacts {
        TreeFacts {
            vertices: self.vertices.max(other.vertices),
            depth: self.depth.max(other.depth),
            degree: self.degree.max(other.degree),
        }
    }
}

#[cfg(test)]
mod tests {
    use hackwood_generator::{Spec, Strictness};

    use super::measure;

    #[test]
    fn depth_is_measured_from_the_first_vertex() {
        let spec = Spec::parse("n: 1..9; tree(n)").unwrap();
        let facts = |input: &str| {
            let found = measure(
                &spec.trees(
                    &spec
                        .read(input.as_bytes(), Strictness::AnyWhitespace)
                        .unwrap(),
                )[0],
            );
            (found.depth, found.degree)
        };
        assert_eq!(facts("1"), (0, 0));
        assert_eq!(facts("5  3 2  1 5  4 3  5 2"), (4, 2));
        assert_eq!(facts("5  2 3  1 3  1 4  4 5"), (2, 2));
        assert_eq!(facts("5  4 1  4 2  4 3  4 5"), (2, 4));
    }
}
