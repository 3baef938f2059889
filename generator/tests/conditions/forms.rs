//! A spec for each form, its least input, and a checker that shares no code with hackwood.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub(crate) struct Form {
    pub(crate) spec: &'static str,
    pub(crate) least: &'static str,
    check: fn(&mut Lines) -> Option<()>,
}

impl Form {
    pub(crate) fn accepts(&self, input: &str) -> bool {
        let mut lines = Lines(input.lines().peekable());
        (self.check)(&mut lines).is_some() && lines.0.next().is_none()
    }
}

struct Lines<'a>(std::iter::Peekable<std::str::Lines<'a>>);

impl<'a> Lines<'a> {
    fn numbers(&mut self, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        let number = |token: &str| token.parse().ok().filter(|x| range.contains(x));
        self.0.next()?.split_terminator(' ').map(number).collect()
    }

    fn list(&mut self, len: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        self.numbers(range).filter(|list| list.len() as i64 == len)
    }

    fn row<const N: usize>(&mut self, range: RangeInclusive<i64>) -> Option<[i64; N]> {
        self.numbers(range)?.try_into().ok()
    }

    fn one(&mut self, range: RangeInclusive<i64>) -> Option<i64> {
        self.row(range).map(|[only]| only)
    }

    /// The count that most of these inputs start with.
    fn n(&mut self) -> Option<i64> {
        self.one(1..=100_000)
    }

    fn word(&mut self, len: RangeInclusive<i64>, letters: &str) -> Option<&'a [u8]> {
        let fits = |word: &&str| {
            len.contains(&(word.len() as i64)) && word.chars().all(|c| letters.contains(c))
        };
        self.0.next().filter(fits).map(str::as_bytes)
    }

    fn rounds<T>(
        &mut self,
        count: i64,
        mut round: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        (0..count).map(|_| round(self)).collect()
    }
}

fn holds(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn different<T: Ord>(all: impl IntoIterator<Item = T>) -> i64 {
    BTreeSet::from_iter(all).len() as i64
}

fn is_prime(x: i64) -> bool {
    x > 1 && (2..=x.isqrt()).all(|d| x % d != 0)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

const BILLION: i64 = 1_000_000_000;

pub(crate) const FORMS: &[Form] = &[
    Form {
        spec: "N, M: 1..1e5; x: {1, 2, 5}; ints(N, {-1, 3..M})",
        least: "1 1\n1\n-1\n",
        check: |lines| {
            let [n, m] = lines.row(1..=100_000)?;
            holds([1, 2, 5].contains(&lines.one(1..=5)?))?;
            holds(lines.list(n, -1..=m)?.iter().all(|&x| x == -1 || x >= 3))
        },
    },
    Form {
        spec: "n: 1..1e5; a: ints(n, {-1, 1}); require sum(a) == 0",
        least: "2\n1 -1\n",
        check: |lines| {
            let a = lines.n().and_then(|n| lines.list(n, -1..=1))?;
            holds(!a.contains(&0) && a.iter().sum::<i64>() == 0)
        },
    },
    Form {
        spec: "n: 1..1e5; graph(2, n, multi, directed, weights: {0, 5, 9}); matrix(2, 2, {1, 4}, diagonal: 2)",
        least: "1\n1 2 0\n2 1\n1 2\n",
        check: |lines| {
            let edges = lines.n().and_then(|n| lines.rounds(n, |lines| lines.row(0..=9)))?;
            holds(edges.iter().all(|&[u, v, w]| u * v == 2 && [0, 5, 9].contains(&w)))?;
            holds(matches!([lines.row(1..=4)?, lines.row(1..=4)?], [[2, 1 | 4], [1 | 4, 2]]))
        },
    },
    Form {
        spec: "n: 1..1e5; repeat i in 2..n { p: 1..i-1 }",
        least: "1\n",
        check: |lines| (2..=lines.n()?).try_for_each(|i| lines.one(1..=i - 1).map(drop)),
    },
    Form {
        spec: "n: 1..1e5; ints(i in 1..n, 0..n-i); ints(i in 0..n-1, i..n+2, distinct)",
        least: "1\n0\n0\n",
        check: |lines| {
            let n = lines.n()?;
            holds(lines.list(n, 0..=n)?.iter().zip(1..).all(|(&x, i)| x <= n - i))?;
            let b = lines.list(n, 0..=n + 2)?;
            holds(different(&b) == n && b.iter().zip(0..).all(|(&x, i)| x >= i))
        },
    },
    Form {
        spec: "repeat 1..1e5 { a, b: 0..1e9 }; \"0 0\"",
        least: "0 1\n0 0\n",
        check: |lines| {
            holds(lines.row(0..=BILLION)? != [0, 0])?;
            while lines.row(0..=BILLION)? != [0, 0] {}
            Some(())
        },
    },
    Form {
        spec: "repeat 1..1e5 { ints(1..5, 0..9) }",
        least: "0\n",
        check: |lines| loop {
            holds((1..=5).contains(&lines.numbers(0..=9)?.len()))?;
            if lines.0.peek().is_none() {
                return Some(());
            }
        },
    },
    Form {
        spec: "n: 1..1e5; a: ints(n, 1..3); require all(i in 2..n: a[i] != a[i-1]) and a[1] == 2",
        least: "1\n2\n",
        check: |lines| {
            let a = lines.n().and_then(|n| lines.list(n, 1..=3))?;
            holds(a[0] == 2 && a.windows(2).all(|pair| pair[0] != pair[1]))
        },
    },
    Form {
        spec: "n: 1..1e5; a: ints(n, 1..1e9); b: ints(n, 1..1e9); require all(i in 1..n: a[i] < b[i])",
        least: "1\n1\n2\n",
        check: |lines| {
            let n = lines.n()?;
            let [a, b] = [lines.list(n, 1..=BILLION)?, lines.list(n, 1..=BILLION)?];
            holds(a.iter().zip(&b).all(|(a, b)| a < b))
        },
    },
    Form {
        spec: "n: 1..1e5; p: permutation(n); require not any(i in 1..n: p[i] == i)",
        least: "2\n2 1\n",
        check: |lines| {
            let n = lines.n()?;
            let p = lines.list(n, 1..=n)?;
            holds(different(&p) == n && p.iter().zip(1..).all(|(&x, i)| x != i))
        },
    },
    Form {
        spec: "n: 1..1e5; a: ints(n, 0..9); require any(i in 1..n: a[i] == 9); require count(a, 0) <= 1
               b: ints(n, 1..9); require sum(i in 1..n: a[i] * b[i]) <= 20 * n",
        least: "1\n9\n1\n",
        check: |lines| {
            let n = lines.n()?;
            let [a, b] = [lines.list(n, 0..=9)?, lines.list(n, 1..=9)?];
            holds(a.contains(&9) && a.iter().filter(|&&x| x == 0).count() <= 1)?;
            holds(a.iter().zip(&b).map(|(a, b)| a * b).sum::<i64>() <= 20 * n)
        },
    },
    Form {
        spec: r#"n: 1..1e5; s: string(n, "<>"); t: string(n, "<>"); require s[1] == ">" and s != t"#,
        least: "1\n>\n<\n",
        check: |lines| {
            let n = lines.n()?;
            let [s, t] = [lines.word(n..=n, "<>")?, lines.word(n..=n, "<>")?];
            holds(s[0] == b'>' && s != t)
        },
    },
    Form {
        spec: r#"h, w: 1..99; g: grid(h, w, "ab"); require g[h][1] == "b"; r: 1..h, c: 1..w; require g[r][c] == "b""#,
        least: "1 1\nb\n1 1\n",
        check: |lines| {
            let [h, w] = lines.row(1..=99)?;
            let (g, [r, c]) = (lines.rounds(h, |lines| lines.word(w..=w, "ab"))?, lines.row(1..=99)?);
            holds(g.last()?[0] == b'b' && *g.get(r as usize - 1)?.get(c as usize - 1)? == b'b')
        },
    },
    Form {
        spec: "n: 1..1e5; a: ints(n, 1..1e9); require different(a) == min(n, 3)",
        least: "1\n1\n",
        check: |lines| lines.n().and_then(|n| holds(different(lines.list(n, 1..=BILLION)?) == n.min(3))),
    },
    Form {
        spec: r#"q: 1..1e5; let size = 0
                 repeat q { either { "push", x: 1..1e9; size = size + 1 } or { "pop"; require size > 0; size -= 1 } }"#,
        least: "1\npush 1\n",
        check: |lines| {
            let pushes = |size: i64, line: &str| match line.strip_prefix("push ") {
                Some(x) => (1..=BILLION).contains(&x.parse().ok()?).then_some(size + 1),
                None => (line == "pop" && size > 0).then_some(size - 1),
            };
            (0..lines.n()?).try_fold(0, |size, _| pushes(size, lines.0.next()?)).map(drop)
        },
    },
    Form {
        spec: "n: 1..1e5; let money = 2; repeat n { x: -9..9; money += x; require money >= 0 }",
        least: "1\n0\n",
        check: |lines| {
            let rounds = 0..lines.n()?;
            let after = |money: i64, _| Some(money + lines.one(-9..=9)?).filter(|&money| money >= 0);
            { rounds }.try_fold(2, after).map(drop)
        },
    },
    Form {
        spec: "n: 1..1e5; repeat n { x: 1..400, y: 1..300 }; require distinct(x, y)",
        least: "1\n1 1\n",
        check: |lines| {
            let n = lines.n()?;
            let points = lines.rounds(n, |lines| lines.row(1..=400).filter(|[_, y]| *y <= 300))?;
            holds(different(points) == n)
        },
    },
    Form {
        spec: "n: 2..1e5, m: 1..min(1e5, n*(n-1)/2); repeat m { u, v: 1..n; require u != v }
               require distinct(min(u, v), max(u, v))",
        least: "2 1\n1 2\n",
        check: |lines| {
            let [n, m] = lines.row(1..=100_000)?;
            let edges = lines.rounds(m, |lines| lines.row(1..=n).filter(|[u, v]| u != v))?;
            holds(different(edges.iter().map(|&[u, v]| (u.min(v), u.max(v)))) == m)
        },
    },
    Form {
        spec: r#"n: 1..1000; repeat n { s: string(1..9, "ab") }; require distinct(s); require sorted(s)"#,
        least: "1\na\n",
        check: |lines| {
            let words = lines.one(1..=1000).and_then(|n| lines.rounds(n, |lines| lines.word(1..=9, "ab")))?;
            holds(words.is_sorted_by(|a, b| a < b))
        },
    },
    Form {
        spec: "n: 1..1e5; repeat i in 1..n { time: 1..1e9, k: 1..i }; require sorted(time)",
        least: "1\n1 1\n",
        check: |lines| {
            let rounds = lines.n().and_then(|n| lines.rounds(n, |lines| lines.row(1..=BILLION)))?;
            holds(rounds.is_sorted_by_key(|[time, _]| time) && rounds.iter().zip(1..).all(|(&[_, k], i)| k <= i))
        },
    },
    Form {
        spec: "n: 1..1e5; repeat n { x: 1..3 }; require all(i in 1..n-1: x[i] != x[i+1]); require x[1] == 3",
        least: "1\n3\n",
        check: |lines| {
            let x = lines.n().and_then(|n| lines.rounds(n, |lines| lines.one(1..=3)))?;
            holds(x[0] == 3 && x.windows(2).all(|pair| pair[0] != pair[1]))
        },
    },
    Form {
        spec: "n: 1..1e5; ints(n, 2..1e6, prime); p: 4..1e6, q: 2..1e9; require prime(p) and gcd(n, q) == 1",
        least: "1\n2\n5 2\n",
        check: |lines| {
            let n = lines.n()?;
            holds(lines.list(n, 2..=1_000_000)?.into_iter().all(is_prime))?;
            let [p, q] = lines.row(2..=BILLION)?;
            holds((4..=1_000_000).contains(&p) && is_prime(p) && gcd(n, q) == 1)
        },
    },
    Form {
        spec: "t: 1..9; repeat t { n: 1..1e5; a: ints(n, 1..1e9) }; require sum(n) <= 1e5
               group small { require n <= 5 and max(a) <= 4; require sum(n) <= 12; require sorted(a) }",
        least: "1\n1\n1\n",
        check: |lines| {
            let test = |lines: &mut Lines| lines.one(1..=5).and_then(|n| lines.list(n, 1..=4));
            let tests = lines.one(1..=9).and_then(|t| lines.rounds(t, test))?;
            holds(tests.concat().len() <= 12 && tests.iter().all(|a| a.is_sorted()))
        },
    },
];
