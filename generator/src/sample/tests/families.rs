//! Families of numbers, words, grids and graphs, each against the thing that it is meant to break.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use super::*;

#[test]
fn reserved_keys_share_a_bucket_of_the_size_that_reserve_picks() {
    // What `bucket_count()` gives after `reserve(n)`, with g++ 12.
    for (n, buckets) in [(100_000, 107_897), (200_000, 202_409)] {
        let keys = rows(&format!("ints({n}, 1..1e18)"), "values=reserved").remove(0);
        assert!(keys.iter().all(|key| key % buckets == 0));
        assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), n);
    }
}

#[test]
fn words_follow_their_definitions() {
    for (family, word) in [
        ("odd-last", "aaaaaaaaaaab"),
        ("growing-runs", "aabaabaaabaa"),
        ("cyclic", "abcabcabcabc"),
        ("nested", "aaaaaabbbbbb"),
        ("fibonacci", "abaababaabaa"),
        ("thue-morse", "abbabaabbaab"),
        ("ruler", "abacabaaabac"),
    ] {
        assert_eq!(
            text("string(12, \"abc\")", &format!("letters={family}")).trim(),
            word
        );
    }
    let palindrome = text("string(31, \"a-z\")", "letters=palindrome");
    assert!(
        palindrome
            .trim()
            .bytes()
            .eq(palindrome.trim().bytes().rev())
    );
    let mut brackets = text("string(60, \"()[]\")", "letters=balanced");
    (0..30).for_each(|_| brackets = brackets.replace("()", "").replace("[]", ""));
    assert_eq!(brackets, "\n");
}

#[test]
fn mirrored_thue_morse_words_collide_modulo_two_to_the_64() {
    let words = text(
        "repeat 2 { string(2048, \"a-z\") }",
        "letters=thue-morse,alphabet=two,second=mirrored",
    );
    let (one, other) = words.trim().split_once('\n').unwrap();
    let hash = |word: &str| {
        word.bytes().fold(0u64, |hash, letter| {
            hash.wrapping_mul(131).wrapping_add(letter.into())
        })
    };
    assert!(one != other && hash(one) == hash(other));
}

#[test]
fn corridors_wind_through_half_of_the_grid() {
    for family in ["snake", "spiral"] {
        for (rows, columns) in [(41, 41), (40, 61), (62, 40)] {
            let grid = text(
                &format!("grid({rows}, {columns}, \".#\")"),
                &format!("grid={family}"),
            );
            let (mut cells, mut longest) = (grid.into_bytes(), 0);
            let mut pending = VecDeque::from([(0usize, 0)]);
            while let Some((cell, steps)) = pending.pop_front() {
                if let Some(floor @ b'.') = cells.get_mut(cell) {
                    (*floor, longest) = (b'x', steps);
                    let steps_to = [1, -1, columns + 1, -columns - 1];
                    pending
                        .extend(steps_to.map(|step| (cell.wrapping_add_signed(step), steps + 1)));
                }
            }
            assert!(longest > rows * columns * 45 / 100, "{family}: {longest}");
        }
    }
}

/// How deep Hoare's quicksort recurses.
fn quicksort_depth(values: &mut [i64], pivot: fn(&[i64]) -> i64) -> usize {
    if values.len() < 2 {
        return 0;
    }
    let chosen = pivot(values);
    let (mut low, mut high) = (0, values.len());
    while low < high {
        low += values[low..]
            .iter()
            .take_while(|&&value| value < chosen)
            .count();
        high -= values[..high]
            .iter()
            .rev()
            .take_while(|&&value| value > chosen)
            .count();
        if low < high {
            values.swap(low, high - 1);
            (low, high) = (low + 1, high - 1);
        }
    }
    1 + quicksort_depth(&mut values[..high], pivot).max(quicksort_depth(&mut values[low..], pivot))
}

#[test]
fn killers_make_their_quicksorts_quadratic() {
    let middle: fn(&[i64]) -> i64 = |values| values[(values.len() - 1) / 2];
    let median: fn(&[i64]) -> i64 = |values| {
        let mut three = [
            values[0],
            values[(values.len() - 1) / 2],
            values[values.len() - 1],
        ];
        three.sort_unstable();
        three[1]
    };
    for n in [600, 601] {
        let depth = |order, pivot| {
            quicksort_depth(&mut rows(&format!("permutation({n})"), order)[0], pivot)
        };
        assert_eq!(depth("order=middle-killer", middle), n - 1);
        assert_eq!(depth("order=median-killer", median), n / 2);
        assert!(depth("", median) < 30);
    }
}

#[test]
fn colliding_keys_suit_the_length_and_the_range() {
    // The table has `buckets` buckets once it holds more than `before` keys.
    for (array, before, buckets) in [
        ("2e5, 1..1e12", 85_229, 172_933),
        ("2e5, 1..1e9", 20_753, 42_043),
        ("5000, -1e9..1e9", 2357, 5087),
    ] {
        let keys: BTreeSet<i64> = rows(&format!("ints({array})"), "values=buckets")
            .remove(0)
            .into_iter()
            .collect();
        assert!(keys.iter().all(|key| key % buckets == 0), "{array}");
        assert!(
            (before + 1..=buckets).contains(&(keys.len() as i64)),
            "{array}"
        );
    }
}

#[test]
fn a_key_probes_past_all_others_in_pythons_dict() {
    let keys = rows("ints(2000, 1..1e9)", "values=python-dict").remove(0);
    // A dict of 683 to 1365 keys has 2048 slots.
    let mut slots = [None; 2048];
    let mut probes = |key: i64| {
        let (mut slot, mut perturb, mut probes) = (key % 2048, key, 1);
        while *slots[slot as usize].get_or_insert(key) != key {
            perturb >>= 5;
            (slot, probes) = ((5 * slot + perturb + 1) % 2048, probes + 1);
        }
        probes
    };
    assert!(keys.iter().map(|&key| probes(key)).sum::<i64>() >= 1_000_000);
    assert!((683..=1365).contains(&slots.iter().flatten().count()));
}

#[test]
fn detours_make_careless_shortest_paths_quadratic() {
    let scans = |choices: &str, queue: bool| {
        let graph = "n: 1000..1000; graph(n, 2000, directed, weights: 1..1e9)";
        let mut out = vec![Vec::new(); 1001];
        for edge in &rows(graph, &format!("labels=ordered,weights=detours,{choices}"))[1..] {
            out[edge[0] as usize].push((edge[1] as usize, edge[2]));
        }
        let mut distances = [i64::MAX; 1001];
        distances[1] = 0;
        // SPFA takes vertices in order of arrival; this Dijkstra rescans stale entries.
        let mut pending = BinaryHeap::from([Reverse((0, 1))]);
        let (mut waiting, mut scans) = ([false; 1001], 0);
        while let Some(Reverse((_, vertex))) = pending.pop() {
            waiting[vertex] = false;
            for &(next, weight) in &out[vertex] {
                scans += 1;
                if distances[vertex] + weight < distances[next] {
                    distances[next] = distances[vertex] + weight;
                    if !std::mem::replace(&mut waiting[next], queue) {
                        pending.push(Reverse((if queue { scans } else { distances[next] }, next)));
                    }
                }
            }
        }
        scans
    };
    assert!(scans("graph=hubs,edges=reversed", true) > 100_000);
    assert!(scans("graph=fan,edges=ordered", false) > 100_000);
    assert!(scans("graph=uniform", true) < 10_000);
}

#[test]
fn ranges_and_operations_come_in_their_patterns() {
    let lines = |choices| {
        text(r#"n: 8..8; repeat 4 { either { "+", l: 1..n, r: l..n } or { "?", l: 0..n-1, r: l+1..n } }"#, choices).replace('\n', "/")
    };
    assert_eq!(
        lines("operations=in-order,ranges=whole"),
        "8/+ 1 8/+ 1 8/? 0 8/? 0 8/"
    );
    assert_eq!(
        lines("operations=first,ranges=nested"),
        "8/+ 1 8/+ 2 7/+ 3 6/+ 4 5/"
    );
    assert_eq!(
        lines("operations=mostly-last,ranges=whole"),
        "8/? 0 8/? 0 8/? 0 8/+ 1 8/"
    );
}

#[test]
fn numbers_in_a_repeat_have_the_families_of_an_array() {
    let points = rows(
        "repeat 4 { x: 1..9, y: 1..9 }",
        "values=consecutive,order=descending,second=reversed",
    );
    assert_eq!(points, [[4, 1], [3, 2], [2, 3], [1, 4]]);
}

#[test]
fn small_swarms_bring_small_and_extreme_values() {
    let spec = spec("n: 1..1e5; ints(n, -1e12..1e12)");
    let array = |index| {
        sample(
            &spec,
            &Recipe::new(1).sized(Size::UpTo(4)).swarm(&spec, index),
        )
        .all_numbers(1)
        .to_vec()
    };
    let arrays: Vec<Vec<i64>> = (0..300).map(array).collect();
    let some = |holds: fn(i64, i64) -> bool| {
        arrays
            .iter()
            .any(|array| array.windows(2).any(|pair| holds(pair[0], pair[1])))
    };
    assert!(some(|a, b| a == 0 && b == -1));
    assert!(some(|a, b| a - b == 2_000_000_000_000));
    assert!(some(|a, b| a.abs_diff(b) == 1 << 32));
    assert!(some(|a, b| a == b && a > 1 << 32));
}

#[test]
fn values_stay_near_zero_when_asked() {
    let spec = spec("k: 5..1e9, n: 1..9; ints(n, -1e9..1e9); repeat n { l: 1..1e9, r: l..1e9 }");
    for index in 0..300 {
        let value = sample(&spec, &Recipe::new(1).values_up_to(3).swarm(&spec, index));
        let greatest = |id| {
            value
                .all_numbers(id)
                .iter()
                .map(|number| number.abs())
                .max()
                .unwrap()
        };
        assert!(greatest(0) <= 8 && greatest(2) <= 3 && greatest(4) <= 7 && greatest(5) <= 10);
    }
}
