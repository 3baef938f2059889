//! Gives vertices a colour where one of their marks takes only a few values.

use std::collections::BTreeMap;

/// A fill, and a text colour that can be read on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour {
    pub(super) fill: &'static str,
    pub(super) ink: &'static str,
}

const fn light(fill: &'static str) -> Colour {
    Colour {
        fill,
        ink: "#16191d",
    }
}

const WHITE: Colour = light("#ffffff");
const GREY: Colour = light("#c3c9d1");
const BLUE: Colour = light("#9ccbf5");
const ORANGE: Colour = light("#f9c27b");
const GREEN: Colour = light("#9bdcae");
const RED: Colour = light("#f7a09a");
const VIOLET: Colour = light("#cdb6f2");
const YELLOW: Colour = light("#f3e680");
const BLACK: Colour = Colour {
    fill: "#24292f",
    ink: "#ffffff",
};
const PALETTE: [Colour; 8] = [BLUE, ORANGE, GREEN, RED, VIOLET, YELLOW, GREY, WHITE];

/// Alphabets whose letters name their colours. B is black beside W, and blue beside R.
const NAMED: [&[(&str, Colour)]; 3] = [
    &[("W", WHITE), ("B", BLACK), ("N", GREY)],
    &[
        ("R", RED),
        ("G", GREEN),
        ("B", BLUE),
        ("Y", YELLOW),
        ("W", WHITE),
    ],
    &[("0", WHITE), ("1", BLACK)],
];

#[derive(Default)]
pub(super) struct Colouring<'a> {
    marks: &'a [String],
    /// Each value with its colour and its number of vertices.
    values: Vec<(&'a str, Colour, usize)>,
}

impl<'a> Colouring<'a> {
    /// Colours by the first per-vertex item that sorts the vertices into a few classes.
    pub(super) fn of(items: &'a [Vec<String>]) -> Colouring<'a> {
        let first = items.iter().find_map(|marks| Colouring::by(marks));
        first.unwrap_or_default()
    }

    fn by(marks: &'a [String]) -> Option<Colouring<'a>> {
        let mut counts = BTreeMap::new();
        for mark in marks {
            *counts.entry(mark.as_str()).or_insert(0) += 1;
            if counts.len() > PALETTE.len() {
                return None;
            }
        }
        let named = NAMED.iter().find_map(|alphabet| {
            let colour = |mark| Some(alphabet.iter().find(|letter| letter.0 == mark)?.1);
            counts.keys().map(|&mark| colour(mark)).collect()
        });
        // Numbers, such as the values in a small tree, get no colours.
        let classes = counts.keys().all(|mark| mark.len() == 1);
        let colours: Vec<Colour> = named.or(classes.then(|| PALETTE.to_vec()))?;
        let values = (counts.into_iter().zip(colours))
            .map(|((mark, count), colour)| (mark, colour, count))
            .collect();
        Some(Colouring { marks, values })
    }

    pub(super) fn of_vertex(&self, vertex: usize) -> Option<Colour> {
        let mark = self.marks.get(vertex)?;
        Some(self.values.iter().find(|value| value.0 == mark)?.1)
    }

    pub(super) fn legend(&self) -> impl Iterator<Item = (&'a str, Colour, usize)> + '_ {
        self.values.iter().copied()
    }
}
