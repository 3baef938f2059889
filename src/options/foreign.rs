//! The flags of other tools and of compilers, each with what does the same here.

use clap::error::{ContextKind, ErrorKind};

const ADVICE: [(&str, &str); 17] = [
    (
        "-c --command --solver --solution --sol --target-file",
        "name the solution or its command first, with no flag: hackwood test 'python3 a.py'",
    ),
    (
        "-d --directory --dir --tests",
        "name the folder after the solution: hackwood test a.cpp tests/",
    ),
    (
        "-e --error --eps --epsilon --precision",
        "use --tolerance 1e-6",
    ),
    (
        "-t --tle --tl --timeout --time --timelimit",
        "use --time-limit 2s",
    ),
    ("-m --mle --ml --memory", "use --memory-limit 256M"),
    (
        "--judge-command --judge --check --checker-file",
        "use --checker PROGRAM; --protocol simple takes one that is made of `assert`",
    ),
    (
        "--brute --naive --slow --correct --correct-file --reference --hack-expected -r -b",
        "use --ref PROGRAM",
    ),
    (
        "-g --generator --sampler --gen-file",
        "use --gen PROGRAM, or describe the input with --spec",
    ),
    ("-n --iterations --test-cases --count --tc", "use --runs N"),
    (
        "-s -N -S --ignore-spaces --ignore-spaces-and-newlines --rstrip",
        "outputs are compared by tokens already; --compare exact is strict",
    ),
    (
        "--no-rstrip -M --compare-mode",
        "use --compare tokens, lines or exact",
    ),
    ("-i --interactive", "use --interactor PROGRAM"),
    (
        "-v --verbose -D -DLOCAL",
        "--debug defines LOCAL, and shows standard error; `hackwood run` shows all output",
    ),
    ("-std", "use --std c++17"),
    ("-f -fsanitize", "use --sanitize"),
    (
        "-O -W -I -l",
        "a compiler's flags go in the config file; `hackwood doctor` says where that is",
    ),
    ("-w", "use --watch"),
];

/// For a command that failed, if its arguments were split inside single quotes.
pub(crate) fn quoting_advice(arguments: &[String]) -> Option<&'static str> {
    let opening = arguments
        .iter()
        .position(|word| word.starts_with('\'') && !word.ends_with('\''))?;
    let is_closed = arguments[opening..].iter().any(|word| word.ends_with('\''));
    is_closed.then_some(
        "cmd.exe does not know single quotes: use double quotes, and single ones inside them",
    )
}

/// What to use in place of the flag that a command line was refused for.
pub(crate) fn advice(error: &clap::Error, arguments: &[String]) -> Option<&'static str> {
    let refused = error
        .get(ContextKind::InvalidArg)
        .filter(|_| error.kind() == ErrorKind::UnknownArgument)?
        .to_string();
    let typed = arguments
        .iter()
        .find(|argument| argument.starts_with(&refused));
    let whole = typed
        .and_then(|typed| typed.split('=').next())
        .unwrap_or(&refused);
    let of = |flag: &str| {
        ADVICE
            .iter()
            .find(|(flags, _)| flags.split(' ').any(|known| known == flag))
    };
    of(whole)
        .or_else(|| of(&refused))
        .map(|(_, advice)| *advice)
}
