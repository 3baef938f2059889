//! Each statement here was written for its test.

use hackwood_generator::{Recipe, Size, Spec, Strictness};

use crate::{Clues, NoSpec, samples_in};

/// The spec on one line, with no comments.
fn flat(spec: &Spec) -> String {
    let lines = spec
        .source()
        .lines()
        .map(|line| line.split("  # ").next().unwrap().trim());
    Vec::from_iter(lines.filter(|line| !line.starts_with('#')))
        .join("; ")
        .replace("{;", "{")
        .replace("; }", " }")
}

fn with(samples: &[&str], fill: impl FnOnce(&mut Clues)) -> Spec {
    let mut clues = Clues {
        samples: samples
            .iter()
            .map(|sample| sample.replace('|', "\n") + "\n")
            .collect(),
        ..Clues::default()
    };
    fill(&mut clues);
    let spec = clues.infer().unwrap();
    for sample in &clues.samples {
        assert!(
            spec.read(sample.as_bytes(), Strictness::Strict).is_ok(),
            "{}",
            spec.source()
        );
    }
    spec
}

fn stated(statement: &str, samples: &[&str]) -> Spec {
    with(samples, |clues| clues.statement = Some(statement.into()))
}

fn prose(text: &str, sample: &str) -> String {
    flat(&stated(&format!("## Input\n\n{text}"), &[sample]))
}

fn drawn(constraints: &str, picture: &str, sample: &str) -> String {
    let constraints = constraints.replace(" ¦ ", "\n- ");
    let picture = picture.replace(" ¦ ", "$\n> $");
    let statement = format!(
        "## Constraints\n\n- {constraints}\n\n## Input\n\nIt has the following format:\n\n> ${picture}$\n"
    );
    flat(&stated(&statement, &[sample]))
}

#[test]
fn samples_alone_give_the_layout() {
    let cases: &[(&[&str], &str)] = &[
        (&["3|5 70 70", "1|0"], "n: 1..10; a: ints(n, 0..70)"),
        (
            &["2|3|15 8 8|2|40 9"],
            "t: 1..10; repeat t { n: 2..10; a: ints(n, 1..40) }",
        ),
        (
            &["2 3|.#.|##.", "1 2|.."],
            "n: 1..10, m: 2..10; s: grid(n, m, \".#\")",
        ),
        (&["5|1 2|1 3|5 3|4 3", "2|2 1"], "n: 2..10; tree(n)"),
        (
            &["4|0 1 17|2 1 30|3 1 5"],
            "n: 2..10; tree(n, base: 0, weights: 1..30)",
        ),
        (
            &["4 4|1 2|3 2|3 1|4 1", "3 2|1 2|2 3"],
            "n: 2..10, m: 2..10; graph(n, m, connected)",
        ),
        (
            &["4|0 0 0|1 1 135|0 2 45|1 3 0|1", "3|1 1 0|4 1 180|0 1 90|0"],
            "n: 2..10; repeat n { x: 0..10, y: 0..n-1, z: 0..180 }; u: 0..n-1",
        ),
        (&["5|3 1 2 5 4"], "n: 2..10; a: permutation(n)"),
        (&["6|1 1 2 3 3", "3|1 1"], "n: 2..10; a: parents(n)"),
        (
            &["4|add 50|pop|add 60|pop"],
            "n: 2..10; repeat n { either { \"add\", x: 1..60 } or { \"pop\" } }",
        ),
        (
            &["2|4|0110|5|10011"],
            "t: 1..10; repeat t { n: 2..10; s: string(n, \"01\") }",
        ),
        (
            &["3|2 40 50|0|1 60"],
            "n: 2..10; repeat n { m: 0..10, a: ints(m, 1..60) }",
        ),
    ];
    for (samples, expected) in cases {
        let spec = with(samples, |_| ());
        assert_eq!(flat(&spec), *expected, "{samples:?}");
        assert!(spec.source().contains("# guess"));
    }
}

#[test]
fn inputs_of_a_spec_give_a_spec_that_accepts_them_and_keeps_its_shape() {
    let shapes = [
        ("n: 3..9, k: 20..99; ints(n, 20..99)", "ints("),
        ("t: 2..5; repeat t { n: 3..9; tree(n) }", "tree("),
        ("n: 4..9, m: 4..9; matrix(n, m, 20..99)", "matrix("),
        (
            "n: 4..9, q: 5..9; ints(n, 20..99); repeat q { either { \"1\", 1..n, 20..99 } or { \"2\", 1..n } }",
            "either",
        ),
    ];
    for (source, part) in shapes {
        let truth = Spec::parse(source).unwrap();
        for seed in 0..5 {
            let sample =
                |index| truth.to_bytes(&truth.sample(&Recipe::new(1).seeded(seed, index)).unwrap());
            let samples = Vec::from_iter(
                (0..4).map(|index| String::from_utf8(sample(index)).unwrap().trim().to_owned()),
            );
            let spec = with(&Vec::from_iter(samples.iter().map(String::as_str)), |_| ());
            assert!(
                spec.source().contains(part),
                "{samples:?}\n{}",
                spec.source()
            );
            assert!(spec.sample(&Recipe::new(seed).sized(Size::Largest)).is_ok());
        }
    }
}

#[test]
fn a_picture_and_its_constraints_give_an_exact_spec() {
    let cases = [
        (
            r"$1 \le K \le N \le 2 \times 10^5$ ¦ $|A_i| < 2^{30}$",
            r"N\ K ¦ A_1\ \ldots\ A_N",
            "2 1|0 5",
            "N: 1..2e5, K: 1..N; A: ints(N, -(2^30-1)..2^30-1)",
        ),
        (
            r"$2 \le N \le 99$ ¦ $1 \le U_i < V_i \le N$ ¦ The graph is a tree.",
            r"N ¦ U_1\ V_1 ¦ \vdots ¦ U_{N-1}\ V_{N-1}",
            "2|1 2",
            "N: 2..99; tree(N, ascending)",
        ),
        (
            r"$1 \le H, W \le 50$ ¦ $C_{i,j}$ is `.` or `#`.",
            r"H\ W ¦ C_{1,1} \dots C_{1,W} ¦ \vdots ¦ C_{H,1} \dots C_{H,W}",
            "1 2|..",
            "H: 1..50, W: 1..50; C: grid(H, W, \".#\")",
        ),
        (
            r"$1 \le N \le 9$ ¦ $0 \le X_1 < X_2 < \dots < X_N \le 99$",
            r"N ¦ X_1\ X_2 \dots X_N",
            "2|3 8",
            "N: 1..9; X: ints(N, 0..99, distinct, sorted)",
        ),
        (
            r"$2 \le N \le 9$ ¦ $1 \le P_i < i$",
            r"N ¦ P_2 \dots P_N",
            "3|1 1",
            "N: 2..9; P: parents(N)",
        ),
        (
            r"$1 \le N \le 9$ ¦ $1 \le X_i, Y_i \le 5$ ¦ If $i \ne j$, then $(X_i, Y_i) \ne (X_j, Y_j)$.",
            r"N ¦ X_1\ Y_1 ¦ : ¦ X_N\ Y_N",
            "1|2 2",
            "N: 1..9; repeat N { X: 1..5, Y: 1..5 }; require distinct(X, Y)",
        ),
        (
            r"$1 \le N \le 9$ ¦ $1 \le X_i, Y_i \le 5$ ¦ All pairs ($X_i$, $Y_i$) are distinct.",
            r"N ¦ X_1\ Y_1 ¦ : ¦ X_N\ Y_N",
            "1|2 2",
            "N: 1..9; repeat N { X: 1..5, Y: 1..5 }; require distinct(X, Y)",
        ),
        (r"$1 \le N < 10^{100}$", "N", "7", "N: big(1..10^100-1)"),
        (
            r"$1 \le Q \le 9$ ¦ If $T_i = 1$, then $1 \le X_i \le 5$. ¦ If $T_i = 2$, then $0 \le X_i \le 7$.",
            r"Q ¦ T_1\ X_1 ¦ \vdots ¦ T_Q\ X_Q",
            "1|1 3",
            "Q: 1..9; repeat Q { either { \"1\", X: 1..5 } or { \"2\", X: 0..7 } }",
        ),
    ];
    for (constraints, picture, sample, expected) in cases {
        assert_eq!(drawn(constraints, picture, sample), expected);
    }
}

const TESTS: &str = r"The first line contains $t$ ($1 \le t \le 100$) — the number of test cases.

The first line of each test case contains an integer $n$ ($1 \le n \le 2 \cdot 10^5$). The second line contains $n$ distinct integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 10^9$).

The sum of $n$ over all test cases does not exceed $2 \cdot 10^5$.";
const TESTS_SPEC: &str =
    "t: 1..100; repeat t { n: 1..2e5; a: ints(n, 1..1e9, distinct) }; require sum(n) <= 2e5";

#[test]
fn sentences_give_an_exact_spec() {
    let cases = [
        (TESTS, "1|2|4 9", TESTS_SPEC),
        (
            r"The first line has two integers $n$ and $m$ ($2 \le n \le 50$, $1 \le m \le 99$). Each of the next $m$ lines has integers $u$, $v$ and $w$ ($1 \le u, v \le n$, $0 \le w \le 9$). It is guaranteed that the graph is connected, and has no loops or multiple edges.",
            "2 1|1 2 0",
            "n: 2..50, m: 1..99; graph(n, m, connected, weights: 0..9)",
        ),
        (
            r"The only line contains a string of length $n$ ($1 \le n \le 500$), made of lowercase letters.",
            "abc",
            "s: string(1..500, \"a-z\")",
        ),
        (
            "The first line contains $q$ ($1 \\le q \\le 9$). The next $q$ lines are queries:\n\n- `+ x` ($1 \\le x \\le 7$) adds;\n- `? l r` ($1 \\le l \\le r \\le 8$) asks.",
            "1|+ 3",
            "q: 1..9; repeat q { either { \"+\", x: 1..7 } or { \"?\", l: 1..8, r: l..8 } }",
        ),
    ];
    for (text, sample, expected) in cases {
        assert_eq!(prose(text, sample), expected);
    }
}

#[test]
fn every_markup_gives_the_same_spec() {
    let html = TESTS.replace('$', "$$$").replace("\n\n", "</p><p>");
    let html = format!(
        "<div class=\"property-title\">input</div>standard input<div class=\"section-title\">Input</div><p>{html}</p><div>Output</div><p>A number.</p>\
         <div>Example</div><div class=\"title\">Input</div><pre><div>1</div><div>2</div><div>4 9</div></pre><div class=\"title\">Output</div><pre>13<br/></pre>"
    );
    assert_eq!(
        samples_in(&html),
        [("1\n2\n4 9\n".into(), Some("13\n".into()))]
    );
    let tex = format!(
        "\\newcommand{{\\maxt}}{{100}}\n\\section*{{Input}} % no 5\n{}\n\\section*{{Output}}",
        TESTS.replace("100", "\\maxt")
    );
    let pasted = "Input\r\nThe first line contains t\r\n (1≤t≤100\r\n) — the number of test cases.\r\n\r\n\
        The first line of each test case contains an integer n (1≤n≤2⋅105). The second line contains n distinct integers a1,a2,…,an (1≤ai≤109).\r\n\r\n\
        The sum of n over all test cases does not exceed 2⋅105.\r\n\r\nOutput\r\nA number.";
    let old_mac = pasted.replace('\n', "");
    for statement in [&html, &tex, pasted, &old_mac] {
        assert_eq!(
            flat(&stated(statement, &["1|2|4 9"])),
            TESTS_SPEC,
            "{statement}"
        );
        assert_eq!(flat(&stated(statement, &[])), TESTS_SPEC, "{statement}");
    }
    assert!(stated(pasted, &[]).source().contains("exponents were lost"));
    let retyped = "Input\nThe first line contains n (1 ≤ n ≤ 10^5).\nThe second line contains n integers a1, a2, …, an (0 ≤ ai ≤ 10^9).";
    assert_eq!(flat(&stated(retyped, &[])), "n: 1..1e5; a: ints(n, 0..1e9)");
    let copied = "Constraints\n1≤N≤10 \n5\n \n0≤A \ni\n\u{200b}\n ≤9\nInput\nIt has the following format:\n\nN\nA \n1\n\u{200b}\n  … A \nN\n\u{200b}\n \nOutput\nA number.\n\nSample Input 1\nCopy\n2\n3 4\nSample Output 1\nCopy\n7\n";
    assert_eq!(flat(&stated(copied, &[])), "N: 1..1e5; A: ints(N, 0..9)");
    assert_eq!(
        samples_in(copied),
        [("2\n3 4\n".into(), Some("7\n".into()))]
    );
}

#[test]
fn what_is_not_understood_is_quoted_and_a_sample_wins_over_the_text() {
    let statement = "## Input\nOne line has $n$ and $k$ ($1 \\le n \\le 5$, $1 \\le k \\le 9$). It is guaranteed that Alice wins\u{1b}.";
    let spec = stated(statement, &["7 1"]);
    assert_eq!(flat(&spec), "n: 1..10, k: 1..9");
    for comment in [
        "# guess: the largest n",
        "# not understood: It is guaranteed that Alice wins .",
        "# not fully understood: One line",
    ] {
        assert!(spec.source().contains(comment), "{}", spec.source());
    }
}

#[test]
fn validators_give_their_bounds() {
    let testlib = "#include \"testlib.h\"\nconst int MOST = 200'000;\nint main() { int n = inf.readInt(2, MOST, \"n\"); inf.readEoln();
        for (int i = 1; i < n; i++) { int p = inf.readInt(1, i); inf.readSpace(); inf.readLong(0LL, 1LL << 40, \"w\"); inf.readEoln(); }
        string s = inf.readToken(\"[ab]{1,9}\"); inf.readEoln(); ensuref(n % 2 == 0, \"odd\"); }";
    let ctd = "SET(M = 200000) INT(2, M, n) NEWLINE # the size\nREPI(i, n - 1) INT(1, i + 1, p) SPACE INT(0, 2^40, w) NEWLINE END\nREGEX(\"[ab]{1,9}\", s) NEWLINE ASSERT(n % 2 == 0) EOF";
    for validator in [testlib, ctd] {
        let spec = with(&["2|1 5|ab"], |clues| {
            clues.validator = Some(validator.into())
        });
        assert_eq!(
            flat(&spec),
            "n: 2..2e5; require n%2 == 0; repeat i in 1..n-1 { p: 1..i, w: 0..2^40 }; s: string(1..9, \"ab\")"
        );
    }
}

#[test]
fn the_solution_decides_what_the_samples_leave_open() {
    let cpp = "#include <iostream>\nvoid solve() { int h, w; cin >> h >> w; vector<int> row(w); for (auto &x : row) cin >> x; }\nint main() { solve(); }";
    let python = "def main():\n    h, w = map(int, input().split())\n    for _ in range(w):\n        row = int(input())\nmain()\n";
    assert!(flat(&with(&["2 2|50 70"], |_| ())).contains("ints(n,"));
    assert!(
        flat(&with(&["2 2|50 70"], |clues| clues.solution = Some(cpp.into())))
            .ends_with("row: ints(w, 1..70)")
    );
    assert!(
        flat(&with(&["2 2|50|70"], |clues| clues.solution = Some(python.into())))
            .ends_with("repeat w { row: 1..70 }")
    );
}

#[test]
fn an_illegal_input_narrows_the_guess() {
    let spec = with(&["4|15 30 21 8"], |clues| {
        clues.illegal = vec!["5\n9 1 9 2 30\n".into(), "4\n17 17 8 9\n".into()]
    });
    assert_eq!(flat(&spec), "n: 2..10; a: ints(n, 1..30, distinct)");
    assert!(spec.source().contains("narrowed"));
}

#[test]
fn there_is_no_spec_without_clues() {
    let infer = |statement: String| {
        Clues {
            statement: Some(statement),
            ..Clues::default()
        }
        .infer()
        .err()
    };
    assert_eq!(infer("A story.".into()), Some(NoSpec::NothingToGoOn));
    assert_eq!(
        infer(format!(
            "This is an interactive problem.\n## Input\n{TESTS}"
        )),
        Some(NoSpec::Interactive)
    );
    assert_eq!(
        infer("x".repeat(3 << 20)),
        Some(NoSpec::TooLong("statement"))
    );
}

#[test]
fn damaged_and_deep_texts_cause_no_panic() {
    let code = "int main() { int n = inf.readInt(1, 9); for (int i = 0; i < n; i++) { if (n == 1) cin >> a[i]; else rep(j, n) scanf(\"%d\", &b); } }";
    for text in [TESTS, code] {
        let cuts = text.char_indices().map(|(at, _)| at).step_by(23);
        let damaged = cuts.flat_map(|at| [text[..at].to_owned(), text[at..].to_owned()]);
        let deep = ["(", "{", "$1^", "-", "if (x) ", "$|"]
            .map(|part| format!("{text}${}", part.repeat(600)));
        for text in damaged.chain(deep) {
            let clues = Clues {
                statement: Some(text.clone()),
                validator: Some(text),
                samples: vec!["1\n2\n4 9\n".into()],
                ..Clues::default()
            };
            let spec = clues.infer().unwrap();
            assert!(spec.read(b"1\n2\n4 9\n", Strictness::Strict).is_ok());
        }
    }
}
