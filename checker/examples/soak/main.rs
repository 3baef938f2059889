//! A soak test: many mixed runs on every core, checking each against a fresh process, and that the harness gains
//! no memory, descriptors, processes or scratch files.
//!
//! `cargo run --release -p hackwood-checker --example soak -- [RUNS]`; it needs g++, Python and Java.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hackwood_checker::{
    BuildOptions, ByteSize, Execution, Limits, Machine, Program, Run, Runner, Source, Start,
    Verdict,
};

/// Each program, and the letters that it knows. A reset can undo the first group. The second is
/// repeated in another way, and the third passes a limit.
const PROGRAMS: [(&str, &str, [&str; 3]); 3] = [
    (
        "stateful.cpp",
        include_str!("programs/stateful.cpp"),
        ["abcdefghijklmnopq", "ACDFLPSH", "MTW"],
    ),
    (
        "stateful.py",
        include_str!("programs/stateful.py"),
        ["abcdef", "AEFH", "A"],
    ),
    (
        "Stateful.java",
        include_str!("programs/Stateful.java"),
        ["abcdefgh", "AP", "A"],
    ),
];
const LIMITS: Limits = Limits {
    time: Duration::from_millis(500),
    memory: ByteSize::mib(64),
    output: ByteSize(4096),
};
const ROUNDS: u32 = 10;
/// The number in the runs that show what is right.
const MODEL: u32 = 123_456_789;

/// A verdict, and the output of an accepted run.
type Outcome = (Verdict, String);

struct Subject {
    program: Program,
    /// Another build, whose resets end because its runs are so often abandoned.
    troubled: Program,
    letters: [&'static str; 3],
    /// What a fresh process does for each letter.
    right: BTreeMap<char, Outcome>,
}

fn run(
    runner: &mut Runner,
    program: &Program,
    input: String,
    start: Start,
) -> Result<(Outcome, Execution), String> {
    let run = Run {
        stdin: input.as_bytes(),
        limits: LIMITS,
        start,
        ..Run::default()
    };
    let execution = runner
        .run(program, &run)
        .map_err(|error| error.to_string())?;
    let outcome = match execution.failure(&LIMITS) {
        Some((verdict, _)) => (verdict, String::new()),
        None => (
            Verdict::Accepted,
            String::from_utf8_lossy(&execution.stdout).into(),
        ),
    };
    Ok((outcome, execution))
}

/// Makes run number `index`. If it does what a fresh process does, returns how it went.
fn check(
    runner: &mut Runner,
    subjects: &[Subject],
    index: u32,
) -> Result<(usize, &'static str), String> {
    let bits = u64::from(index).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24;
    // Python and Java are slow, above all in a fresh process.
    let (kind, rarity) = match bits % 100 {
        0 => (2, 10),
        1..4 => (1, 2),
        _ => (0, 1),
    };
    let (subject, chance) = (&subjects[kind], bits / 100 % (20_000 * rarity));
    let (program, group, start) = match chance {
        0 => (&subject.program, 2, Start::Forked),
        1..40 => (&subject.program, 1, Start::Forked),
        40..250 => (&subject.program, 0, Start::Fresh),
        250..450 if kind < 2 => (&subject.troubled, 1, Start::Forked),
        450..700 if kind < 2 => (&subject.troubled, 0, Start::Forked),
        _ => (&subject.program, 0, Start::Forked),
    };
    let letters = subject.letters[group].as_bytes();
    let letter = char::from(letters[(bits >> 28) as usize % letters.len()]);
    let (outcome, execution) = run(runner, program, format!("{letter} {index}\n"), start)?;
    let (verdict, output) = &subject.right[&letter];
    if outcome
        != (
            *verdict,
            output.replace(&MODEL.to_string(), &index.to_string()),
        )
    {
        return Err(format!(
            "run {index} ({letter}) should give {verdict} and {output:?}, and gave {outcome:?}"
        ));
    }
    let way = match (execution.reset, execution.forked) {
        (true, _) => "reset",
        (_, true) => "fork",
        _ => "fresh",
    };
    Ok((kind, way))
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
    let jobs = thread::available_parallelism()?.get();
    let mut runners = (0..jobs)
        .map(|_| machine.runner())
        .collect::<Result<Vec<_>, _>>()?;
    let mut subjects = Vec::new();
    for (name, source, letters) in PROGRAMS {
        let (program, troubled) = (build(name, source)?, build(name, source)?);
        let mut right = BTreeMap::new();
        for letter in letters.concat().chars() {
            let input = format!("{letter} {MODEL}\n");
            right.insert(
                letter,
                run(&mut runners[0], &program, input, Start::Fresh)?.0,
            );
        }
        subjects.push(Subject {
            program,
            troubled,
            letters,
            right,
        });
    }
    let subjects = &subjects;
    let (started, mut tally, mut first) = (Instant::now(), BTreeMap::new(), None);
    for round in 0..ROUNDS {
        let indices = &(runs / ROUNDS * round..runs / ROUNDS * (round + 1));
        let verdicts = thread::scope(|scope| {
            let work = |(job, runner)| {
                let own = indices.clone().skip(job).step_by(jobs);
                scope.spawn(move || {
                    let runner: &mut Runner = runner;
                    own.map(|index| check(runner, subjects, index))
                        .collect::<Result<Vec<_>, _>>()
                })
            };
            let workers: Vec<_> = runners.iter_mut().enumerate().map(work).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().expect("no worker panics"))
                .collect::<Result<Vec<_>, String>>()
        })?;
        for (kind, way) in verdicts.into_iter().flatten() {
            *tally
                .entry(format!("{} {way}", PROGRAMS[kind].0))
                .or_insert(0) += 1;
        }
        let now = holdings(desk)?;
        println!(
            "{:>7} runs, {:>5.1} s: {now:?}",
            indices.end,
            started.elapsed().as_secs_f64()
        );
        // A limit ends a server, so the counts vary a little. A leak grows far past them.
        let counts = [now.descriptors, now.processes, now.scratch_files];
        let &mut (first_counts, first_memory) = first.get_or_insert((counts, now.memory_kib));
        let has_grown = counts
            .iter()
            .zip(first_counts)
            .any(|(&count, first)| count > first * 3 / 2);
        if has_grown || now.memory_kib > first_memory + 8 * 1024 {
            return Err("the harness has grown since the first round".into());
        }
    }
    drop(runners);
    let last = holdings(desk)?;
    if (last.processes, last.scratch_files) != (1, 1) {
        return Err(format!("something is left: {last:?}").into());
    }
    println!("{jobs} jobs, and every run did what a fresh one does: {tally:#?}");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    hackwood_checker::serve_if_launcher();
    let runs = env::args().nth(1).unwrap_or("1000000".into());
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
