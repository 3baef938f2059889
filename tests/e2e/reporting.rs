//! `--html` as a real browser shows it, and `--junit` as an XML parser reads it.

use std::os::unix::fs::MetadataExt;

use serde_json::{Value, json};

use crate::desk::{Desk, Ran, has};

/// What the wrong solution prints, and a part of its name and of a test's.
const MARKUP: &str = "<script>alert(1)<!--]]>&amp;";
const SPEC: &str = "n: 1..9; tree(n)";
const COMMANDS: [&str; 4] = ["test", "stress", "hack", "verify"];

/// Loads each page in a frame, and writes down what the browser made of it.
const PROBE: &str = r#"<body><pre id="seen"></pre><script>
const frames = PAGES.map(src => document.body.appendChild(Object.assign(document.createElement("iframe"), { src, width: 420 })));
onload = () => seen.textContent = encodeURIComponent(JSON.stringify(frames.map(({ contentDocument: page, contentWindow: view }) => ({
  active: page.querySelectorAll("script, img, iframe, [src], a:not([href^='#'])").length,
  requests: view.performance.getEntriesByType("resource").length,
  outputs: [...page.querySelectorAll("samp")].map(samp => samp.innerText),
  text: page.body.innerText,
  vertices: [...page.querySelectorAll("svg .vertex")].filter(shape => shape.getBoundingClientRect().width > 15).length,
  deadLinks: [...page.links].filter(link => !page.querySelector(link.hash)).length,
  overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  red: Number(view.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0]),
}))));
</script>"#;

/// Runs the four commands on a solution that is wrong from three vertices on. Each leaves
/// `COMMAND.html` and `COMMAND.xml`.
fn reports() -> Desk {
    let desk = Desk::new();
    let wrong = format!("p/submissions/accepted/{MARKUP}.c");
    let right = "p/submissions/accepted/right.c";
    let read = r#"int n; scanf("%d", &n);"#;
    desk.c(right, &format!(r#"{read} puts("ok");"#));
    desk.c(
        &wrong,
        &format!(r#"{read} puts(n < 3 ? "ok" : "{MARKUP}\033\377");"#),
    );
    desk.c("p/submissions/wrong_answer/silent.c", "");
    desk.write("p/problem.yaml", "name: P\n")
        .write("p/generators/input.spec", SPEC);
    for (name, input) in [("1", "1\n"), (MARKUP, "3\n1 2\n1 3\n")] {
        desk.write(&format!("p/data/secret/{name}.in"), input);
        desk.write(&format!("p/data/secret/{name}.ans"), "ok\n");
    }
    let search = format!("--ref {right} --spec '{SPEC}' --runs 60");
    for (command, arguments, code) in [
        ("test", format!("'{wrong}' -p p"), 1),
        ("stress", format!("'{wrong}' {search}"), 1),
        ("hack", format!("'{wrong}' {right} {search}"), 0),
        ("verify", "p".to_owned(), 1),
    ] {
        let line = format!("{command} {arguments} --html {command}.html --junit {command}.xml");
        desk.run(&line).exits(code);
    }
    desk
}

fn browse(desk: &Desk, dark: bool) -> Vec<Value> {
    let pages = json!(COMMANDS.map(|command| format!("{command}.html")));
    desk.write("probe.html", PROBE.replace("PAGES", &pages.to_string()));
    let is_root = desk.path("probe.html").metadata().unwrap().uid() == 0;
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update \
        --allow-file-access-from-files --dump-dom";
    let ran = Ran::of(
        (desk.command("chromium").args(flags.split(' ')))
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!(
                "--blink-settings=preferredColorScheme={}",
                u8::from(!dark)
            ))
            .arg(format!(
                "--user-data-dir={}",
                desk.path(&format!("profile-{dark}")).display()
            ))
            .arg(desk.path("probe.html")),
    );
    let seen = ran
        .exits(0)
        .stdout
        .split(r#"<pre id="seen">"#)
        .nth(1)
        .unwrap();
    let seen = percent_encoding::percent_decode_str(seen.split('<').next().unwrap());
    serde_json::from_slice(&seen.collect::<Vec<u8>>()).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_browser_shows_outputs_and_names_as_text_with_the_tree_in_light_and_dark() {
    if !has(&["chromium"]) {
        return;
    }
    let desk = reports();
    for dark in [false, true] {
        let pages = browse(&desk, dark);
        assert_eq!(pages.len(), COMMANDS.len());
        for (command, page) in COMMANDS.iter().zip(pages) {
            let counts = ["active", "requests", "deadLinks", "vertices"].map(|key| &page[key]);
            assert_eq!(counts, [0, 0, 0, 3], "{command}: {page:#}");
            assert_eq!(
                page["outputs"][2],
                format!("{MARKUP}\\x1b\\xff\n"),
                "{command}"
            );
            assert!(
                page["text"]
                    .as_str()
                    .unwrap()
                    .contains(&format!("{MARKUP}.c")),
                "{command}"
            );
            assert_eq!(page["overflows"], false, "{command} is wider than a phone");
            assert_eq!(page["red"].as_u64().unwrap() < 128, dark, "{command}");
        }
    }
}

/// Each case's name, and the message and text of its failure.
fn cases(xml: &str) -> Vec<(String, Option<String>)> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let case = |case: roxmltree::Node| {
        let failure = case
            .children()
            .find(|node| node.has_tag_name("failure"))
            .map(|failure| {
                let message = failure.attribute("message").unwrap();
                format!("{message}\n{}", failure.text().unwrap_or_default())
            });
        (case.attribute("name").unwrap().to_owned(), failure)
    };
    cases.map(case).collect()
}

#[test]
fn junit_fails_exactly_the_wrong_case_and_keeps_its_output_as_text() {
    let desk = reports();
    // For `verify`, the solution that is wrong as expected passes.
    for (command, count) in COMMANDS.into_iter().zip([2, 1, 2, 4]) {
        let cases = cases(&desk.read(&format!("{command}.xml")));
        assert_eq!(cases.len(), count, "{command}: {cases:?}");
        for (name, failure) in cases {
            assert_eq!(
                name.contains(MARKUP),
                failure.is_some(),
                "{command}: {name}"
            );
            let output = format!("expected:\nok\noutput:\n{MARKUP}\\x1b\\xff\n");
            let is_told = |text: String| text.contains("WA") && text.contains(&output);
            assert!(
                failure.clone().is_none_or(is_told),
                "{command}: {failure:?}"
            );
        }
    }
}

#[test]
fn a_compile_error_or_a_mistake_in_the_set_up_is_no_pass_in_either_report() {
    let desk = Desk::new();
    desk.c("a.c", "1 < ;").write("1.in", "").write("1.ans", "");
    desk.run("test a.c --html out/a.html --junit out/a.xml")
        .exits(1);
    let [(name, Some(failure))] = &cases(&desk.read("out/a.xml"))[..] else {
        panic!("not one failed case");
    };
    assert!(name == "compile" && failure.contains("1 < ;"), "{failure}");
    assert!(desk.read("out/a.html").contains("1 &lt; ;"));

    desk.c("a.c", "")
        .run("test a.c --html out/a.html --junit out/a.xml")
        .exits(0);
    desk.run("test a.c missing/ --html out/a.html --junit out/a.xml")
        .exits(2);
    let xml = desk.read("out/a.xml");
    assert!(
        xml.contains("<error") && xml.contains("did not finish"),
        "{xml}"
    );
    assert!(desk.read("out/a.html").contains("did not finish"));
}

#[test]
fn a_forgotten_report_name_does_not_cost_a_source_file() {
    let desk = Desk::new();
    desk.write("a.c", "mine")
        .run("hack -p moon --html a.c b.c")
        .exits(2)
        .says("not replaced");
    assert_eq!(desk.read("a.c"), "mine");
}
