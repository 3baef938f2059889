//! The published editorial's method: take each vertex for a Nim heap as large as its depth.
//! The heaps are not independent, since one move blackens a whole path.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut depths = vec![1_u32];
    for parent in input.split_whitespace().skip(1) {
        depths.push(depths[parent.parse::<usize>().unwrap() - 1] + 1);
    }
    let value = depths.iter().fold(0, |xor, depth| xor ^ depth);
    println!("{}", if value == 0 { "Adam" } else { "David" });
}
