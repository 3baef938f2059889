//! Polygon packages, as folders and as archives.

use std::io::Write;

use crate::desk::Desk;
use crate::packages::{column, prints, rows};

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
