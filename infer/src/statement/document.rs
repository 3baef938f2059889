//! The parts of a statement: the story, the constraints, the description of the input, and the samples.

use super::markup;
use crate::pattern::{Matching, group};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Story,
    Constraints,
    Input,
    Examples,
    SampleInput,
    SampleOutput,
    Other,
}

/// The texts have `$formulas$` and `` `code` ``, and no other markup.
#[derive(Default)]
pub(crate) struct Document {
    pub(super) story: String,
    pub(super) constraints: String,
    pub(super) input: String,
    /// Whether exponents such as that of 10^5 were lost, and had to be guessed.
    pub(super) lost_exponents: bool,
    pub(crate) is_interactive: bool,
    pub(crate) samples: Vec<(String, Option<String>)>,
}

/// The section that a line opens, and the rest of that line.
fn heading(line: &str, has_examples: bool) -> Option<(Section, &str)> {
    let is_marked = line.starts_with('#') && line.has("^#+ +[A-Za-z@]") && !has_examples;
    let (title, rest) = match line
        .first(r"^(INPUT FORMAT[^:]*|OUTPUT FORMAT[^:]*|Constraints|Input|Output):(.*)")
    {
        Some(found) => (group(&found, 1), group(&found, 2)),
        None => (line, ""),
    };
    let title = title
        .get(..80)
        .unwrap_or(title)
        .to_lowercase()
        .swap(r"\(.*\)|copy$|@\{keyword\.|[#*:.}_=]|\d+", "");
    let section = match title.trim() {
        "input" if has_examples => Section::SampleInput,
        "output" if has_examples => Section::SampleOutput,
        "input"
        | "input format"
        | "input specification"
        | "input description"
        | "inputs"
        | "input and output"
        | "indata"
        | "entrée" => Section::Input,
        "constraints"
        | "constraint"
        | "limits"
        | "constraints and scoring"
        | "restrictions"
        | "input constraints" => Section::Constraints,
        "example" | "examples" | "samples" | "sample" => Section::Examples,
        "sample input" | "example input" | "input example" => Section::SampleInput,
        "sample output" | "example output" | "output example" => Section::SampleOutput,
        "description" | "problem statement" | "statement" | "problem" => Section::Story,
        "output"
        | "output format"
        | "output specification"
        | "note"
        | "notes"
        | "scoring"
        | "subtasks"
        | "explanation"
        | "interaction" => Section::Other,
        _ if is_marked => Section::Other,
        _ => return None,
    };
    Some((section, rest))
}

/// The blocks between fences, or else the first paragraph.
fn blocks(text: &str) -> Vec<String> {
    let fenced = text.each(r"(?ms)^(?:```|~~~)[^\n]*\n(.*?)^(?:```|~~~)");
    let mut all = Vec::from_iter(fenced.iter().map(|found| group(found, 1)));
    if all.is_empty() {
        let text = text.trim_start().strip_prefix("Copy\n").unwrap_or(text);
        all.extend(
            text.trim()
                .split("\n\n")
                .next()
                .filter(|first| !first.is_empty()),
        );
    }
    all.into_iter().map(tidy).collect()
}

fn tidy(sample: &str) -> String {
    sample
        .trim()
        .lines()
        .map(|line| format!("{}\n", line.trim()))
        .collect()
}

impl Document {
    pub(crate) fn parse(text: &str) -> Document {
        let mut document = Document::default();
        let text = markup::without_html(&markup::join_scripts(&text.swap(r"\r\r?\n|\r", "\n")));
        let text = text.swap_by(r"(?ms)^```(in|out)put\d*[^\n]*\n(.*?)^```", &mut |found| {
            // These fences come from judges that keep HTML's escapes in them.
            document.add_sample(
                &found[1] == "in",
                tidy(&html_escape::decode_html_entities(&found[2])),
            );
            "# Notes\n".into()
        });
        let text = markup::without_tex(&text);
        document.is_interactive = text.has(r"(?im)^\W*interaction(?: protocol)?\W*$|\bis an \W*interactive\W* (?:problem|task)|(?:problem|task) is interactive");
        let (mut sections, mut in_fence, mut has_examples) =
            (vec![(Section::Story, String::new())], false, false);
        for line in text.lines() {
            in_fence ^= line.starts_with("```") || line.starts_with("~~~");
            let opened = heading(line.trim(), has_examples).filter(|_| !in_fence);
            if let Some((section, _)) = opened {
                has_examples = section == Section::Examples
                    || has_examples
                        && matches!(section, Section::SampleInput | Section::SampleOutput);
                // A title comes before the story.
                let is_title =
                    section == Section::Other && sections.len() == 1 && line.starts_with('#');
                sections.push((
                    if is_title { Section::Story } else { section },
                    String::new(),
                ));
            }
            if let Some((_, text)) = sections.last_mut() {
                *text += &format!("{}\n", opened.map_or(line, |(_, rest)| rest));
            }
        }
        let mut lacks_input = false;
        for (section, text) in &sections {
            let mut found = blocks(text).into_iter();
            match section {
                // A page's header may name the input too, so the longest description counts.
                Section::Input if text.len() > document.input.len() => {
                    document.input.clone_from(text)
                }
                Section::Constraints => document.constraints += text,
                Section::Story => document.story += text,
                Section::SampleInput => {
                    lacks_input = found
                        .next()
                        .map(|input| document.add_sample(true, input))
                        .is_none()
                }
                // In a table, both headings come before both blocks.
                Section::SampleOutput => {
                    let sides = if lacks_input && found.len() > 1 {
                        &[true, false][..]
                    } else {
                        &[false]
                    };
                    sides
                        .iter()
                        .zip(found)
                        .for_each(|(&is_input, text)| document.add_sample(is_input, text));
                }
                _ => {}
            }
        }
        if document.input.is_empty() && document.constraints.is_empty() {
            document.input.clone_from(&document.story);
        }
        let described = format!("{}{}", document.input, document.constraints);
        let is_pasted = !described.has(r"\$|\\\(");
        document.lost_exponents =
            is_pasted && !described.contains(['^', '_']) && described.has(r"\b10([3-9]|1[0-8])\b");
        for text in [
            &mut document.story,
            &mut document.constraints,
            &mut document.input,
        ] {
            text.truncate(text.floor_char_boundary(LONGEST_SECTION));
            *text = markup::inline(text, is_pasted);
        }
        document
    }

    fn add_sample(&mut self, is_input: bool, text: String) {
        if is_input {
            self.samples.push((text, None));
        } else if let Some((_, answer)) = self.samples.last_mut() {
            answer.get_or_insert(text);
        }
    }
}

/// Several times the longest that a problem has. The rest of a section is not read.
const LONGEST_SECTION: usize = 20_000;
