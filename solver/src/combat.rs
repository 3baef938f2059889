//! combat: every winning first move of the blackening game, when some vertices start black.

use crate::Methods;
use crate::blackening::{Position, brute};
use crate::edges::{Listing, Method, Vertex, labels_in_words, read_size};
use crate::reader::{Error, Reader};
use crate::tree::Tree;
use std::fmt::Write;

pub(crate) const METHODS: Methods = Methods {
    name: "combat",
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
    let is_white = (0..size)
        .map(|_| Ok(reader.integer("a colour", 0..=1)? == 0))
        .collect::<Result<_, Error>>()?;
    let tree = Tree::read(&mut reader, size, Listing::Edges)?;
    reader.finish()?;
    Ok(Position { tree, is_white })
}

fn output(winning_moves: &[Vertex]) -> Vec<u8> {
    if winning_moves.is_empty() {
        return b"-1\n".to_vec();
    }
    let mut text = String::new();
    for vertex in winning_moves {
        writeln!(text, "{}", vertex + 1).expect("writing to a string cannot fail");
    }
    text.into_bytes()
}

fn explain(input: &[u8]) -> Result<String, Error> {
    let analysis = read(input, Method::Reference)?.analyse();
    let (value, moves) = (analysis.value, labels_in_words(&analysis.winning_moves));
    Ok(match analysis.winning_moves.len() {
        0 => "-1: the Grundy value is 0, so no first move wins\n".to_owned(),
        1 => format!("{moves}: the Grundy value is {value}, and only this move leaves 0\n"),
        _ => format!("{moves}: the Grundy value is {value}, and only these moves leave 0\n"),
    })
}
