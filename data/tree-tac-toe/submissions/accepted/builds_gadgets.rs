//! Adds a gadget for each white vertex to the edge list, and then solves the uncoloured tree.

fn white_wins(edges: &[[usize; 2]]) -> bool {
    let size = edges.len() + 1;
    let (mut degree, mut leaves) = (vec![0; size + 1], vec![0; size + 1]);
    for &end in edges.iter().flatten() {
        degree[end] += 1;
    }
    for &[a, b] in edges {
        leaves[a] += i32::from(degree[b] == 1);
        leaves[b] += i32::from(degree[a] == 1);
    }
    let mut branchings = (1..=size).filter(|&vertex| degree[vertex] >= 3);
    let is_odd_bone = branchings.clone().count() == 2 && size % 2 == 1;
    is_odd_bone || branchings.any(|vertex| degree[vertex] > 3 || leaves[vertex] < 2)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_ascii_whitespace().skip(1);
    let mut output = String::new();
    while let Some(size) = words.next() {
        let mut vertex = || words.next().unwrap().parse().unwrap();
        let size: usize = size.parse().unwrap();
        let mut edges: Vec<[usize; 2]> = (1..size).map(|_| [vertex(), vertex()]).collect();
        for (index, _) in words.next().unwrap().match_indices('W') {
            let hub = edges.len() + 2;
            edges.extend([[index + 1, hub], [hub, hub + 1], [hub, hub + 2]]);
        }
        output += if white_wins(&edges) { "White\n" } else { "Draw\n" };
    }
    print!("{output}");
}
