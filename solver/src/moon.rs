//! moon: who wins the blackening game on a white tree.

use crate::Methods;
use crate::blackening::{Position, brute};
use crate::edges::{Listing, Method, Vertex, read_size};
use crate::reader::{Error, Reader};
use crate::tree::Tree;

pub(crate) const METHODS: Methods = Methods {
    name: "moon",
    solve: |input| {
        Ok(output(
            &read(input, Method::Reference)?.analyse().winning_moves,
        ))
    },
    brute: |input| Ok(output(&brute::winning_moves(&read(input, brute::METHOD)?))),
    explain,
};

fn read(input: &[u8], method: Method) -> Result<Position, Error> {
    let mut reader = Reader::new(input);
    let size = read_size(&mut reader, method)?;
    let tree = Tree::read(&mut reader, size, Listing::Parents)?;
    reader.finish()?;
    let is_white = vec![true; size];
    Ok(Position { tree, is_white })
}

fn output(winning_moves: &[Vertex]) -> Vec<u8> {
    match winning_moves {
        [] => b"Adam\n".to_vec(),
        _ => b"David\n".to_vec(),
    }
}

fn explain(input: &[u8]) -> Result<String, Error> {
    let analysis = read(input, Method::Reference)?.analyse();
    Ok(match analysis.winning_moves.first() {
        Some(vertex) => format!(
            "David: the Grundy value is {}, and picking vertex {} leaves 0\n",
            analysis.value,
            vertex + 1
        ),
        None => "Adam: the Grundy value is 0\n".to_owned(),
    })
}
