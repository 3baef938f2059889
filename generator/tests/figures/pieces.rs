//! `component` for a grid.

use super::*;

const GRID: &str = "r: 1..1000, c: 1..1000; g: grid(r, c, \".#S\"); require";
const SMALL: &str = "component(g, \"#\") <= 3";
const WHOLE: &str = "component(g, \"#\") == count(g, \"#\")";

fn count(input: &Lines, letter: u8) -> usize {
    input[1..]
        .concat()
        .iter()
        .filter(|&&cell| cell == letter.into())
        .count()
}

/// Gives each cell the least name among its neighbours, until nothing changes.
fn largest(input: &Lines, letters: &[u8]) -> usize {
    let (cells, width) = (input[1..].concat(), input[0][1] as usize);
    let is_in = |cell: usize| letters.contains(&(cells[cell] as u8));
    let (mut names, mut before) = (Vec::from_iter(0..cells.len()), Vec::new());
    while names != before {
        before = names.clone();
        for a in (0..cells.len()).filter(|&a| is_in(a)) {
            let beside = [a + width, if (a + 1) % width == 0 { a } else { a + 1 }];
            for b in beside.into_iter().filter(|&b| b < cells.len() && is_in(b)) {
                let least = names[a].min(names[b]);
                (names[a], names[b]) = (least, least);
            }
        }
    }
    let mut sizes = vec![0; cells.len()];
    (0..cells.len())
        .filter(|&cell| is_in(cell))
        .for_each(|cell| sizes[names[cell]] += 1);
    sizes.into_iter().max().unwrap_or(0)
}

fn is_small(input: &Lines) -> bool {
    largest(input, b"#") <= 3
}

fn is_whole(input: &Lines) -> bool {
    largest(input, b"#") == count(input, b'#')
}

#[test]
fn drawn_grids_are_legal() {
    let legal =
        |condition: &str, holds: Checker| assert_draws_legal(&format!("{GRID} {condition}"), holds);
    legal(SMALL, &is_small);
    legal(WHOLE, &is_whole);
    legal("component(g, \"#\") == 7", &|input| {
        largest(input, b"#") == 7
    });
    legal(&format!("{WHOLE} and count(g, \"#\") == r"), &|input| {
        is_whole(input) && count(input, b'#') as i64 == input[0][0]
    });
    legal(
        "count(g, \".S\") == component(g, \"S.\") and count(g, \"S\") == 1",
        &|input| count(input, b'S') == 1 && largest(input, b".S") == 1 + count(input, b'.'),
    );
}

/// A failed attempt would lead to another family, or to other sizes.
#[test]
fn large_grids_are_mended_and_keep_their_pattern() {
    let cells = |condition: &str, family: &str| {
        count(
            &drawn(
                &format!("{GRID} {condition}"),
                &format!("size=200,grid={family}"),
            ),
            b'#',
        )
    };
    assert!((20_000..32_000).contains(&cells(WHOLE, "checkered")));
    assert!((13_000..20_000).contains(&cells(WHOLE, "uniform")));
    assert!((12_000..24_000).contains(&cells(SMALL, "full")));
    let lonely = "component(g, \"#\") <= 1 and count(g, \"#\") == 11000";
    assert_eq!(cells(lonely, "uniform"), 11_000);
    assert_eq!(
        cells(&format!("{WHOLE} and count(g, \"#\") == 777"), "maze"),
        777
    );
}

#[test]
fn validators_and_listings_agree_with_the_checker() {
    let free = spec("r: 1..4, c: 1..4; g: grid(r, c, \".#\")");
    for (condition, holds) in [(SMALL, &is_small as Checker), (WHOLE, &is_whole)] {
        let source = format!("{}; require {condition}", free.source());
        let inputs = (0..1000).map(|seed| free.to_bytes(&free.sample(&Recipe::new(seed)).unwrap()));
        assert_judges(
            &source,
            holds,
            inputs.map(|bytes| String::from_utf8(bytes).unwrap()),
        );
        let shapes = (1..3).flat_map(|r| (1..5).map(move |c| (r, c)));
        let all = shapes.flat_map(|(r, c)| {
            fillings(
                &[r, c],
                &vec![c as usize; r as usize],
                b".#".map(i64::from).as_slice(),
            )
        });
        assert_lists(&source, holds, 5, all);
    }
}

#[test]
fn grids_shrink_to_their_minimum() {
    let shrunk = |condition: &str, holds: Checker| {
        minima(&format!("{GRID} {condition}"), holds, &|input| {
            count(input, b'#') > 3 && input[0][0] == 1
        })
    };
    assert_eq!(shrunk(WHOLE, &is_whole), ["1 4 / ####"]);
    assert_eq!(shrunk(SMALL, &is_small), ["1 5 / #.###"]);
}

#[test]
fn look_alikes_keep_their_pieces() {
    let [small, whole] = [SMALL, WHOLE].map(|condition| format!("{GRID} {condition}"));
    exported::assert_generators(&[(&small, "size=400", false), (&whole, "size=400", false)]);
}

#[test]
fn a_grid_that_breaks_the_condition_is_told_its_sizes() {
    let message =
        "line 2, column 1: `component(g, \"#\") == count(g, \"#\")` does not hold: found 1 and 2";
    assert_faults(&format!("{GRID} {WHOLE}"), &[("2 2\n#.\n.#\n", message)]);
}
