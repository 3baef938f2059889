//! HTML, Markdown, TeX and pasted text, all as plain lines with `$formulas$` and `` `code` ``.

use crate::pattern::{Matching, group, span};

/// Outside Markdown's fences, turns HTML into lines. A `<pre>` becomes a fence.
pub(super) fn without_html(text: &str) -> String {
    let (mut plain, mut end) = (String::new(), 0);
    for fence in text.each(r"(?ms)^(?:```|~~~).*?^(?:```|~~~)") {
        plain += &html(&text[end..span(&fence).start]);
        plain += &fence[0];
        end = span(&fence).end;
    }
    plain + &html(&text[end..])
}

fn html(text: &str) -> String {
    let text = text
        .swap(
            r#"(?s)<script type="math/tex[^>]*>(.*?)</script>"#,
            "$$$1$$",
        )
        .swap(
            r#"(?s)<span class="katex">.*?<annotation[^>]*>(.*?)</annotation>.*?(</var>|$)"#,
            "$1$2",
        )
        .swap(
            r"(?si)<!--.*?-->|<script\b.*?</script>|<style\b.*?</style>|<head>.*?</head>",
            "",
        );
    let tags = r#"(?i)<(/?)(p|div|span|i|b|u|a|em|strong|sub|sup|br|hr|ul|ol|li|pre|code|tt|var|img|h[1-6]|table|thead|tbody|tr|td|th|center|section|font|button|blockquote|html|body)((?:\s+[a-z-]+(?:=(?:"[^"]*"|'[^']*'|[^\s>]+))?)*)\s*/?>"#;
    let (mut plain, mut end, mut in_pre) = (String::new(), 0, false);
    // What closes each open span: nothing, a formula, or code.
    let mut spans: Vec<&str> = Vec::new();
    for tag in text.each(tags) {
        let between = &text[end..span(&tag).start];
        plain += &html_escape::decode_html_entities(between);
        end = span(&tag).end;
        let (closes, name) = (&tag[1] == "/", tag[2].to_lowercase());
        let new_line = if plain.ends_with('\n') { "" } else { "\n" };
        let added = match (&*name, closes) {
            ("pre", _) => {
                in_pre = !closes;
                &format!("{new_line}```\n")
            }
            ("span", false) => {
                let is_code = tag[3].contains("style-tt") && !in_pre;
                spans.push(if tag[3].contains("tex-span") && !spans.contains(&"`") {
                    "$"
                } else if is_code {
                    "`"
                } else {
                    ""
                });
                spans[spans.len() - 1]
            }
            ("span", true) => spans.pop().unwrap_or_default(),
            ("var", _) => "$",
            ("code" | "tt", _) if !in_pre => "`",
            ("sub", false) => "_{",
            ("sup", false) => "^{",
            ("sub" | "sup", true) => "}",
            ("br", _) => "\n",
            ("li", false) => "\n- ",
            ("img", _) => "[image]",
            ("div", _) if in_pre => new_line,
            ("i" | "b" | "u" | "a" | "em" | "strong" | "font" | "code" | "tt", _) => "",
            _ => "\n\n",
        };
        plain += added;
    }
    plain + &html_escape::decode_html_entities(&text[end..])
}

/// Takes out TeX's comments and macros, and writes its sections and lists as Markdown does.
pub(super) fn without_tex(text: &str) -> String {
    if !text.has(r"\\(section|subsection|problemname|InputFile|begin\{(Input|problem))") {
        return text.into();
    }
    let mut text = text.swap(r"(?m)(^|[^\\])%.*", "$1");
    let definition =
        r"\\(?:(?:re|provide|new)+command\*?\{?|def)\\([a-zA-Z]+)\}?\{((?:[^{}]|\{[^{}]*\})*)\}";
    let macros = Vec::from_iter(
        text.each(definition)
            .iter()
            .map(|found| (found[1].to_owned(), found[2].to_owned())),
    );
    text = text
        .swap(definition, "")
        .swap_by(r"\\([a-zA-Z]+)(?:\{\})?", &mut |found| {
            let known = macros
                .iter()
                .find(|(name, value)| *name == found[1] && value.len() < 100);
            known.map_or(found[0].into(), |(_, value)| value.clone())
        });
    text.swap(r"\\(?:sub)*section\*?\{([^}]*)\}|\\begin\{(Input|Output|Interaction)\}|\\(Input|Output)File|\\(Scoring|Note|Examples?)\b", "\n\n# $1$2$3$4\n\n")
        .swap(r"(?s)\\begin\{tabular\}.*?\\end\{tabular\}", "")
        .swap(r"\\(?:begin|end)\{[a-zA-Z*]+\}|\\noindent|\\\\", "\n")
        .swap(r"\s*\\item\b", "\n- ")
        .swap(r"``?\\texttt\{([^{}]*)\}''?|``([^`']*)''|`([^`' ]*)'", "`$1$2$3`")
        .replace('~', " ")
}

/// The inline markup of a paragraph. `is_pasted` says that the statement marks no formulas.
pub(super) fn inline(text: &str, is_pasted: bool) -> String {
    let mut text = String::from_iter(text.chars().map(plain_character))
        .swap(r"\$\$\$|\\[()]", "$$")
        .swap(r"\$\$", "$$ $$")
        .swap(
            r"\\verb\|([^|]*)\||\\(?:texttt|mathtt|t)\s*\{((?:[^{}]|\\[{}])*)\}|\{\\tt ([^{}]*)\}",
            "`$1$2$3`",
        )
        .swap_by("`[^`]*`", &mut |code| code[0].swap(r"\\([#_&%{}^])", "$1"))
        .swap(
            r"\\(?:emph|textbf|textit|underline)\{([^{}]*)\}|\*\*([^*`]+)\*\*",
            "$1$2",
        )
        .swap_by("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", &mut |digits| {
            let digit = |raised| {
                "⁰¹²³⁴⁵⁶⁷⁸⁹"
                    .chars()
                    .position(|own| own == raised)
                    .unwrap_or(0)
                    .to_string()
            };
            format!("^{{{}}}", String::from_iter(digits[0].chars().map(digit)))
        });
    for _ in 0..6 {
        text = text.swap(
            r"\b(\d+)(?:\\,|\\ |\\;|\{,\}|,\\!|'|[ ,])(0\d\d)\b|\b(\d+)(?:\\,|\{,\})(\d\d\d)\b",
            "$1$2$3$4",
        );
    }
    text = text
        .swap(r#"["'«](`[^`]*`)["'»]"#, "$1")
        .swap(r"\$\s*(`[^`$]*`)\s*\$", "$1")
        .swap(
            r#"(^|[\s(])(?:"([^\s"`$]{1,12})"|'([^\s`$])'|«([^»`$]{1,20})»)"#,
            "$1`$2$3$4`",
        );
    if is_pasted {
        mark_formulas(&text)
    } else {
        text
    }
}

fn plain_character(character: char) -> char {
    let from = |start: u32, first: u8| char::from(first + (character as u32 - start) as u8);
    match character {
        '𝐴'..='𝑍' => from('𝐴' as u32, b'A'),
        '𝑎'..='𝑧' => from('𝑎' as u32, b'a'),
        'ℎ' => 'h',
        '−' => '-',
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '\n' => '\n',
        '\u{200b}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// A browser copies each subscript and exponent of a KaTeX formula onto a line of its own.
pub(super) fn join_scripts(text: &str) -> String {
    text.swap(" \n(\\S+)\n\u{200b}\n ", "_{$1}")
        .swap("(\\d) \n(\\S{1,4})\n ", "$1^{$2}")
}

/// Puts `$` around the formulas of plain text, and gives back the subscripts and exponents that
/// copying has flattened.
fn mark_formulas(text: &str) -> String {
    // People type the exponents in again, and leave the subscripts as they are.
    let (lacks_subscripts, is_flat) = (!text.contains('_'), !text.contains(['^', '_']));
    let words = text.each(r"`[^`]*`|\s+|[^\s`]+");
    let mut marked = String::new();
    for (at, word) in words.iter().map(|word| group(word, 0)).enumerate() {
        let next = words.get(at + 2).map_or("", |next| group(next, 0));
        let core = word.trim_end_matches(['.', ',', ':', ';']);
        let core = if core.is_empty() || word.contains("..") {
            word
        } else {
            core
        };
        let is_article = ["a", "A", "I"].contains(&word)
            && next.has("^[a-zA-Z]{2}")
            && !next.has(r"^(and|is|are|consists|contains)\b");
        let is_indexed =
            core.has(r"^[a-zA-Z](\d|i|ij)$") || core == "an" && marked.has(r"(\.\.\.|…)[$, ]*$");
        let has_signs = core.has(r"[≤≥≠<>=_^|…⋯⋮×⋅·]|\.\.\.|^[-+*/]$|^\(?[a-zA-Z]?[-+]?\d+\)?$|^\(?[a-zA-Z]\)?$|^\w(,\w)+$");
        if word.starts_with('`') || is_article || !(is_indexed || has_signs) || core.has(r"-?th$") {
            marked += word;
            continue;
        }
        let mut formula = core.to_owned();
        if lacks_subscripts {
            formula = formula.swap(r"\b([a-zA-Z])(ij|i,j|[ij][-+]1|[ijnmNM])\b", "${1}_{$2}");
        }
        if is_flat {
            formula = formula.swap(r"\b10([3-9]|1[0-8])\b", "10^{$1}");
        }
        marked += &format!("${formula}${}", &word[core.len()..]);
    }
    marked
}
