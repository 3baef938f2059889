//! The tree games built into hackwood: a fast reference and a brute force for each.
//!
//! ```
//! use hackwood_solver::Game;
//!
//! let chain = b"3\n1 2\n";
//! assert_eq!(Game::Moon.solve(chain)?, b"David\n");
//! assert_eq!(Game::Moon.brute(chain)?, b"David\n");
//! # Ok::<(), hackwood_solver::Error>(())
//! ```

mod blackening;
mod combat;
mod edges;
mod moon;
mod reader;
mod tree;
mod tree_tac_toe;

pub use reader::Error;

/// A built-in problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Game {
    /// Who wins when each move blackens a path up to the root of a white tree.
    Moon,
    /// The winning first moves of the same game when some vertices start black (SPOJ COT3).
    Combat,
    /// Three in a row on a tree (Codeforces 1110G).
    TreeTacToe,
}

/// What each game's module provides.
struct Methods {
    name: &'static str,
    solve: fn(&[u8]) -> Result<Vec<u8>, Error>,
    brute: fn(&[u8]) -> Result<Vec<u8>, Error>,
    explain: fn(&[u8]) -> Result<String, Error>,
}

impl Game {
    /// Every game.
    pub const ALL: &[Game] = &[Game::Moon, Game::Combat, Game::TreeTacToe];

    fn methods(self) -> &'static Methods {
        match self {
            Game::Moon => &moon::METHODS,
            Game::Combat => &combat::METHODS,
            Game::TreeTacToe => &tree_tac_toe::METHODS,
        }
    }

    /// The name by which the command line knows the game.
    pub fn name(self) -> &'static str {
        self.methods().name
    }

    /// The game of that [`name`](Game::name).
    pub fn named(name: &str) -> Option<Game> {
        Game::ALL.iter().copied().find(|game| game.name() == name)
    }

    /// The reference's output. Tokens may be separated by any whitespace, and a tree may pass the
    /// statement's bound, up to 100,000,000 vertices. Every other guarantee is checked.
    pub fn solve(self, input: &[u8]) -> Result<Vec<u8>, Error> {
        (self.methods().solve)(input)
    }

    /// The same output, from a search that knows only the rules. It refuses more than 24 vertices,
    /// and for tree-tac-toe more than 15, or tests with over 2·10⁹ positions in all.
    pub fn brute(self, input: &[u8]) -> Result<Vec<u8>, Error> {
        (self.methods().brute)(input)
    }

    /// Each answer and its reason, in lines of plain text.
    pub fn explain(self, input: &[u8]) -> Result<String, Error> {
        (self.methods().explain)(input)
    }
}
