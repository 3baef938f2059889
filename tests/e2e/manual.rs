//! The manual's examples, run as written.
//!
//! Each page gets a folder with `data/` and `examples/`. In a `console` block, a line after `$ ` is
//! run and the lines below it are its output, where `[..]` is any part of a line and `...` any lines.
//! A `cd` that stands alone holds for the rest of the page.

use std::fs;
use std::path::{Path, PathBuf};

use crate::desk::{Desk, has, repository};

/// Programs that an example may use, and that a machine need not have.
const OPTIONAL: [&str; 9] = [
    "parallel", "java", "javac", "kotlinc", "go", "node", "pypy3", "chromium", "git",
];

fn pages() -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.chain([repository("README.md")])
}

/// False if one of the block's commands starts an optional program that is not installed.
fn can_run(block: &str) -> bool {
    let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
    let programs = commands
        .flat_map(|command| command.split(['|', ';', '&']))
        .filter_map(|part| part.split_whitespace().next());
    has(&Vec::from_iter(
        programs.filter(|name| OPTIONAL.contains(name)),
    ))
}

/// Each command of the page that can run here, with the output shown for it.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let block = block.split("\n```").next().unwrap();
        if !can_run(block) {
            continue;
        }
        for line in block.lines() {
            match (line.strip_prefix("$ "), examples.last_mut()) {
                (Some(command), _) => examples.push((command.into(), String::new())),
                (None, Some((command, _))) if command.ends_with('\\') => {
                    *command += &format!("\n{line}")
                }
                (None, Some((_, output))) => *output += &format!("{line}\n"),
                (None, None) => panic!("output before any command: {line}"),
            }
        }
    }
    examples
}

fn is_guide(page: &Path) -> bool {
    ["contestant.md", "hacker.md", "setter.md"]
        .iter()
        .any(|name| page.ends_with(name))
}

#[test]
fn every_example_prints_what_the_guides_show() {
    run_examples(pages().filter(|page| is_guide(page)));
}

#[test]
fn every_example_prints_what_the_other_pages_show() {
    run_examples(pages().filter(|page| !is_guide(page)));
}

fn run_examples(pages: impl Iterator<Item = PathBuf>) {
    if !has(&["g++", "python3", "bash"]) {
        return;
    }
    let mut count = 0;
    for page in pages {
        let desk = Desk::new();
        desk.copy("data").copy("examples");
        let mut moves = String::new();
        for (command, shown) in examples(&fs::read_to_string(&page).unwrap()) {
            println!("{}: {command}", page.display());
            let ran = desk.shell(&format!(
                "exec 2>&1\n{moves}{}",
                command.replace("cargo run --release --", "hackwood")
            ));
            snapbox::Assert::new()
                .normalize_paths(false)
                .eq(ran.stdout, shown);
            if command.starts_with("cd ") && command.split(' ').count() == 2 {
                moves += &format!("{command}\n");
            }
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let heading = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        heading.replace(
            |letter: char| !letter.is_alphanumeric() && !"-_".contains(letter),
            "",
        )
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_heading = |text: String| {
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == wanted)
            };
            assert!(
                target.exists()
                    && (wanted.is_empty() || fs::read_to_string(&target).is_ok_and(has_heading)),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn every_command_has_an_example_in_its_help_and_a_row_in_the_manual() {
    let (desk, manual) = (
        Desk::new(),
        fs::read_to_string(repository("docs/commands.md")).unwrap(),
    );
    let help = desk.run("--help").stdout;
    let (main, rest) = help
        .split_once("Commands:\n")
        .unwrap()
        .1
        .split_once("More commands:\n")
        .unwrap();
    let names = |list: &str| {
        Vec::from_iter(
            list.lines()
                .map_while(|line| line.split_whitespace().next())
                .map(String::from),
        )
    };
    assert_eq!(names(main), ["run", "test", "stress", "hack", "verify"]);
    let commands = [names(main), names(rest)].concat();

    for command in commands {
        let help = desk.run(&format!("{command} --help")).stdout;
        assert!(
            help.split("\nExample")
                .nth(1)
                .is_some_and(|rest| rest.contains(&format!("hackwood {command}"))),
            "{help}"
        );
        assert!(
            manual.contains(&format!("| `{command}")),
            "{command} is not in docs/commands.md"
        );
    }
}
