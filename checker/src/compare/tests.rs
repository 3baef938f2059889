//! The comparison against known cases, and against a naive twin.

use std::io::Write;

use super::*;
use crate::text::decode;

const MODES: [Mode; 4] = [Mode::Tokens, Mode::Lines, Mode::Exact, Mode::Spacing];

fn by(mode: Mode) -> Comparison {
    Comparison {
        mode,
        ..Comparison::default()
    }
}

fn kattis(flags: &str) -> Comparison {
    Comparison::from_kattis_flags(&[flags.to_owned()]).unwrap()
}

type Outcome = Option<(Mismatch, Vec<DiffLine>)>;

fn in_memory(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Outcome {
    let mismatch = comparison.compare(expected, actual)?;
    let diff = mismatch.diff(expected, actual);
    Some((mismatch, diff))
}

fn streamed(comparison: &Comparison, expected: &[u8], actual: &[u8], chunk: usize) -> Outcome {
    let files = [expected, actual].map(|bytes| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        file
    });
    stream::compare(comparison, [files[0].path(), files[1].path()], chunk).unwrap()
}

/// "match", or the message. Files must give the same result as bytes.
fn judge(comparison: &Comparison, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> String {
    let (expected, actual) = (expected.as_ref(), actual.as_ref());
    let outcome = in_memory(comparison, expected, actual);
    assert_eq!(outcome, streamed(comparison, expected, actual, 4000));
    outcome.map_or("match".into(), |(mismatch, _)| mismatch.to_string())
}

fn diff(comparison: &Comparison, expected: &str, actual: &str) -> Vec<String> {
    let (_, lines) = in_memory(comparison, expected.as_bytes(), actual.as_bytes()).unwrap();
    let sign = |side| ["=", "-", "+"][side as usize];
    let show = |line: DiffLine| format!("{}{} {}", sign(line.side), line.line, line.text);
    lines.into_iter().map(show).collect()
}

#[test]
fn how_a_file_was_saved_matters_only_to_kattis_spacing() {
    let saved: [&[u8]; 6] = [
        b"5\n6\n",
        b"5\r\n6\r\n",
        b"5\n6",
        b"\xef\xbb\xbf5\n6\n",
        b"\xff\xfe5\0\r\0\n\x006\0\r\0\n\0",
        b"\xfe\xff\x005\0\n\x006",
    ];
    for (index, actual) in saved.iter().enumerate() {
        assert_eq!(
            judge(&by(Mode::Spacing), saved[0], actual) == "match",
            index == 0
        );
    }
    for mode in [Mode::Tokens, Mode::Lines, Mode::Exact] {
        for (expected, actual) in saved.iter().flat_map(|a| saved.map(|b| (a, b))) {
            assert_eq!(judge(&by(mode), expected, actual), "match");
        }
        assert_eq!(judge(&by(mode), b"\xff\xfe", b"\xef\xbb\xbf"), "match");
    }
}

#[test]
fn a_trailing_space_matters_only_when_exact() {
    assert_eq!(judge(&by(Mode::Tokens), "1 2\n", "1 2 \n"), "match");
    assert_eq!(judge(&by(Mode::Lines), "1 2\n", " 1  2 \n\n"), "match");
    assert_eq!(
        judge(&by(Mode::Exact), "1 2\n", "1 2 \n"),
        "line 1, token 3: expected a line break, got a space"
    );
}

#[test]
fn a_line_break_matters_as_lines_but_not_as_tokens() {
    assert_eq!(judge(&by(Mode::Tokens), "1 2", "1\n2"), "match");
    assert_eq!(
        judge(&by(Mode::Lines), "1 2", "1\n2"),
        "line 1, token 2: expected 2, got a line break"
    );
}

#[test]
fn an_extra_or_missing_token_is_named() {
    assert_eq!(
        judge(&by(Mode::Tokens), "1", "1 2"),
        "line 1, token 2: expected the end of the output, got 2"
    );
    assert_eq!(
        judge(&by(Mode::Tokens), "1", ""),
        "line 1, token 1: expected 1, got the end of the output"
    );
}

#[test]
fn a_near_miss_hints_at_the_flag_that_accepts_it() {
    assert!(judge(&by(Mode::Tokens), "Yes", "YES").contains("--ignore-case"));
    assert_eq!(judge(&kattis(""), "Yes", "YES"), "match");
    assert!(judge(&by(Mode::Tokens), "0.5", "0.500000").contains("--tolerance"));
    assert!(!judge(&by(Mode::Tokens), "1000000", "1000001").contains("--tolerance"));
}

#[test]
fn only_finite_decimals_are_numbers() {
    let tolerant = kattis("float_tolerance 1e-6");
    let alike = [
        ("0.0", "-0.0"),
        ("1", "+1e0"),
        ("0.5", ".5"),
        ("nan", "nan"),
        ("inf", "inf"),
    ];
    for (expected, actual) in alike {
        assert_eq!(judge(&tolerant, expected, actual), "match");
    }
    let unlike = [
        ("1.0", "nan"),
        ("nan", "1.0"),
        ("10", "1_0"),
        ("1", "0x1"),
        ("inf", "-inf"),
        ("inf", "1e308"),
        ("1e308", "inf"),
        ("1e308", "-1e308"),
        ("1e999", "2e999"),
    ];
    for (expected, actual) in unlike {
        assert_ne!(judge(&tolerant, expected, actual), "match");
    }
}

#[test]
fn the_edge_of_a_tolerance_is_inside_and_just_past_it_is_not() {
    // Counted in units of 1e-12, the truth is integer arithmetic.
    let text = |units: i128| format!("{units}e-12");
    let absolute = kattis("float_absolute_tolerance 1e-6");
    let relative = kattis("float_relative_tolerance 1e-6");
    for millionths in (1..300).map(|step| step * 999_983 % 100_000_000) {
        for (comparison, allowed) in [(&absolute, 1_000_000), (&relative, millionths)] {
            for (sign, direction) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
                let expected = sign * millionths * 1_000_000;
                let accepts = |error: i128| {
                    let actual = text(expected + direction * error);
                    let mismatch = comparison.compare(text(expected).as_bytes(), actual.as_bytes());
                    mismatch.is_none()
                };
                assert!(accepts(allowed) && !accepts(allowed + 1), "{expected}");
            }
        }
    }
    let either = kattis("float_tolerance 1e-6");
    assert_eq!(judge(&either, "1", "1.000001"), "match");
    assert_eq!(judge(&either, "1000000", "1000001"), "match");
    assert!(judge(&either, "1", "1.0000011").ends_with("(off by 1.10e-6)"));
    assert_ne!(judge(&relative, "0", "1e-300"), "match");
    assert_ne!(
        judge(&absolute, "9007199254740990", "9007199254740991"),
        "match"
    );
}

#[test]
fn raw_bytes_and_escapes_are_compared_as_they_are_and_shown_escaped() {
    let tokens = by(Mode::Tokens);
    assert_eq!(judge(&tokens, b"a\xff", b"a\xff"), "match");
    assert!(judge(&tokens, b"a\xfe", b"a\xff").ends_with(r"expected a\xfe, got a\xff"));
    assert!(judge(&tokens, "1", "\x1b[2J").ends_with(r"got \x1b[2J"));
    assert_eq!(diff(&tokens, "1", "\x1b[2J"), ["-1 1", r"+1 \x1b[2J"]);
}

#[test]
fn a_million_wrong_lines_give_the_first_and_a_short_diff() {
    let (expected, actual) = ("1\n".repeat(1_000_000), "2\n".repeat(1_000_000));
    let tokens = by(Mode::Tokens);
    assert_eq!(
        judge(&tokens, &expected, &actual),
        "line 1, token 1: expected 1, got 2"
    );
    let lines = diff(&tokens, &expected, &actual);
    assert_eq!(lines[..2], ["-1 1", "+1 2"]);
    assert!(lines.len() <= 12);
}

#[test]
fn a_diff_tells_a_wrong_line_from_a_missing_one() {
    let tokens = by(Mode::Tokens);
    assert_eq!(
        diff(
            &tokens,
            "a\nb\nc\nNO\nYES\nYES\n",
            "a\nb\nc\nYES\nYES \nNO\n"
        ),
        [
            "=2 b", "=3 c", "-4 NO", "+4 YES", "=5 YES ", "-6 YES", "+6 NO"
        ]
    );
    assert_eq!(
        diff(&tokens, "1\n2\n3\n4\n5\n6\n", "1\n3\n4\n5\n6\n"),
        ["=1 1", "-2 2", "=2 3", "=3 4"]
    );
}

#[test]
fn a_long_line_or_token_is_clipped_around_the_difference() {
    let tokens = by(Mode::Tokens);
    for (filler, place) in [("7 ", "token 50001"), ("é", "at byte 100001")] {
        let filler = filler.repeat(50_000);
        let [expected, actual] = ["x", "y"].map(|middle| format!("0\n{filler}{middle}{filler}"));
        let message = judge(&tokens, &expected, &actual);
        assert!(message.starts_with("line 2,") && message.contains(place));
        let lines = diff(&tokens, &expected, &actual);
        assert!(lines[0].starts_with("-2 …") && lines[0].contains('x'));
        assert!(lines[1].ends_with('…') && lines[1].contains('y'));
        assert!(lines[1].len() < 120 && !lines[1].contains('\\'));
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_compared_like_a_file() {
    let expected = "12 34\n".repeat(100_000) + "5 6\n";
    let actual = "12 34 \r\n".repeat(100_000) + "\n5 7\n";
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(expected.as_bytes()).unwrap();
    let (reader, mut writer) = io::pipe().unwrap();
    let feeder = std::thread::spawn(move || writer.write_all(actual.as_bytes()));
    let pipe = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&reader));
    let outcome = by(Mode::Tokens).compare_files(file.path(), Path::new(&pipe));
    assert_eq!(
        outcome.unwrap().unwrap().0.to_string(),
        "line 100002, token 2: expected 6, got 7 (on line 100001 of the answer)"
    );
    feeder.join().unwrap().unwrap();
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("absent")] {
        let error = by(Mode::Tokens).compare_files(path, path).unwrap_err();
        assert!(error.to_string().starts_with(path.to_str().unwrap()));
    }
}

#[test]
fn kattis_flags_are_read_or_refused() {
    let wanted = Comparison {
        mode: Mode::Spacing,
        ignore_case: false,
        absolute: Some(0.5),
        relative: Some(0.25),
    };
    let flags = "case_sensitive space_change_sensitive float_tolerance 0.5 \
                 float_relative_tolerance .25";
    assert_eq!(kattis(flags), wanted);
    for flags in ["exact", "float_tolerance", "float_tolerance nan"] {
        let error = Comparison::from_kattis_flags(&[flags.to_owned()]).unwrap_err();
        assert!(error.contains(flags.split(' ').next().unwrap()));
    }
}

/// The modes as their documentation states them.
fn naive_match(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let [expected, actual] = [expected, actual].map(|bytes| {
        let text = String::from_utf8(match comparison.mode {
            Mode::Spacing => bytes.to_vec(),
            _ => decode(bytes.to_vec()),
        })
        .unwrap();
        match comparison.ignore_case {
            true => text.to_lowercase(),
            false => text,
        }
    });
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let normal = |text: &str| match comparison.mode {
        Mode::Tokens => vec![words(text)],
        Mode::Lines => text.trim_end().split('\n').map(words).collect(),
        Mode::Spacing => vec![text.to_owned()],
        Mode::Exact => vec![text.strip_suffix('\n').unwrap_or(text).to_owned()],
    };
    normal(&expected) == normal(&actual)
}

#[test]
fn bulk_skipping_and_streaming_agree_with_a_naive_twin() {
    const PARTS: [&str; 10] = ["a", "A", "b", " ", " ", "\n", "\n", "\r\n", "\r", "\t"];
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut matches = 0;
    for round in 0..40_000 {
        let length = below(if round % 50 == 0 { 6000 } else { 12 });
        let mut parts: Vec<_> = (0..length).map(|_| PARTS[below(10)]).collect();
        let expected = parts.concat().into_bytes();
        for _ in 0..below(4) {
            let at = below(parts.len() + 1);
            let end = parts.len().min(at + below(2));
            parts.splice(at..end, (0..below(2)).map(|_| PARTS[below(10)]));
        }
        let actual = parts.concat().into_bytes();
        let comparison = Comparison {
            ignore_case: below(2) == 0,
            ..by(MODES[below(4)])
        };
        let outcome = in_memory(&comparison, &expected, &actual);
        let case = format!("{comparison:?} {expected:?} {actual:?}");
        let naive = naive_match(&comparison, &expected, &actual);
        assert_eq!(outcome.is_none(), naive, "{case}");
        matches += usize::from(naive);
        if round % 10 == 0 {
            let from_files = streamed(&comparison, &expected, &actual, 1 + below(9));
            assert_eq!(outcome, from_files, "{case}");
        }
    }
    assert!((10_000..30_000).contains(&matches), "{matches}");
}
