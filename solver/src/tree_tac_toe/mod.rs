//! tree-tac-toe: reading its tests, and writing a result for each.

mod minimax;
mod pattern;

use crate::Methods;
use crate::edges::{Edges, Listing, Method, Vertex, labels_in_words, read_size};
use crate::reader::{Error, Reader};
use minimax::Minimax;
use pattern::Finder;

pub(crate) const METHODS: Methods = Methods {
    name: "tree-tac-toe",
    solve,
    brute,
    explain,
};

/// The start of one game. It has an uncoloured vertex, and no path of three white ones.
struct Board<'a> {
    tree: &'a Edges,
    /// `W` or `N` for each vertex.
    letters: &'a [u8],
}

impl Board<'_> {
    fn is_white(&self, vertex: Vertex) -> bool {
        self.letters[vertex] == b'W'
    }

    /// A white vertex with two white neighbours. `whites` is scratch space.
    fn middle_of_white_path(&self, whites: &mut Vec<u8>) -> Option<Vertex> {
        // For a white vertex, itself and its white neighbours: counted, as a branch would mispredict.
        whites.clear();
        whites.extend(self.letters.iter().map(|&letter| u8::from(letter == b'W')));
        for (u, v) in self.tree.iter() {
            let both = whites[u].min(whites[v]).min(1);
            whites[u] = whites[u].saturating_add(both);
            whites[v] = whites[v].saturating_add(both);
        }
        whites.iter().position(|&count| count >= 3)
    }

    /// Why the letters, of which there is one per vertex, are not a legal start.
    fn check(&self, whites: &mut Vec<u8>) -> Result<(), String> {
        let is_foreign = |&letter: &u8| (letter != b'W') & (letter != b'N');
        if let Some(vertex) = self.letters.iter().position(is_foreign) {
            let letter = self.letters[vertex].escape_ascii();
            let label = vertex + 1;
            return Err(format!(
                "expected W or N for vertex {label}, found \"{letter}\""
            ));
        }
        if !self.letters.contains(&b'N') {
            return Err("every vertex is white, but one must be uncoloured".to_owned());
        }
        if let Some(middle) = self.middle_of_white_path(whites) {
            let ends = self.tree.neighbours(middle).filter(|&v| self.is_white(v));
            let mut path: Vec<Vertex> = ends.take(2).collect();
            path.insert(1, middle);
            let path = labels_in_words(&path);
            return Err(format!("the white vertices {path} already form a path"));
        }
        Ok(())
    }
}

/// Hands each test to `visit`, whose error is reported at the test's last line.
fn for_each_board(
    input: &[u8],
    method: Method,
    mut visit: impl FnMut(&Board) -> Result<(), String>,
) -> Result<(), Error> {
    let mut reader = Reader::new(input);
    let (mut tree, mut whites) = (Edges::default(), Vec::new());
    for _ in 0..reader.integer("a number of tests", 1..=u32::MAX)? {
        let size = read_size(&mut reader, method)?;
        tree.read(&mut reader, size, Listing::Edges)?;
        let letters = reader.token();
        if letters.len() != size {
            return Err(reader.unexpected(letters, format_args!("a word of length {size}")));
        }
        let tree = &tree;
        let board = Board { tree, letters };
        let visited = board.check(&mut whites).and_then(|()| visit(&board));
        visited.map_err(|cause| reader.error(cause))?;
    }
    reader.finish()
}

fn solve(input: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut output, mut finder) = (Vec::new(), Finder::default());
    for_each_board(input, Method::Reference, |board| {
        output.extend_from_slice(finder.find(board).answer().as_bytes());
        output.push(b'\n');
        Ok(())
    })?;
    Ok(output)
}

fn brute(input: &[u8]) -> Result<Vec<u8>, Error> {
    // A first pass refuses too much work before any of it is done.
    let mut positions = 0;
    for_each_board(input, minimax::METHOD, |board| {
        positions += minimax::positions(board) as u64;
        if positions > minimax::MOST_POSITIONS {
            return Err(format!(
                "the brute force takes at most {} positions in all, and the tests up to here have more",
                minimax::MOST_POSITIONS
            ));
        }
        Ok(())
    })?;
    let mut output = String::new();
    for_each_board(input, minimax::METHOD, |board| {
        output.extend([Minimax::answer(board), "\n"]);
        Ok(())
    })?;
    Ok(output.into_bytes())
}

fn explain(input: &[u8]) -> Result<String, Error> {
    let (mut text, mut finder) = (String::new(), Finder::default());
    for_each_board(input, Method::Reference, |board| {
        let pattern = finder.find(board);
        text.extend([
            pattern.answer(),
            ": ",
            &finder.describe(board, pattern),
            "\n",
        ]);
        Ok(())
    })?;
    Ok(text)
}
