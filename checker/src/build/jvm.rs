//! Reads from a Java or Kotlin source what its file must be called, and which class has `main`.

#[derive(Debug, Default, PartialEq)]
pub(super) struct Outline {
    package: Option<String>,
    /// Java wants the file to be named after it.
    pub(super) public_class: Option<String>,
    /// For each `main`, the classes around it, outermost first.
    mains: Vec<Vec<String>>,
}

/// Words and single marks, without comments and literals.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
    let past = |text: &str, from: usize, end: &str| {
        text[from..]
            .find(end)
            .map_or(text.len(), |at| from + at + end.len())
    };
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = if text.starts_with("//") {
            past(text, 2, "\n")
        } else if text.starts_with("/*") {
            past(text, 2, "*/")
        } else if text.starts_with("\"\"\"") {
            past(text, 3, "\"\"\"")
        } else if first == '"' || first == '\'' {
            let mut escaped = true;
            let closes = |letter: char| {
                let closes = !escaped && (letter == first || letter == '\n');
                escaped = !escaped && letter == '\\';
                closes
            };
            text.find(closes).map_or(text.len(), |at| at + 1)
        } else {
            let word = text.find(|letter| !is_word(letter)).unwrap_or(text.len());
            let length = word.max(first.len_utf8());
            if !first.is_whitespace() {
                tokens.push(&text[..length]);
            }
            length
        };
        text = &text[length..];
    }
    tokens
}

impl Outline {
    pub(super) fn of(text: &str) -> Outline {
        let mut outline = Outline::default();
        // For each open brace, the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public, mut is_static) = (None, false, false);
        let mut instance_mains = Vec::new();
        for window in tokens(text).windows(3) {
            match *window {
                ["package", name, _] if scopes.is_empty() => {
                    outline.package = Some(name.to_owned())
                }
                ["public", ..] => public = true,
                ["static", ..] => is_static = true,
                [
                    "class" | "interface" | "enum" | "record" | "object",
                    name,
                    _,
                ] if name.starts_with(|letter: char| {
                    letter.is_alphabetic() || "_$".contains(letter)
                }) =>
                {
                    declared = Some(name);
                    if public && scopes.is_empty() {
                        outline.public_class = Some(name.to_owned());
                    }
                }
                [kind @ ("void" | "fun"), "main", "("] => {
                    let classes = scopes
                        .iter()
                        .flatten()
                        .map(|name| name.to_string())
                        .collect();
                    let mains = if is_static || kind == "fun" {
                        &mut outline.mains
                    } else {
                        &mut instance_mains
                    };
                    mains.push(classes);
                }
                ["fun", ..] => declared = None,
                ["{", ..] => scopes.push(declared.take()),
                ["}", ..] => _ = scopes.pop(),
                _ => {}
            }
            if ["{", "}", ";"].contains(&window[0]) {
                (public, is_static) = (false, false);
            }
        }
        outline.mains.append(&mut instance_mains);
        outline
    }

    /// The class to start. A `main` outside any class is in `file_class`.
    pub(super) fn entry(&self, file_class: &str) -> Option<String> {
        let is_public = |classes: &&Vec<String>| {
            classes.len() <= 1 && classes.first() == self.public_class.as_ref()
        };
        let classes = self.mains.iter().find(is_public).or(self.mains.first())?;
        let class = if classes.is_empty() {
            file_class.to_owned()
        } else {
            classes.join("$")
        };
        Some(
            self.package
                .as_ref()
                .map_or(class.clone(), |package| format!("{package}.{class}")),
        )
    }
}

/// The class in which Kotlin puts the top-level functions of a file.
pub(super) fn kotlin_class(stem: &str) -> String {
    let mut letters = stem.chars().map(|letter| {
        if letter.is_alphanumeric() {
            letter
        } else {
            '_'
        }
    });
    let first = letters.next().unwrap_or('_');
    let guard = if first.is_ascii_digit() { "_" } else { "" };
    format!(
        "{guard}{}{}Kt",
        first.to_ascii_uppercase(),
        letters.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn the_main_class_is_found_past_comments_literals_and_helpers() {
        let cases = [
            (
                "class A {} class B { public static void main(String[] a) {} }",
                "B",
            ),
            (
                "// public class X {\npublic final class Y { char c = '{'; String s = \"\\\"}\"; static public void main(String... a) {} }",
                "Y",
            ),
            (
                "package a.b; class A { static class In { public static void main(String[] a) {} } }",
                "a.b.A$In",
            ),
            (
                "class T { static void main(String[] a) {} } public class P { public static void main(String[] a) {} }",
                "P",
            ),
            (
                "data class P(val x: Int)\nfun f() { }\nfun main() { }",
                "MainKt",
            ),
            (
                "class K { companion object { @JvmStatic fun main(a: Array<String>) { } } }",
                "K",
            ),
        ];
        for (source, class) in cases {
            assert_eq!(
                Outline::of(source).entry("MainKt").as_deref(),
                Some(class),
                "{source}"
            );
        }
    }

    #[test]
    fn only_a_top_level_public_class_names_the_file() {
        let outline = Outline::of("class A { public class In {} } public class B { int x; }");
        assert_eq!(outline.public_class.as_deref(), Some("B"));
    }
}
