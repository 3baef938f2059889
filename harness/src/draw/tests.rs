//! Pictures held against the trees that they show.

use hackwood_generator::TreeView;

use super::layout::Layout;
use super::rooted::Rooted;
use super::{Part, Picture};

type Shape = fn(u32, u32) -> u32;

/// The parent of vertex v, from 1, among n.
const SHAPES: [(&str, Shape); 8] = [
    ("chain", |v, _| v - 1),
    ("star", |_, _| 0),
    ("binary", |v, _| (v - 1) / 2),
    ("caterpillar", |v, _| (v - 1) & !1),
    ("broom", |v, n| (v - 1).min(n / 2)),
    ("spider", |v, n| v.saturating_sub(n.isqrt())),
    ("shallow", |v, _| scrambled(v) % v),
    ("deep", |v, _| v - 1 - scrambled(v) % v.min(5)),
];

fn scrambled(number: u32) -> u32 {
    let hash = blake3::hash(&number.to_le_bytes());
    u32::from_le_bytes(*hash.as_bytes().first_chunk().unwrap())
}

fn tree(parents: impl IntoIterator<Item = u32>) -> TreeView {
    let edges: Vec<_> = (1..).zip(parents).map(|(v, parent)| [v, parent]).collect();
    TreeView {
        vertices: edges.len() + 1,
        first_label: 1,
        rooted: false,
        edges,
        weights: Vec::new(),
        marks: Vec::new(),
    }
}

fn tree_lines(tree: &TreeView) -> Option<Vec<String>> {
    Picture::of(tree).small_lines()
}

fn shaped(shape: Shape, n: u32) -> TreeView {
    tree((1..n).map(|v| shape(v, n)))
}

fn every_shape(sizes: &[u32]) -> impl Iterator<Item = (String, TreeView)> {
    let of_size = |&n: &u32| SHAPES.map(|(name, shape)| (format!("{name} {n}"), shaped(shape, n)));
    sizes.iter().flat_map(of_size)
}

#[test]
fn a_small_tree_is_drawn_from_its_first_vertex() {
    let lines = tree_lines(&tree([0, 0, 0, 1, 1, 3])).unwrap();
    let expected = ["    1", " ┌──┼──┐", " 2  3  4", "┌┴─┐   │", "5  6   7"];
    assert_eq!(lines, expected);
    assert_eq!(tree_lines(&tree([])).unwrap(), ["1"]);
}

#[test]
fn marks_follow_vertices_and_weights_follow_edges() {
    let mut view = tree([2, 0, 0]);
    view.first_label = 0;
    view.weights = vec![vec![-5, 70, 9], vec![1, 2, 3]];
    view.marks = vec![["W", "N", "W", "\u{1b}"].map(String::from).to_vec()];
    let expected = [
        "      0:W",
        "   ┌───┴───┐",
        "(70,2)   (9,3)",
        "  2:W   3:\\x1b",
        "   │",
        "(-5,1)",
        "  1:N",
    ];
    assert_eq!(tree_lines(&view).unwrap(), expected);
}

#[test]
fn a_tree_too_wide_or_too_tall_for_a_screen_has_no_small_drawing() {
    assert!(tree_lines(&tree([0; 15])).is_some());
    assert!(tree_lines(&tree([0; 30])).is_none());
    assert!(tree_lines(&tree(0..15)).is_some());
    assert!(tree_lines(&tree(0..30)).is_none());
}

#[test]
fn every_vertex_is_shown_or_counted_once_and_the_picture_stays_small() {
    for (name, mut view) in every_shape(&[1, 2, 12, 41, 200, 301, 5_000, 100_000]) {
        for rooted in [false, true] {
            view.rooted = rooted;
            let picture = Picture::of(&view);
            let counts = picture.nodes.iter().map(|node| match node.part {
                Part::Vertex(_) => 1,
                Part::Path { along, beside } => along + beside,
                Part::Fan { total, .. } | Part::Below { total, .. } => total,
            });
            assert_eq!(counts.sum::<usize>(), view.vertices, "{name}");
            assert!(picture.nodes.len() <= 300, "{name}");

            let svg = picture.svg();
            let document = roxmltree::Document::parse(&svg).unwrap();
            let length = |key| document.root_element().attribute(key).unwrap();
            let length = |key| length(key).parse::<u32>().unwrap();
            assert!(
                length("width") <= 2000 && length("height") <= 1800,
                "{name}"
            );
        }
    }
}

#[test]
fn a_solid_line_is_an_edge_of_the_tree_and_a_path_has_its_true_length() {
    for (name, mut view) in every_shape(&[12, 200, 5_000]) {
        view.rooted = true;
        let picture = Picture::of(&view);
        let vertex = |node: usize| match &picture.nodes[node].part {
            Part::Vertex(vertex) => vertex.label.parse::<usize>().ok().map(|label| label - 1),
            _ => None,
        };
        let parent = |vertex: usize| view.edges[vertex - 1][1] as usize;
        for (index, node) in picture.nodes.iter().enumerate() {
            let Some(top) = vertex(index) else { continue };
            for &child in &node.children {
                let (end, edges) = match picture.nodes[child].part {
                    Part::Vertex(_) => (child, 1),
                    Part::Path { along, .. } => (picture.nodes[child].children[0], along + 1),
                    _ => continue,
                };
                let reached = (0..edges).fold(vertex(end).unwrap(), |at, _| parent(at));
                assert_eq!(reached, top, "{name}");
            }
        }
    }
}

#[test]
fn a_million_vertices_in_a_chain_or_a_star_take_a_few_lines() {
    let mut chain = tree(0..999_999);
    chain.rooted = true;
    let expected = [
        "1",
        "└─ [path of 999,997]",
        "   └─ 999999",
        "      └─ 1000000",
    ];
    assert_eq!(Picture::of(&chain).lines(), expected);

    let star = Picture::of(&tree(std::iter::repeat_n(0, 999_999)));
    let expected = ["1", "├─ 2", "├─ 3", "├─ 4", "├─ 5", "└─ [+999,995 leaves]"];
    assert_eq!(star.lines(), expected);
    assert_eq!(
        star.caption(),
        "1,000,000 vertices, 999,999 leaves, degree up to 999,999, 1 edge deep from vertex 1; \
         folded, and drawn from its centre"
    );
}

#[test]
fn no_vertex_gives_a_shallower_tree_than_the_centre() {
    for (name, view) in every_shape(&[1, 2, 3, 4, 9, 30, 77]) {
        let mut rooted = Rooted::new(&view);
        let centre = rooted.centre();
        let mut depth_from = |root| {
            rooted.hang_from(root);
            rooted.height(root)
        };
        let least = (0..view.vertices as u32).map(&mut depth_from).min();
        assert_eq!(Some(depth_from(centre)), least, "{name}");
    }
}

#[test]
fn nodes_of_a_row_never_overlap_or_change_order() {
    for (name, view) in every_shape(&[12, 40, 200, 5_000]) {
        let nodes = Picture::of(&view).nodes;
        let widths: Vec<i32> = (0..nodes.len() as u32)
            .map(|node| 1 + (scrambled(node) % 9) as i32)
            .collect();
        let layout = Layout::new(&nodes, &widths, 2);
        let mut row = vec![0];
        while !row.is_empty() {
            let mut free = 0;
            for &node in &row {
                let left = layout.x[node] - widths[node] / 2;
                assert!(left >= free, "{name}");
                free = left + widths[node] + 2;
            }
            assert!(free - 2 <= layout.width, "{name}");
            row = row
                .iter()
                .flat_map(|&node| nodes[node].children.clone())
                .collect();
        }
    }
}

#[test]
fn markup_in_a_mark_stays_text_in_the_svg() {
    let mut view = tree([0, 0]);
    view.marks = vec![["<", "&", "\""].map(String::from).to_vec()];
    let svg = Picture::of(&view).svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let marks: Vec<_> = (document.descendants())
        .filter(|node| node.attribute("class") == Some("small mark"))
        .filter_map(|node| node.text())
        .collect();
    assert_eq!(marks, ["<", "&", "\""]);
}
