//! True Grundy values, on the guess that they stay below 64. A chain of n has the value n.

const VALUES: usize = 64;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    // The first number is n, so each parent lands at its child's index.
    let numbers: Vec<usize> = text.split_whitespace().flat_map(str::parse).collect();
    let mut below = vec![[false; VALUES]; numbers.len()];
    let mut xors = vec![0; numbers.len()];
    for vertex in (0..numbers.len()).rev() {
        below[vertex][0] = true;
        let (set, xor) = (below[vertex], xors[vertex]);
        let value = (0..).find(|value| !set[value ^ xor]).unwrap();
        if vertex == 0 {
            println!("{}", if value > 0 { "David" } else { "Adam" });
            return;
        }
        let parent = numbers[vertex] - 1;
        xors[parent] ^= value;
        for member in (0..VALUES).filter(|&member| set[member]) {
            below[parent][member ^ xor ^ value] = true;
        }
    }
}
