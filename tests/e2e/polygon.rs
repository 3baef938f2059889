//! Polygon packages, as folders and as archives.

use std::io::Write;

use crate::desk::Desk;
use crate::packages::{column, prints, rows, scores};

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="twice">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>3000</time-limit> <memory-limit>134217728</memory-limit> <test-count>2</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern> <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual"/><test method="generated" cmd="gen 21"/></tests>
    </testset>
  </judging>
  <files>
    <resources><file path="files/factor.h"/></resources>
    <executables><executable><source path="files/gen.c"/></executable></executables>
  </files>
  <assets>
    <checker><source path="files/check.c"/><testset><test-count>0</test-count></testset></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/small.c"/></solution>
      <solution tag="main"><source path="solutions/main.c"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// The doubling problem as a standard Polygon package in `p`: no answers, and one test to generate.
fn polygon() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.xml", POLYGON)
        .write("p/tests/01", "1\r\n")
        .write("p/files/factor.h", "#define FACTOR 2\n");
    desk.c("p/files/gen.c", "puts(argv[1]);")
        .c("p/solutions/small.c", &prints("2 * n % 10"));
    desk.c(
        "p/solutions/main.c",
        &format!("\n#include \"factor.h\"\n{}", prints("FACTOR * n")),
    );
    let compare = r#"int a, b = -1; FILE *out = fopen(argv[2], "r"); fscanf(out, "%d ", &b); fscanf(fopen(argv[3], "r"), "%d", &a); return a != b || !feof(out);"#;
    desk.c("p/files/check.c", compare);
    desk
}

#[test]
fn a_polygon_package_is_generated_and_judged_from_a_folder_or_a_zip() {
    let desk = polygon();
    let mut archive =
        zip::ZipWriter::new(std::fs::File::create(desk.path("twice-1$linux.zip")).unwrap());
    for entry in walkdir::WalkDir::new(desk.path("p"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let name = entry
            .path()
            .strip_prefix(desk.path("p"))
            .unwrap()
            .to_str()
            .unwrap();
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive
            .write_all(&std::fs::read(entry.path()).unwrap())
            .unwrap();
    }
    archive.finish().unwrap();
    for package in ["p", "twice-1$linux.zip"] {
        let report = desk
            .run(&format!("verify '{package}' --json"))
            .exits(0)
            .json();
        assert_eq!(rows(&report), ["small.c WA true", "main.c AC true"]);
        assert_eq!(report["problems"][0]["memory_limit_kib"], 128 << 10);
        let report = desk
            .run(&format!("test p/solutions/small.c -p '{package}' --json"))
            .exits(1)
            .json();
        assert_eq!(column(&report["tests"], "verdict"), ["AC", "WA"]);
    }
}

#[test]
fn a_generator_seeded_by_the_clock_is_caught() {
    let desk = polygon();
    // The comment makes it a program that the shared cache has no output of.
    let source = format!(
        "/* {} */ extern long time(long *); printf(\"%ld\\n\", time(0) % 100000 + 10);",
        desk.path("").display()
    );
    desk.c("p/files/gen.c", &source)
        .run("verify p")
        .exits(1)
        .says("tests/02 differs from one run of its generator");
}

#[test]
fn polygon_paths_cannot_leave_the_package() {
    let desk = polygon();
    desk.write("private01", "1\n").write("private.c", "");
    let absolute = desk.path("private.c").display().to_string();
    for (inside, outside) in [
        (">tests/%02d<", ">../private%02d<"),
        ("solutions/small.c", "../private.c"),
        ("files/check.c", &absolute),
    ] {
        desk.write("p/problem.xml", POLYGON.replace(inside, outside))
            .run("verify p")
            .exits(2)
            .says("leads outside the package");
    }
    desk.write(
        "p/problem.xml",
        POLYGON.replace("output-file=\"", "output-file=\"../x"),
    )
    .run("verify p")
    .exits(2)
    .says("not a plain file name");
}

const SCORED: &str = r#"<problem>
  <judging>
    <testset name="tests">
      <time-limit>3000</time-limit> <memory-limit>134217728</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <tests>
        <test cmd="gen" from-file="1" group="a" points="0"/> <test cmd="gen" from-file="2" group="a" points="40"/>
        <test cmd="gen" from-file="3" group="b" points="20"/> <test cmd="gen" from-file="4" group="b" points="40"/>
      </tests>
      <groups>
        <group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>
        <group name="a" points-policy="complete-group" points="40"/>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/grader.c" for-types="c.*"><assets><asset name="solution"/></assets></file></resources>
    <executables><executable><source path="files/gen.c"/></executable></executables>
  </files>
  <assets>
    <checker><source path="files/check.c"/></checker>
    <validators><validator><source path="files/val.c"/><testset>
      <input-path-pattern>files/v%d</input-path-pattern>
      <tests><test verdict="valid" group="b"/><test verdict="invalid" group="a"/></tests>
    </testset></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
      <solution tag="rejected"><source path="solutions/first.c"/></solution>
      <solution tag="wrong-answer"><source path="solutions/last.c"/>
        <extra-tags><extra-tag group="a" tag="accepted"/></extra-tags></solution>
    </solutions>
  </assets>
</problem>"#;

/// The tests are 1 to 4. The checker gives 100 points for twice the number, and 10 for one more.
fn scored() -> Desk {
    let desk = Desk::new();
    let write = r#"for (int n = 1; n <= 4; n++) { char name[] = {'0' + n, 0}; freopen(name, "w", stdout); printf("%d\n", n); }"#;
    let check = r#"int n, k = -9; FILE *out = fopen(argv[2], "r"); fscanf(fopen(argv[1], "r"), "%d", &n); fscanf(out, "%d ", &k);
        if (argc != 8 || *argv[7] != (n < 3 ? 'a' : 'b')) return 3;
        fprintf(stderr, "points %d\n", !feof(out) ? 0 : k == 2 * n ? 100 : k == 2 * n + 1 ? 10 : 0); return 7;"#;
    desk.write("p/problem.xml", SCORED)
        .c("p/files/gen.c", write)
        .c("p/files/check.c", check)
        .c("p/files/val.c", r#"int n; return scanf("%d", &n) != 1 || getchar() != '\n' || (*argv[4] == 'a' && n > 2);"#)
        .c("p/files/grader.c", &format!("int twice(int); {}", prints("twice(n)")))
        .write("p/files/v1", "3\r\n")
        .write("p/files/v2", "3\r\n");
    for (name, off) in [("main", 0), ("first", 1), ("last", 4)] {
        let source = format!("int twice(int n) {{ return 2 * n + (n == {off}); }}");
        desk.write(&format!("p/solutions/{name}.c"), source);
    }
    desk
}

#[test]
fn groups_are_scored_by_their_policy_and_their_dependencies() {
    let desk = scored();
    let percent = SCORED.replace(
        "<judging",
        "<judging treat-points-from-checker-as-percent='true'",
    );
    let report = desk
        .write("p/problem.xml", percent)
        .run("verify p --json")
        .exits(0)
        .json();
    assert_eq!(
        scores(&report),
        [
            ("main.c", vec![40.0, 60.0]),
            ("first.c", vec![4.0, 6.0]),
            ("last.c", vec![40.0, 24.0])
        ]
    );
    // As plain points, 10 is enough for the first test, and still less than the jury gets there.
    let points = SCORED
        .replace("\"b\" points=\"20", "\"b\" points=\"100")
        .replace("\"b\" points=\"40", "\"b\" points=\"100");
    let report = desk
        .write("p/problem.xml", points)
        .run("verify p --json")
        .exits(0)
        .json();
    assert_eq!(
        scores(&report),
        [
            ("main.c", vec![40.0, 200.0]),
            ("first.c", vec![0.0, 0.0]),
            ("last.c", vec![40.0, 110.0])
        ]
    );
}

#[test]
fn extra_tags_and_the_validators_own_tests_are_checked() {
    let desk = scored();
    let settings = SCORED
        .replace(
            "<judging",
            "<judging treat-points-from-checker-as-percent='true'",
        )
        .replace("group=\"a\" tag=\"accepted", "group=\"a\" tag=\"rejected")
        .replace("\"valid\" group=\"b", "\"valid\" group=\"a");
    desk.write("p/problem.xml", settings)
        .run("verify p")
        .exits(1)
        .says("passes every test of group a")
        .says("validator test 1 is meant to be legal, but is rejected");
}

#[test]
fn points_are_no_pass_in_a_package_without_points() {
    polygon()
        .c(
            "p/files/check.c",
            r#"fputs("points 100\n", stderr); return 7;"#,
        )
        .run("verify p")
        .exits(2)
        .says("only the tests of a package with points");
}

#[test]
fn groups_that_depend_on_each_other_are_refused() {
    let circle = "points=\"40\"><dependencies><dependency group='b'/></dependencies></group>\n      </groups>";
    scored()
        .write(
            "p/problem.xml",
            SCORED.replace("points=\"40\"/>\n      </groups>", circle),
        )
        .run("verify p")
        .exits(2)
        .says("form a circle");
}
