//! Library Checker's problems, inside a repository with shared headers.

use crate::desk::{Desk, has};
use crate::packages::{column, prints, rows};

const INFO: &str = "timelimit = 3.0
[[tests]]\nname = 'example.in'\nnumber = 1
[[tests]]\nname = 'large.cpp'\nnumber = 1
[[solutions]]\nname = 'small.cpp'\nexpect = 'WA'
[params]\nN_MAX = 2_1";

/// The SHA-256 of `21` and a newline.
const HASH_OF_21: &str = "6e2ae11dad0616f66bbb2b6e6556f580bb987fd911d7132aa6bee2bfc7cc7b52";

#[test]
fn tests_are_made_from_params_and_compared_with_their_hashes() {
    if !has(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    let compare = r#"int a, b = -1; FILE *out = fopen(argv[2], "r"); fscanf(out, "%d ", &b); fscanf(fopen(argv[3], "r"), "%d", &a); return a != b || !feof(out);"#;
    let verify = "\n#include \"params.h\"\nint n; return scanf(\"%d\", &n) != 1 || n > N_MAX;";
    let correct = format!("\n#include \"factor.h\"\n{}", prints("FACTOR * n"));
    let hashes = |kind| format!(r#"{{"large_00.{kind}": "{HASH_OF_21}"}}"#);
    desk.write("generate.py", "")
        .write("common/factor.h", "#define FACTOR 2\n")
        .write("math/p/info.toml", INFO)
        .write("math/p/hash.json", hashes("in"))
        .write("math/p/gen/example_00.in", "1\n")
        .c(
            "math/p/gen/large.cpp",
            "\n#include \"../params.h\"\nprintf(\"%lld\\n\", N_MAX - atoi(argv[1]));",
        )
        .c("math/p/verifier.cpp", verify)
        .c("math/p/checker.cpp", compare)
        .c("math/p/sol/correct.cpp", &correct)
        .c("math/p/sol/small.cpp", &prints("2 * n % 10"));
    let report = desk.run("verify math --json").exits(0).json();
    assert_eq!(rows(&report), ["correct.cpp AC true", "small.cpp WA true"]);
    assert_eq!(
        column(&report["problems"][0]["tests"], "name"),
        ["example_00", "large_00"]
    );
    assert!(!desk.path("math/p/params.h").exists());

    desk.write("math/p/hash.json", hashes("out"))
        .run("verify math")
        .exits(1)
        .says("the answer of large_00 differs from its pinned hash");
    desk.write("math/p/params.h", "#define N_MAX (long long)20\n")
        .run("verify math")
        .exits(2)
        .says("differs from the params in info.toml");
}
