//! A soak test: many mixed runs on every core, checking each verdict, and that the harness gains
//! no memory, descriptors, processes or scratch files.
//!
//! `cargo run --release -p hackwood-checker --example soak -- [RUNS]`; it needs `gcc` and `python3`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hackwood_checker::{
    BuildOptions, ByteSize, Limits, Machine, Program, Run, Runner, Source, Start, Verdict,
};

/// Does what the first letter of its input says, and then prints the number after it.
const NATIVE: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
char *volatile memory;
int main() {
    char action; int number;
    alarm(60);
    if (scanf("%c %d", &action, &number) != 2 || !access("litter", F_OK)) return 9;
    switch (action) {
    case 'e': return 3;
    case 's': *memory = 1; break;
    case 'f': mkdir("litter", 0700); fclose(fopen("litter/file", "w")); break;
    case 'l': fprintf(stderr, "%50000s", ""); break;
    case 'o': printf("%5000s", ""); break;
    case 'c': if (!fork()) pause(); break;
    case 'm': memset(memory = malloc(40 << 20), 1, 40 << 20); break;
    case 't': for (;;) {}
    case 'w': pause();
    }
    printf("%d", number);
}"#;
const PYTHON: &str = "action, number = input().split()\nassert action != 'e'\nprint(end=number)";

/// An action, its share of 2,000 runs, and its verdict. Upper case is for the Python program.
const MIX: [(char, u32, Verdict); 12] = [
    ('a', 1500, Verdict::Accepted),
    ('A', 100, Verdict::Accepted),
    ('f', 100, Verdict::Accepted),
    ('l', 50, Verdict::Accepted),
    ('c', 20, Verdict::Accepted),
    ('e', 80, Verdict::RuntimeError),
    ('E', 10, Verdict::RuntimeError),
    ('s', 80, Verdict::RuntimeError),
    ('o', 53, Verdict::OutputLimit),
    ('m', 5, Verdict::MemoryLimit),
    ('t', 1, Verdict::TimeLimit),
    ('w', 1, Verdict::TimeLimit),
];
const LIMITS: Limits = Limits {
    time: Duration::from_millis(200),
    memory: ByteSize::mib(32),
    output: ByteSize(4096),
};
const ROUNDS: u32 = 10;

struct Programs {
    native: Program,
    python: Program,
}

/// Makes run number `index`, and returns its verdict if that is the right one.
fn check(runner: &mut Runner, programs: &Programs, index: u32) -> Result<Verdict, String> {
    // A multiplier coprime to the total visits every slot, in a scattered order.
    let mut slot = (index % 2000) * 777 % 2000;
    let is_chosen =
        |entry: &&(char, u32, Verdict)| slot.checked_sub(entry.1).map(|rest| slot = rest).is_none();
    let &(action, _, expected) = MIX
        .iter()
        .find(is_chosen)
        .ok_or("the shares do not add up")?;
    let program = if action.is_uppercase() {
        &programs.python
    } else {
        &programs.native
    };
    let fresh = action.is_lowercase() && index.is_multiple_of(3);
    let input = format!("{} {index}\n", action.to_ascii_lowercase());
    let start = if fresh { Start::Fresh } else { Start::Forked };
    let run = Run {
        stdin: input.as_bytes(),
        limits: LIMITS,
        start,
        ..Run::default()
    };
    let execution = runner
        .run(program, &run)
        .map_err(|error| error.to_string())?;
    let verdict = match execution.failure(&LIMITS) {
        Some((verdict, _)) => verdict,
        None if execution.stdout == index.to_string().as_bytes() => Verdict::Accepted,
        None => Verdict::WrongAnswer,
    };
    if verdict == expected && execution.forked != fresh {
        Ok(verdict)
    } else {
        Err(format!(
            "run {index} ({action}) should be {expected}: {execution:?}"
        ))
    }
}

/// What this process holds.
#[derive(Debug)]
struct Holdings {
    memory_kib: u64,
    descriptors: usize,
    processes: usize,
    scratch_files: usize,
}

fn holdings(desk: &Path) -> Result<Holdings, Box<dyn Error>> {
    let status = fs::read_to_string("/proc/self/status")?;
    let resident = status
        .lines()
        .find_map(|line| line.strip_prefix("RssAnon:"))
        .ok_or("no RssAnon")?;
    // Launchers work in the desk and all else below it, so this finds orphans too.
    let is_ours = |process: &fs::DirEntry| {
        let is_numbered = process.file_name().to_string_lossy().parse::<u32>().is_ok();
        is_numbered
            && process
                .path()
                .join("cwd")
                .read_link()
                .is_ok_and(|cwd| cwd.starts_with(desk))
    };
    Ok(Holdings {
        memory_kib: resident.trim_end_matches("kB").trim().parse()?,
        descriptors: fs::read_dir("/proc/self/fd")?.count(),
        processes: fs::read_dir("/proc")?.flatten().filter(is_ours).count(),
        scratch_files: walkdir::WalkDir::new(desk.join("scratch"))
            .into_iter()
            .count(),
    })
}

fn soak(desk: &Path, runs: u32) -> Result<(), Box<dyn Error>> {
    let machine = Machine::at(&desk.join("cache"), &desk.join("config.toml"), true)?;
    let build = |name: &str, text: &str| -> Result<Program, Box<dyn Error>> {
        fs::write(name, text)?;
        Ok(machine.build(&Source::parse(name)?, &BuildOptions::default())?)
    };
    let programs = &Programs {
        native: build("a.c", NATIVE)?,
        python: build("a.py", PYTHON)?,
    };
    let jobs = thread::available_parallelism()?.get();
    let mut runners = (0..jobs)
        .map(|_| machine.runner())
        .collect::<Result<Vec<_>, _>>()?;
    let (started, mut tally, mut first) = (Instant::now(), BTreeMap::new(), None);
    for round in 0..ROUNDS {
        let indices = &(runs / ROUNDS * round..runs / ROUNDS * (round + 1));
        let verdicts = thread::scope(|scope| {
            let work = |(job, runner)| {
                let own = indices.clone().skip(job).step_by(jobs);
                scope.spawn(move || {
                    let runner: &mut Runner = runner;
                    let verdicts = own
                        .map(|index| check(runner, programs, index))
                        .collect::<Result<Vec<_>, _>>()?;
                    // A limit ends a server, so all three are brought back before the count.
                    for (program, start) in [
                        (&programs.native, Start::Fresh),
                        (&programs.native, Start::Forked),
                        (&programs.python, Start::Forked),
                    ] {
                        let run = Run {
                            limits: LIMITS,
                            start,
                            ..Run::default()
                        };
                        runner
                            .run(program, &run)
                            .map_err(|error| error.to_string())?;
                    }
                    Ok(verdicts)
                })
            };
            let workers: Vec<_> = runners.iter_mut().enumerate().map(work).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().expect("no worker panics"))
                .collect::<Result<Vec<_>, String>>()
        })?;
        for verdict in verdicts.into_iter().flatten() {
            *tally.entry(verdict.to_string()).or_insert(0) += 1;
        }
        let now = holdings(desk)?;
        println!(
            "{:>7} runs, {:>5.1} s: {now:?}",
            indices.end,
            started.elapsed().as_secs_f64()
        );
        let counts = |held: &Holdings| (held.descriptors, held.processes, held.scratch_files);
        let &mut (first_counts, first_memory) = first.get_or_insert((counts(&now), now.memory_kib));
        if counts(&now) != first_counts || now.memory_kib > first_memory + 1024 {
            return Err("the harness has grown since the first round".into());
        }
    }
    drop(runners);
    let last = holdings(desk)?;
    if (last.processes, last.scratch_files) != (1, 1) {
        return Err(format!("something is left: {last:?}").into());
    }
    println!("{jobs} jobs, every verdict right: {tally:?}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    hackwood_checker::serve_if_launcher();
    let runs = env::args().nth(1).unwrap_or("100000".into());
    if env::var_os("SOAK_ON_DESK").is_some() {
        return soak(&env::current_dir()?, runs.parse()?);
    }
    // Started again in a folder of its own, so that it can count what it alone leaves there.
    let desk = tempfile::tempdir()?;
    fs::create_dir(desk.path().join("scratch"))?;
    let mut again = std::process::Command::new(env::current_exe()?);
    again
        .arg(runs)
        .current_dir(desk.path())
        .env("SOAK_ON_DESK", "1")
        .env("TMPDIR", desk.path().join("scratch"));
    if again.status()?.success() {
        Ok(())
    } else {
        Err("the soak failed".into())
    }
}
