//! testlib's partial results. Their exit codes can be those of any other verdict, so only the text
//! tells them apart.

/// A result that is less than a full pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Partial {
    /// `quitf(_pc(n), …)` prints `partially correct (n) …`, and exits with n.
    Grade,
    /// `quitp` and `quitpi` print `points …`.
    Points,
}

const GRADE: &[u8] = b"partially correct";
/// How testlib's other verdicts start.
const PLAIN: [&[u8]; 5] = [
    b"ok ",
    b"wrong answer ",
    b"wrong output format ",
    b"unexpected eof ",
    b"FAIL ",
];

impl Partial {
    /// The partial result in what a checker said, with the text from there on. testlib prints its
    /// verdict last, so the last line that holds one decides.
    pub(super) fn find(said: &[u8]) -> Option<(Partial, &[u8])> {
        let mut start = said.len();
        for line in said.split_inclusive(|&byte| byte == b'\n').rev() {
            start -= line.len();
            if line.trim_ascii() == b"ok" || PLAIN.iter().any(|word| line.starts_with(word)) {
                return None;
            }
            if gives_points(line) {
                return Some((Partial::Points, &said[start..]));
            }
            if let Some(offset) = grade_in(line) {
                return Some((Partial::Grade, &said[start + offset..]));
            }
        }
        None
    }
}

/// Where the grade starts. It follows other text if the checker printed that with no newline.
fn grade_in(line: &[u8]) -> Option<usize> {
    (0..line.len()).find(|&offset| match line[offset..].strip_prefix(GRADE) {
        Some([b' ', b'(', digit, ..]) => digit.is_ascii_digit(),
        Some(_) => offset == 0,
        None => false,
    })
}

fn gives_points(line: &[u8]) -> bool {
    let rest = line.strip_prefix(b"points ").unwrap_or_default();
    let score = rest
        .split(u8::is_ascii_whitespace)
        .next()
        .unwrap_or_default();
    let is_number = str::from_utf8(score).is_ok_and(|text| text.parse::<f64>().is_ok());
    is_number || score.starts_with(b"points_info=")
}

#[cfg(test)]
mod tests {
    use super::Partial::{self, Grade, Points};

    #[test]
    fn the_last_verdict_decides_whatever_was_printed_before() {
        for (said, expected) in [
            ("partially correct (0) half\n", Some(Grade)),
            ("ok so far\npartially correct (0) half\n", Some(Grade)),
            ("n = 3partially correct (256) \n", Some(Grade)),
            ("partially correct (0) one line\nand another\n", Some(Grade)),
            ("n = 3\npoints 0.5 half\n", Some(Points)),
            ("points points_info=a\n", Some(Points)),
            ("ok not partially correct (0) at all\n", None),
            ("points 3\nok 3 points\n", None),
            ("FAIL partially correct (3) is no answer\n", None),
            ("points are all distinct\n", None),
            ("not even partially correct\n", None),
        ] {
            let found = Partial::find(said.as_bytes()).map(|(kind, _)| kind);
            assert_eq!(found, expected, "{said}");
        }
    }
}
