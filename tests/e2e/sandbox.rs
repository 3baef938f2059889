//! What a program cannot do in the sandbox, as root and as an ordinary user. Every target is the
//! test's own, and every attempt is shown to succeed without the sandbox.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::desk::{HACKWOOD, Ran, has, skip};
use crate::trial::Trial;

const NOBODY: u32 = 65534;

/// Whether this kernel enforces everything. If not, the test says so and passes.
fn is_enforced() -> bool {
    let report = Trial::new().desk.run("doctor --isolation --json").json();
    let enforced = report["isolation"]
        .as_array()
        .unwrap()
        .iter()
        .all(|one| one["enforced"] == true);
    if !enforced {
        skip("a kernel that enforces the whole sandbox");
    }
    enforced
}

/// Reads lines of `ACTION TARGET`, and prints for each whether it worked.
const PROBE: &str = r#"
    char action[99], target[999];
    while (scanf("%s %s", action, target) == 2) {
        struct sockaddr_in inet = { AF_INET, htons(atoi(target)), { htonl(INADDR_LOOPBACK) } };
        struct sockaddr_un local = { AF_UNIX };
        strncpy(local.sun_path, target, 100);
        int result = -1;
        #define ON(name, call) if (!strcmp(action, name)) result = call;
        ON("read", open(target, O_RDONLY))
        ON("write", open(target, O_WRONLY | O_CREAT, 0600))
        ON("link", link(target, "linked"))
        ON("truncate", truncate(target, 0))
        ON("chmod", chmod(target, 0600))
        ON("remove", unlink(target))
        ON("tcp", connect(socket(AF_INET, SOCK_STREAM, 0), (void *) &inet, sizeof inet))
        ON("udp", connect(socket(AF_INET, SOCK_DGRAM, 0), (void *) &inet, sizeof inet))
        ON("unix", connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *) &local, sizeof local))
        ON("signal", kill(atoi(target) ?: getppid(), SIGCONT))
        ON("variable", getenv(target) ? 0 : -1)
        printf("%s %s\n", action, result < 0 ? "refused" : "worked");
    }
    return 0;"#;

fn probe(user: Option<u32>) {
    let trial = Trial::c(
        "#include <netinet/in.h>\n#include <sys/socket.h>\n#include <sys/un.h>",
        PROBE,
    );
    let desk = &trial.desk;
    desk.write("private.txt", "mine");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(desk.path("socket")).unwrap();
    let as_user = |mut command: Command| {
        if let Some(user) = user {
            command.uid(user).gid(user);
        }
        command
    };
    let mut bystander = as_user(Command::new("sleep")).arg("100").spawn().unwrap();
    let (port, here) = (listener.local_addr().unwrap().port(), desk.path(""));
    let here = here.display();
    let attempts = format!(
        "read {here}t/1.ans\nread {here}t\nread {here}private.txt\nread /proc/{0}/environ\n\
         write {here}new.txt\nwrite {here}private.txt\nlink {here}private.txt\n\
         truncate {here}private.txt\nchmod {here}private.txt\nremove {here}private.txt\n\
         tcp {port}\nudp {port}\nunix {here}socket\nsignal {0}\nsignal 0\n",
        bystander.id()
    );
    // The build folder may be closed to another user, so that user gets a copy.
    desk.shell(&format!("cp '{HACKWOOD}' hackwood")).exits(0);
    for (outcome, flags) in [("refused", ""), ("worked", "--no-sandbox")] {
        let answers = attempts
            .lines()
            .map(|line| format!("{} {outcome}\n", line.split(' ').next().unwrap()));
        desk.write(
            "t/1.in",
            format!("{attempts}write own.txt\nread /dev/stdin\nvariable PRIVATE\n"),
        );
        desk.write(
            "t/1.ans",
            answers.collect::<String>() + "write worked\nread worked\nvariable refused\n",
        );
        let mut command = as_user(desk.command(desk.path("hackwood").to_str().unwrap()));
        if let Some(user) = user {
            desk.shell(&format!("chown -R {user}:{user} .")).exits(0);
            command
                .env("HACKWOOD_CACHE", desk.path("cache"))
                .env("HOME", desk.path(""));
        }
        command
            .env("TMPDIR", desk.path("scratch"))
            .env("PRIVATE", "mine");
        command.args(format!("test a.c t --json {flags}").split_whitespace());
        trial.judge_with(&mut command).is("AC");
        assert_eq!(desk.path("private.txt").exists(), outcome == "refused");
    }
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn a_program_cannot_reach_files_sockets_or_processes_outside() {
    if is_enforced() {
        probe(None);
    }
}

#[test]
fn the_sandbox_needs_no_privilege() {
    // For anyone but root, the test above has shown it.
    if fs::metadata("/proc/self").unwrap().uid() == 0 && is_enforced() {
        probe(Some(NOBODY));
    }
}

#[test]
#[ignore = "slow"]
fn the_scratch_folder_starts_empty_whatever_the_last_run_left() {
    let body = r#"if (!access("d", F_OK) || !access("f", F_OK)) return 1;
        creat("f", 0); symlink("/", "l"); mkdir("shut", 0);
        for (int i = 0; i < 3000; i++) if (mkdir("d", 0300) || chdir("d")) return 2;"#;
    let trial = Trial::c("", body);
    trial.desk.write("t/2.in", "").write("t/2.ans", "ok\n");
    trial.judge("a.c --jobs 1 --time-limit 20s").is("AC");
}

#[test]
fn an_output_file_that_links_to_the_answer_is_no_output() {
    let trial = Trial::c(
        "char path[999];",
        r#"scanf("%s", path); symlink(path, "a.out"); return 0;"#,
    );
    trial
        .desk
        .write("t/1.in", trial.desk.path("t/1.ans").to_str().unwrap());
    trial.judge("a.c --output-file a.out").is("WA");
}

#[test]
fn a_compiler_cannot_read_the_answers() {
    if !is_enforced() {
        return;
    }
    let trial = Trial::new();
    trial
        .desk
        .write("t/1.ans", "42\n")
        .write("answer.h", "42\n");
    symlink("t/1.ans", trial.desk.path("disguised.h")).unwrap();
    let full = trial.desk.path("t/1.ans");
    for (name, verdict) in [
        ("answer.h", "AC"),
        ("t/1.ans", "CE"),
        (full.to_str().unwrap(), "CE"),
        ("disguised.h", "CE"),
    ] {
        trial
            .desk
            .c("a.c", &format!("printf(\"%d\",\n#include \"{name}\"\n);"));
        trial.judge("a.c").is(verdict);
    }
}

#[test]
fn a_command_reads_its_modules_but_not_the_answers_beside_it() {
    if !has(&["python3"]) || !is_enforced() {
        return;
    }
    let script = "import helper, os\ntry: open(os.path.dirname(__file__) + '/t/1.ans')\nexcept OSError: print(helper.WORD)\n";
    let trial = Trial::with("a.py", script);
    trial.desk.write("helper.py", "WORD = 'ok'\n");
    trial.judge("a.py").is("AC");
    trial.judge("'python3 a.py'").is("AC");
    trial.judge("'python3 a.py' --no-sandbox").is("WA");
}

#[test]
fn a_virtual_environment_and_its_packages_work() {
    if !has(&["python3"]) {
        return;
    }
    let trial = Trial::with("a.py", "import installed\n");
    let install = r#"python3 -m venv --without-pip env && echo 'print("ok")' > "$(echo env/lib/*/site-packages)/installed.py""#;
    trial.desk.shell(install).exits(0);
    trial
        .desk
        .shell(". env/bin/activate && hackwood test a.py t")
        .exits(0);
    Ran::of(&mut trial.command("test 'env/bin/python a.py' t")).exits(0);
}

#[test]
fn a_refusal_that_a_runtime_reports_names_the_sandbox_and_keeps_the_verdict() {
    if !has(&["python3"]) || !is_enforced() {
        return;
    }
    let trial = Trial::with(
        "a.py",
        "import multiprocessing\nmultiprocessing.Lock()\nprint('ok')",
    );
    let judged = trial.judge("a.py");
    judged.is("RE").says("/dev/shm").says("--no-sandbox");
    trial.judge("a.py --no-sandbox").is("AC");
}

#[test]
fn a_refusal_is_named_even_if_the_program_says_nothing() {
    if !is_enforced() {
        return;
    }
    for (call, refused) in [
        ("open(path, O_RDONLY)", "read "),
        ("open(path, O_WRONLY)", "write "),
        ("socket(AF_UNIX, SOCK_STREAM, 0)", "open a socket"),
        (r#"memfd_create("m", 0)"#, "make a file in memory"),
        (r#"fchmod(creat("f", 0600), 0644)"#, "change the mode"),
    ] {
        for (code, verdict) in [(0, "WA"), (1, "RE")] {
            let body =
                format!(r#"char path[999]; scanf("%s", path); if ({call} < 0) return {code};"#);
            let trial = Trial::c("#include <sys/socket.h>", &body);
            let table = trial.desk.write("table.txt", "").path("table.txt");
            trial.desk.write("t/1.in", table.to_str().unwrap());
            let said = format!("the sandbox did not let it {refused}");
            trial.judge("a.c").is(verdict).says(&said);
            trial.judge("a.c --no-sandbox").is("AC");
        }
    }
}

#[test]
fn what_a_runtime_tries_on_its_own_is_not_blamed_on_the_sandbox() {
    let java = "class A { public static void main(String[] a) { new java.util.Scanner(System.in).next(); } }";
    for (tool, name, source) in [
        ("gcc", "a.c", "int main() {}"),
        ("python3", "a.py", "import random, decimal"),
        ("javac", "a.java", java),
        ("go", "a.go", "package main\nfunc main() {}"),
        ("node", "a.js", "require('fs').readFileSync(0)"),
    ] {
        if has(&[tool]) {
            let judged = Trial::with(name, source).judge(name);
            let detail = judged.is("WA").0["tests"][0]["detail"].to_string();
            assert!(!detail.contains("sandbox"), "{name}: {detail}");
        }
    }
}
