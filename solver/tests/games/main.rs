//! The references against the brute forces, known counts, and a plain twin at larger sizes.

mod blackening;
mod malformed;
mod tree_tac_toe;
mod trees;

use hackwood_solver::Game;

/// The reference's output, once the brute force has agreed with it.
fn agreed(game: Game, input: &str) -> String {
    let output = solved(game, input);
    let brute = game.brute(input.as_bytes()).unwrap();
    assert_eq!(output, String::from_utf8(brute).unwrap(), "on {input:?}");
    output
}

fn solved(game: Game, input: &str) -> String {
    String::from_utf8(game.solve(input.as_bytes()).unwrap()).unwrap()
}

fn explained(game: Game, input: &str) -> String {
    game.explain(input.as_bytes()).unwrap()
}

#[test]
fn games_are_found_by_name() {
    let names: Vec<&str> = Game::ALL.iter().map(|game| game.name()).collect();
    assert_eq!(names, ["moon", "combat", "tree-tac-toe"]);
    assert_eq!(Game::named("combat"), Some(Game::Combat));
    assert_eq!(Game::named("chess"), None);
}
