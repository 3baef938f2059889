//! `listen`, and the `hackwood.toml` that it leaves for the other commands.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::background::Background;
use crate::desk::Desk;

const EXTENSION: &str =
    "Host: localhost:10045\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json\r\n";
const ADD: &str = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;

struct Listener {
    process: Background,
    address: String,
}

impl Listener {
    fn start(desk: &Desk, flags: &str) -> Listener {
        let process = Background::start(desk, &format!("listen --port 0 {flags}"));
        let line = process.until("listening on 127.0.0.1:");
        let address = line.split([' ', ';']).nth(2).unwrap().to_owned();
        Listener { process, address }
    }

    /// The status of the answer.
    fn send(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut answer).unwrap();
        str::from_utf8(&answer[9..]).unwrap().parse().unwrap()
    }

    fn post_with(&self, headers: &str, body: &str) -> u16 {
        let length = body.len();
        self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }

    fn post(&self, task: &Value) -> u16 {
        self.post_with(EXTENSION, &task.to_string())
    }
}

/// A problem as the extension sends it, with some keys replaced.
fn task(name: &str, changes: Value) -> Value {
    let mut task = json!({
        "name": name, "group": "Round 1", "url": "https://judge.example/1", "interactive": false,
        "memoryLimit": 64, "timeLimit": 1500, "testType": "single",
        "tests": [{ "input": "1 2\n", "output": "3\n" }, { "input": "5 5\n", "output": "10\n" }],
        "input": { "type": "stdin" }, "output": { "type": "stdout" },
        "languages": { "java": { "mainClass": "Main", "taskClass": "Sum" } },
        "batch": { "id": "batch", "size": 1 },
    });
    task.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    task
}

fn files(desk: &Desk) -> Vec<String> {
    let walk = walkdir::WalkDir::new(desk.path("")).sort_by_file_name();
    let files = walk
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            file.path()
                .strip_prefix(desk.path(""))
                .unwrap()
                .display()
                .to_string()
        })
        .collect()
}

#[test]
fn test_finds_the_samples_and_obeys_the_limits_unless_a_flag_differs() {
    let desk = Desk::new();
    let mut listener = Listener::start(&desk, "--once");
    assert_eq!(listener.post(&task("A. Sum", json!({}))), 200);
    assert_eq!(listener.process.code(), Some(0));

    let report = desk.c("a.c", ADD).run("test a.c --json").exits(0).json();
    assert_eq!(report["tests"].as_array().unwrap().len(), 2);
    assert_eq!(
        [&report["time_limit_ms"], &report["memory_limit_kib"]],
        [1500, 64 * 1024]
    );
    assert_eq!(
        desk.run("test a.c --time-limit 3s --json").json()["time_limit_ms"],
        3000
    );
    let stress = "stress a.c --ref a.c --spec 'a: 1..9, b: 1..9' --runs 5 --json";
    assert_eq!(desk.run(stress).exits(0).json()["time_limit_ms"], 1500);
}

#[test]
fn named_input_and_output_files_are_obeyed() {
    let desk = Desk::new();
    let streams = json!({
        "input": { "type": "file", "fileName": "sum.in" },
        "output": { "type": "file", "fileName": "sum.out" },
    });
    assert_eq!(Listener::start(&desk, "").post(&task("Sum", streams)), 200);
    let reopen = r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;
    desk.c("files.c", &format!("{reopen} {ADD}"))
        .run("test files.c")
        .exits(0);
    desk.c("streams.c", ADD).run("test streams.c").exits(1);
}

#[test]
fn a_contest_gets_a_folder_for_each_problem_and_once_waits_for_all() {
    let desk = Desk::new();
    let mut listener = Listener::start(&desk, "--once");
    for (name, limit) in [
        ("A. Sum", 1000),
        ("../../Б: Сумма\u{1b}", 2000),
        ("a sum", 3000),
    ] {
        let changes = json!({ "timeLimit": limit, "batch": { "id": "round", "size": 3 } });
        assert_eq!(listener.post(&task(name, changes)), 200);
    }
    assert!(listener.process.until("б-сумма/").contains("Сумма\\x1b"));
    assert_eq!(listener.process.code(), Some(0));
    assert_eq!(files(&desk).len(), 15);

    desk.c("a.c", ADD).c("б-сумма/b.c", ADD);
    for (arguments, limit) in [
        ("a.c a-sum", 1000),
        ("б-сумма/b.c", 2000),
        ("a.c a-sum-2/test", 3000),
    ] {
        let report = desk
            .run(&format!("test {arguments} --json"))
            .exits(0)
            .json();
        assert_eq!(report["time_limit_ms"], limit, "{arguments}");
    }
}

#[test]
fn files_that_are_there_stay_and_a_repeated_problem_adds_nothing() {
    let desk = Desk::new();
    desk.write("test/sample-1.in", "mine\n");
    let listener = Listener::start(&desk, "");
    for _ in 0..2 {
        assert_eq!(listener.post(&task("Sum", json!({}))), 200);
    }
    let samples = ["1.in", "1.out", "2.in", "2.out"].map(|end| format!("sum/test/sample-{end}"));
    let expected = [
        &["sum/hackwood.toml".into()],
        &samples[..],
        &["test/sample-1.in".into()],
    ];
    assert_eq!(files(&desk), expected.concat());
    assert_eq!(desk.read("test/sample-1.in"), "mine\n");
}

#[test]
fn a_link_to_a_folder_elsewhere_is_not_followed() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    for name in ["test", "sum"] {
        symlink(elsewhere.path(""), desk.path(name)).unwrap();
    }
    assert_eq!(
        Listener::start(&desk, "").post(&task("Sum", json!({}))),
        200
    );
    assert_eq!(desk.read("sum-2/test/sample-1.out"), "3\n");
    assert_eq!(files(&elsewhere), [""; 0]);
}

#[test]
fn web_pages_and_bad_requests_are_refused_and_listening_goes_on() {
    let desk = Desk::new();
    let listener = Listener::start(&desk, "--once");
    let body = task("Sum", json!({})).to_string();
    for (good, bad, status) in [
        ("chrome-extension://abc", "https://judge.example", 403),
        ("chrome-extension://abc", "http://localhost:8000", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost", "localhost.judge.example", 403),
        ("Host", "X-Host", 403),
        ("application/json", "text/plain; application/json", 415),
        ("Content-Type", "Origin", 400),
        ("abc", &"a".repeat(17_000), 431),
    ] {
        assert_eq!(
            listener.post_with(&EXTENSION.replace(good, bad), &body),
            status,
            "{bad}"
        );
    }
    for (request, status) in [
        (format!("OPTIONS / HTTP/1.1\r\n{EXTENSION}\r\n"), 405),
        (format!("POST / HTTP/1.1\r\n{EXTENSION}\r\n"), 411),
        (
            format!("POST / HTTP/1.1\r\n{EXTENSION}Content-Length: 16777217\r\n\r\n"),
            413,
        ),
        (
            format!("POST / HTTP/1.1\r\n{EXTENSION}Content-Length: 9\r\n\r\n{{"),
            408,
        ),
        ("json\n{}".to_owned(), 400),
    ] {
        assert_eq!(listener.send(&request), status, "{request}");
    }
    assert_eq!(
        listener.post_with(EXTENSION, r#"{"name": "no tests"}"#),
        400
    );
    let outside = json!({ "output": { "type": "file", "fileName": "../sum.out" } });
    assert_eq!(listener.post(&task("Sum", outside)), 500);
    listener.process.until("it comes from a web page");
    assert_eq!(files(&desk), [""; 0]);

    assert_eq!(
        listener.post_with(&EXTENSION.replace("chrome", "moz"), &body),
        200
    );
}

#[test]
fn an_interactive_problem_is_not_judged_by_its_transcript() {
    let desk = Desk::new();
    let changes = json!({ "interactive": true, "timeLimit": null });
    assert_eq!(
        Listener::start(&desk, "").post(&task("Guess", changes)),
        200
    );
    assert_eq!(files(&desk), ["hackwood.toml"]);
    desk.c("a.c", ADD)
        .run("test a.c")
        .exits(2)
        .says("--interactor");
}

#[test]
fn a_port_in_use_is_named() {
    let desk = Desk::new();
    let first = Listener::start(&desk, "");
    let port = first.address.rsplit(':').next().unwrap();
    desk.run(&format!("listen --port {port}"))
        .exits(2)
        .says(&format!("port {port} is in use"));
}

#[test]
fn settings_as_notepad_saves_them_work_and_a_mistake_names_the_file() {
    let desk = Desk::new();
    desk.c("a.c", ADD)
        .write("test/1.in", "1 2\n")
        .write("test/1.out", "3\n");
    desk.write(
        "hackwood.toml",
        "\u{feff}time-limit = \"5s\"\r\nmemory-limit = 512\r\n",
    );
    let report = desk.run("test a.c --json").exits(0).json();
    assert_eq!(
        [&report["time_limit_ms"], &report["memory_limit_kib"]],
        [5000, 512 * 1024]
    );
    for (text, cause) in [
        ("time-limit = \"soon\"", "such as 2s"),
        ("timelimit = 1", "time-limit"),
    ] {
        desk.write("hackwood.toml", text)
            .run("test a.c")
            .exits(2)
            .says("hackwood.toml")
            .says(cause);
    }
}
