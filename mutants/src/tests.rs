use crate::Source;

/// Each line that a mutant changed, as it is afterwards.
fn changed(name: &str, text: &str) -> Vec<String> {
    let source = Source::parse(name.as_ref(), text.into()).unwrap();
    let line = |mutant: &crate::Mutant| {
        source
            .with(mutant)
            .lines()
            .nth(mutant.line as usize - 1)
            .unwrap()
            .trim()
            .to_owned()
    };
    source.mutants().iter().map(line).collect()
}

#[track_caller]
fn has_all(name: &str, text: &str, expected: &[&str]) {
    let lines = changed(name, text);
    for line in expected {
        assert!(
            lines.contains(&line.to_string()),
            "no `{line}` in {lines:#?}"
        );
    }
}

#[test]
fn cpp_gets_each_kind_of_mistake() {
    let text = "const int N = 200005;\nconst long long INF = 1e18;\nint a[100];\nmap<int, int> seen;\nint main() {
        for (int i = 0; i < n; i++)\nx = x * 2 % MOD;\nseen.clear();\nswap(a, b);\nif (n == 1) return 0;\ny = 1LL * a * b;\n}";
    let expected = [
        "const int N = (signed)((200005) / 10 * 9);",
        "const signed INF = 1e18;",
        "const long long INF = 999999999;",
        "int a[(signed)((100) / 10 * 9)];",
        "unordered_map<int, int> seen;",
        "for (int i = 0; i <= n; i++)",
        "for (int i = 1; i < n; i++)",
        "x = x * 2;",
        ";",
        "if (0) return 0;",
        "y = 1 * a * b;",
    ];
    has_all("a.cpp", text, &expected);
}

#[test]
fn the_other_languages_get_theirs() {
    let python = "INF = 10**18\n@cache\ndef f(n):\n    if n < 2 and ok: return n\n    a, b = b, a\n    return n * 2 % MOD\nf([0] * n)\n";
    let expected = [
        "INF = 999999999",
        "",
        "if n <= 2 and ok: return n",
        "if False: return n",
        "if (ok): return n",
        "pass",
        "return n * 2",
        "f([0] * (n - 1))",
    ];
    has_all("a.py", python, &expected);
    let java = "class A { public static void main(String[] s) {\nlong sum = 0;\nvar m = new TreeMap<>();\nint[] a = new int[n];\nif (a > b) go();\n} }";
    has_all(
        "A.java",
        java,
        &[
            "int sum = 0;",
            "var m = new HashMap<>();",
            "int[] a = new int[(n) - 1];",
            "if (a >= b) go();",
            "if (false) go();",
        ],
    );
    let rust = "fn main() {\nlet s: i64 = 0;\nlet v = vec![0; n];\nfor i in 0..n {}\nv.sort();\nif let Some(x) = y {}\n}";
    has_all(
        "a.rs",
        rust,
        &[
            "let s: i32 = 0;",
            "let v = vec![0; n - 1];",
            "for i in 0..(n) - 1 {}",
            "for i in 1..n {}",
            "",
        ],
    );
}

#[test]
fn comments_strings_and_unused_functions_are_left_alone() {
    let text = "// a < b\nint unused(int n) { return n < 2 ? unused(n - 1) : 0; }\nint main() { puts(\"a < b\"); }";
    assert_eq!(changed("a.c", text), [""; 0]);
    assert!(Source::parse("a.kt".as_ref(), text.into()).is_none());
}

#[test]
fn a_schema_nests_its_switches() {
    let source = Source::parse(
        "a.c".as_ref(),
        "#include <stdio.h>\nint main() { return a < b - 1; }".into(),
    )
    .unwrap();
    let schema = source.schema(&[0, 1]).unwrap();
    let inner = "(hackwood_mutant == 1 ? (b) : (b - 1))";
    assert!(schema.text.ends_with(&format!("#line 2\nint main() {{ return (hackwood_mutant == 0 ? (a <= b - 1) : (a < {inner})); }}")), "{}", schema.text);
}
