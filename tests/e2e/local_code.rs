//! Programs of several files: what builds and runs in a shell does so here, and every edit is seen.

use crate::desk::{has, some};
use crate::trial::Trial;

/// A program that prints the word in `module`. `prepare` is a line of shell that writes the rest,
/// and `in_shell` runs the program as its author does.
#[track_caller]
fn check(prepare: &str, module: (&str, &str), in_shell: &str, program: &str) {
    let trial = Trial::new();
    trial.desk.write("ok.txt", "ok");
    // The time stays the same, so that only the content can tell the versions apart.
    let edit = |word| {
        trial.desk.write(module.0, module.1.replace("WORD", word));
        trial
            .desk
            .shell(&format!("touch -r ok.txt {}", module.0))
            .exits(0);
    };
    edit("ok");
    let shell = |line: &str| trial.desk.shell(&format!("export HOME=$PWD/home; {line}"));
    // Version managers look for their files in the real home.
    let tools =
        "PATH=$(python3 -c 'import sys; print(sys.prefix)')/bin:$(rustc --print sysroot)/bin:$PATH";
    let path = trial.desk.shell(&format!("{tools}; echo -n $PATH")).stdout;
    let start = format!("export PATH='{path}'; {prepare}");
    shell(&format!("{start}\n{in_shell}")).exits(0).says("ok");
    shell(&format!("{start}\nhackwood test {program} t")).exits(0);
    // As a reference, its answers are cached.
    let as_reference = format!("{start}\nrm -f t/1.ans; hackwood test 'echo ok' t --ref {program}");
    shell(&as_reference).exits(0);
    edit("no");
    shell(&as_reference).exits(1).says("WA");
}

const C_MAIN: &str = r#"printf '#include <stdio.h>\nint main() { puts(W); }\n' >> s/a.c"#;

#[test]
fn headers_are_found_through_links_as_the_compiler_finds_them() {
    let module = (
        "lib/base/w.h",
        "#pragma once\nstatic const char *W = \"WORD\";\n",
    );
    for (links, includes) in some(
        1,
        3,
        [
            ("ln -sfn ../lib/ds s/ds", "ds/d.h"),
            (
                "ln -sfn ../lib/ds s/ds",
                "ds/d.h ../lib/base/w.h ds/../base/w.h",
            ),
            ("ln -sfn ../lib/base/w.h s/w.h", "w.h ../lib/ds/d.h"),
            ("mkdir -p s/empty", "empty/../../lib/base/w.h"),
            ("export CPATH=lib", "ds/d.h"),
        ],
    ) {
        // The second `base/w.h` is where `s/ds/../base/w.h` would be without the link.
        let prepare = format!(
            "mkdir -p s/base lib/ds; {links}; echo '#include \"../base/w.h\"' > lib/ds/d.h
            echo '#error decoy' > s/base/w.h
            printf '#include \"%s\"\\n' {includes} > s/a.c; {C_MAIN}"
        );
        check(&prepare, module, "gcc s/a.c && ./a.out", "s/a.c");
    }
}

#[test]
fn rust_modules_are_found_however_they_nest() {
    for (declaration, module) in some(
        1,
        2,
        [
            (
                "mod x { pub mod y { pub mod z; } } use x::y::z;",
                "r/x/y/z.rs",
            ),
            ("mod r#type; use r#type::y::z;", "r/type/y/z/mod.rs"),
            (
                r#"#[path = "../far"] mod x { pub mod z; } use x::z;"#,
                "far/z.rs",
            ),
        ],
    ) {
        let prepare = format!(
            "mkdir -p r; echo 'pub mod y {{ pub mod z; }}' > r/type.rs
            echo '{declaration} fn main() {{ println!(\"{{}}\", z::W); }}' > r/a.rs"
        );
        let module = (module, "pub const W: &str = \"WORD\";");
        check(&prepare, module, "rustc r/a.rs && ./a", "r/a.rs");
    }
}

const PYTHON_MODULE: &str = "W = 'WORD'\n";

#[test]
fn python_modules_are_found_in_the_folders_that_it_adds_to_its_path() {
    if !has(&["python3"]) {
        return;
    }
    for (folder, added) in some(
        0,
        4,
        [
            (
                "lib",
                "os.path.dirname(os.path.abspath(__file__)) + '/../../lib'",
            ),
            (
                "x/lib",
                "os.path.join(os.path.dirname(__file__), os.pardir, 'lib')",
            ),
            (".", "str(Path(__file__).resolve().parents[2])"),
            ("x/y/lib", "f'{Path(__file__).parent}/lib'"),
            ("lib", "'lib'"),
            (".", "os.getcwd()"),
            ("lib", "'$PWD/lib'"),
            ("home/lib", "os.path.expanduser('~/lib')"),
        ],
    ) {
        // Python's own `heapq` comes first on the path, and must stay so.
        let prepare = format!(
            "mkdir -p x/y; echo 'exit(3)' > {folder}/heapq.py; echo 'from far import W' > {folder}/near.py
            echo \"import os, sys\nfrom pathlib import Path\nsys.path.append({added})\nimport heapq, near\nprint(near.W)\" > x/y/a.py"
        );
        let module = (&*format!("{folder}/far.py"), PYTHON_MODULE);
        check(&prepare, module, "python3 -B x/y/a.py", "x/y/a.py");
        check(
            &prepare,
            module,
            "python3 -B x/y/a.py",
            "'python3 x/y/a.py'",
        );
    }
}

#[test]
fn a_python_module_is_part_of_the_program_wherever_it_is() {
    if !has(&["python3"]) {
        return;
    }
    let write = "mkdir -p s lib; echo 'import near; print(near.W)' > s/a.py
        echo 'from far import W' > lib/near.py";
    let venv = "test -d env || python3 -m venv --without-pip env; . env/bin/activate
        site=$(echo env/lib/*/site-packages); cp lib/near.py $site; ln -sf $PWD/lib/far.py $site";
    let script = "export PYTHONPATH=$PWD/lib; echo 'python3 \"$(dirname \"$0\")/a.py\"' > s/run";
    for (setting, program) in some(
        1,
        4,
        [
            ("export PYTHONPATH=$PWD/lib", "s/a.py"),
            ("export PYTHONPATH=$PWD/lib", "'python3 s/a.py'"),
            ("export PYTHONPATH=lib", "s/a.py"),
            ("export PYTHONPATH=$PWD/lib", "'python3 -m s.a'"),
            (
                "export PYTHONPATH=$PWD/lib",
                "\"python3 -c 'import near; print(near.W)'\"",
            ),
            (
                "export PYTHONPATH=.; echo 'from lib.far import W' > near.py",
                "s/a.py",
            ),
            (script, "s"),
            (
                &format!("{script}; (echo '#!/bin/sh'; cat s/run) > s/go"),
                "s/go",
            ),
            ("mv s/a.py lib; ln -s ../lib/a.py s/a.py", "s/a.py"),
            (venv, "s/a.py"),
        ],
    ) {
        let prepare = format!("rm -rf s; {write}; {setting}");
        check(
            &prepare,
            ("lib/far.py", PYTHON_MODULE),
            "python3 -B s/a.py",
            program,
        );
    }
}

const JAVA_MODULE: &str = "public class Far { public static String w() { return \"WORD\"; } }";

#[test]
fn java_classes_are_found_beside_it_in_packages_and_on_the_class_path() {
    if !has(&["javac", "java", "jar"]) {
        return;
    }
    let main =
        "public class A { public static void main(String[] a) { System.out.println(Far.w()); } }";
    let jar = "javac -d made lib/Far.java; jar cf lib.jar -C made .; export CLASSPATH=$PWD/lib.jar";
    for (setting, start, module, package) in some(
        1,
        3,
        [
            ("true", "", "s/Far.java", ""),
            ("true", "import lib.*;", "lib/Far.java", "package lib;"),
            (jar, "", "lib/Far.java", ""),
        ],
    ) {
        let prepare = format!("mkdir -p s; {setting}; echo '{start} {main}' > s/A.java");
        let in_shell = "javac -cp s:.:$CLASSPATH -d out s/A.java && java -cp out:$CLASSPATH A";
        check(
            &prepare,
            (module, &format!("{package} {JAVA_MODULE}")),
            in_shell,
            "s/A.java",
        );
    }
}

#[test]
fn another_java_solution_nearby_changes_nothing() {
    if !has(&["javac", "java"]) {
        return;
    }
    let source = r#"import java.util.*;
        class Dsu { public static void main(String[] a) { System.out.println("self test"); } }
        class Main { public static void main(String[] a) { System.out.println(new Stack<String>().push("ok")); } }"#;
    let trial = Trial::with("a.java", source);
    trial
        .desk
        .write("Stack.java", "public class Stack {}")
        .write("Dsu.java", "broken");
    trial.judge("a.java").is("AC");
}

#[test]
fn go_finds_the_packages_of_its_module() {
    if has(&["go"]) {
        let prepare = r#"mkdir -p s; echo 'module my' > go.mod
            echo 'package main; import ("fmt"; "my/lib"); func main() { fmt.Println(lib.W) }' > s/a.go"#;
        let module = ("lib/w.go", "package lib\nconst W = \"WORD\"");
        check(prepare, module, "go run s/a.go", "s/a.go");
    }
}

#[test]
fn node_finds_its_packages_and_its_kind_of_module() {
    if !has(&["node"]) {
        return;
    }
    let (common, modern) = ("module.exports = 'WORD'", "export default 'WORD'");
    for (source, module) in [
        (
            "console.log(require('far'))",
            ("node_modules/far/index.js", common),
        ),
        (
            "console.log(require(require('path').join(__dirname, '..', 'far')))",
            ("far.js", common),
        ),
        (
            "import w from '../far.js'; console.log(w)",
            ("far.js", modern),
        ),
    ] {
        let kind = if module.1 == modern {
            "module"
        } else {
            "commonjs"
        };
        let prepare = format!(
            "mkdir -p s; echo \"{source}\" > s/a.js; echo '{{\"type\": \"{kind}\"}}' > package.json"
        );
        check(&prepare, module, "node s/a.js", "s/a.js");
    }
}

#[test]
fn an_included_file_that_is_not_code_is_explained() {
    let trial = Trial::with("table.txt", "\"ok\"");
    trial.desk.c("a.c", "puts(\n#include \"table.txt\"\n);");
    trial.judge("a.c").is("CE").says("table.txt exists");
}
