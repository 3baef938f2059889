//! The build cache: shared, bounded, cleared, and whole after a kill; and the precompiled header.

use std::process::{Child, Command, Stdio};

use crate::desk::{Ran, has};
use crate::running::send;
use crate::trial::{Trial, wait_until};

/// With a cache on the desk, so that compilers count among its processes.
fn command(trial: &Trial, arguments: &str) -> Command {
    let mut command = trial.command(arguments);
    command.env("HACKWOOD_CACHE", trial.desk.path("cache"));
    command
}

fn start(trial: &Trial, arguments: &str) -> Child {
    command(trial, arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn cache(trial: &Trial, flags: &str) -> serde_json::Value {
    Ran::of(&mut command(trial, &format!("cache --json {flags}")))
        .exits(0)
        .json()
}

fn is_running(trial: &Trial, name: &str) -> bool {
    trial.processes().iter().any(|process| process == name)
}

#[test]
fn processes_that_build_one_source_at_once_share_an_entry_until_it_is_cleared() {
    let trial = Trial::c("", "");
    for mut hackwood in [(); 4].map(|()| start(&trial, "test a.c t")) {
        assert!(hackwood.wait().unwrap().success());
    }
    assert_eq!(cache(&trial, "")["entries"], 1);
    assert_eq!(cache(&trial, "--clear")["entries"], 0);
}

#[test]
fn the_cache_keeps_within_its_bound() {
    let config = "cache_size = '300K'\n[languages.say]\nextensions = ['say']\nrun = 'cat {main}'";
    let trial = Trial::with(".config/hackwood/config.toml", config);
    for size in 100_000..100_005 {
        trial.desk.write("a.say", format!("ok{}", " ".repeat(size)));
        trial
            .judge_with(&mut command(&trial, "test a.say t --json"))
            .is("AC");
    }
    assert_eq!(cache(&trial, "")["entries"], 2);
}

#[test]
fn a_folder_of_the_users_own_is_never_taken_for_the_cache() {
    let trial = Trial::with("cache/results/mine.txt", "mine");
    Ran::of(&mut command(&trial, "cache --clear"))
        .exits(2)
        .says("`results`");
    assert_eq!(trial.desk.read("cache/results/mine.txt"), "mine");
}

#[test]
fn clearing_spares_a_program_in_use() {
    let trial = Trial::c("", "pause();");
    let mut hackwood = start(&trial, "test a.c t --time-limit 60s");
    wait_until("it ran", || is_running(&trial, "a.out"));
    assert_eq!(cache(&trial, "--clear")["entries"], 1);
    hackwood.kill().unwrap();
    hackwood.wait().unwrap();
}

#[test]
fn a_build_that_is_killed_leaves_no_compiler_and_no_entry() {
    let trial = Trial::with("slow/build", "echo 'echo ok' > run; sleep 100");
    let mut hackwood = start(&trial, "test slow t");
    wait_until("the build began", || is_running(&trial, "sleep"));
    hackwood.kill().unwrap();
    hackwood.wait().unwrap();
    wait_until("all was gone", || trial.leftovers().is_empty());
    assert_eq!(cache(&trial, "")["entries"], 0);
    assert_eq!(trial.desk.path("cache/tmp").read_dir().unwrap().count(), 0);
}

/// A `g++` that sleeps instead of precompiling a header, for as long as the file `hold` exists.
fn with_slow_header() -> Trial {
    let trial = Trial::with("held/hold", "");
    let (compiler, held) = (trial.desk.path("g++"), trial.desk.path("held"));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *c++-header*) for i in $(seq 999); do test -e {}/hold && sleep 0.1; done; true;;\n\
         *) echo 'echo ok' > a.out;; esac\n",
        held.display()
    );
    let config = format!(
        "[languages.cpp]\ncompile = '{} {{sources}}'\nrun = 'sh {{binary}}'",
        compiler.display()
    );
    trial
        .desk
        .write("g++", script)
        .write(".config/hackwood/config.toml", config)
        .shell("chmod +x g++")
        .exits(0);
    trial
}

fn edit(trial: &Trial, version: u32) {
    trial
        .desk
        .write("a.cpp", format!("// {version}\n#include <bits/stdc++.h>\n"));
}

#[test]
fn the_header_builder_outlives_only_a_normal_exit() {
    let trial = with_slow_header();
    let mut orphans = Vec::new();
    for (version, signal) in [(2, "INT"), (3, "KILL")] {
        edit(&trial, version);
        let mut hackwood = start(
            &trial,
            "stress a.cpp --ref 'echo ok' --spec 'ints(9, 1..1e9)' --budget 90s",
        );
        wait_until("the builder ran", || is_running(&trial, "sleep"));
        send(signal, hackwood.id());
        hackwood.wait().unwrap();
        if signal == "KILL" {
            // It may come before a new scratch folder has its launcher, which leaves that folder.
            wait_until("no process was left", || trial.processes().is_empty());
            orphans = trial.leftovers();
        }
        wait_until("the builder was gone", || trial.leftovers() == orphans);
    }
    edit(&trial, 4);
    Ran::of(&mut command(&trial, "test a.cpp t")).exits(0);
    wait_until("the builder carried on", || is_running(&trial, "sleep"));
    let before = cache(&trial, "")["entries"].as_u64().unwrap();
    std::fs::remove_file(trial.desk.path("held/hold")).unwrap();
    wait_until("it finished", || trial.leftovers() == orphans);
    assert_eq!(cache(&trial, "")["entries"], before + 1);
}

#[test]
#[ignore = "slow"]
fn the_precompiled_header_is_used_only_where_it_changes_nothing() {
    if !has(&["g++"]) {
        return;
    }
    // With -H the compiler lists its headers, and marks a precompiled one with `!`.
    let trial = Trial::with(
        ".config/hackwood/config.toml",
        "[languages.cpp]\ncompile = 'g++ -H {sources} -o {binary}'",
    );
    trial.desk.run("cache --warm").exits(0);
    let twice = "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n";
    trial.desk.write(
        "a.cpp",
        format!("{twice}int main() {{ std::cout << \"ok\"; }}"),
    );
    trial.judge("a.cpp").is("AC");
    trial.desk.write("a.cpp", format!("{twice}typo"));
    trial.judge("a.cpp").is("CE").says("stdc++.h.gch");
    trial.desk.write(
        "a.cpp",
        format!("#define NDEBUG\n{twice}int main() {{ assert(0); puts(\"ok\"); }}"),
    );
    trial.judge("a.cpp").is("AC");
}
