//! The choices that decide lengths and the number of tests.

use super::table::families;

families! {
    Sizes "sizes" "how far each length goes towards its greatest" unmade 12 {
        Greatest "greatest" 0 "greatest lengths",
        Least "least" 1 "least lengths",
        Uniform "uniform" 10 "uniform lengths",
        Nearly "nearly" 3 "lengths one below the greatest",
        Power "power" 1 "lengths of 2^k",
        AbovePower "above-power" 1 "lengths of 2^k + 1",
        BelowPower "below-power" 1 "lengths of 2^k - 1",
        Magnitudes "magnitudes" 1 "lengths of any magnitude",
        Mixed "mixed" 2 "lengths of mixed kinds",
    }
}

families! {
    Favour "favour" "which of several lengths get to be large" unmade 14 {
        First "first" 0 "the first length favoured",
        Last "last" 2 "the last length favoured",
        Balanced "balanced" 2 "balanced lengths",
        Equal "equal" 2 "equal lengths",
        Halving "halving" 3 "each length half the one before",
        OnlyFirst "only-first" 1 "only the first length large",
        OnlyLast "only-last" 1 "only the last length large",
    }
}

families! {
    Density "density" "a graph's edges against its vertices" unmade 6 {
        Sparse "sparse" 2 "as many edges as a tree",
        Free "free" 0 "any number of edges",
        Dense "dense" 2 "as dense as can be",
    }
}

families! {
    Split "tests" "how many tests there are, and how rounds share a budget" unmade 0 {
        One "one" 8 "one test",
        Few "few" 4 "a few tests",
        Many "many" 2 "many tests of middling size",
        Most "most" 3 "the most tests",
        TinyThenHuge "tiny-then-huge" 1 "many tiny tests, then a huge one",
        HugeThenTiny "huge-then-tiny" 1 "a huge test, then many tiny ones",
    }
}
