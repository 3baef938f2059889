//! Reads from a Java or Kotlin source what its file must be called, and which class has `main`.

use std::path::{Path, PathBuf};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Outline {
    package: Option<String>,
    /// Java requires the file to be named after this class.
    pub(super) public_class: Option<String>,
    /// For each `main`, its class, such as `Outer$Inner`. That is empty outside any class.
    mains: Vec<(String, Signature)>,
}

/// How a `main` is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Signature {
    /// `public static void main(String[])`, or any Kotlin `main`.
    Usual,
    /// Not static, not public or with no parameter, which only recent versions of Java start.
    Java25,
    /// The class may inherit one from another file.
    Unseen,
    Other,
}

/// How likely a judge is to start a class. The least is the likeliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub(super) signature: Signature,
    /// Whether the class is not the public one of its file.
    is_hidden: bool,
    /// Its place among the names that judges ask for.
    pub(super) name: usize,
    is_nested: bool,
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

/// The files that may define the classes which the text mentions. A name that ends in `/` is a package.
pub(super) fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for token in tokens(text) {
        let path = token.replace('.', "/");
        if path.starts_with(char::is_alphabetic) {
            // In `lib.Dsu.find`, the class may be any of the three.
            let ends = path
                .match_indices('/')
                .map(|(end, _)| end)
                .chain([path.len()]);
            names.extend(ends.map(|end| format!("{}.java", &path[..end])));
            names.extend(path.ends_with('/').then_some(path));
        }
    }
    names
}

/// Whether these tokens, which follow `main(`, are one array of strings.
fn takes_strings(tokens: &[&str]) -> bool {
    let parameters = tokens
        .split(|token| *token == ")")
        .next()
        .unwrap_or_default();
    let has = |text: &str| parameters.iter().any(|token| token.contains(text));
    has("String") && (has("[") || has("...")) && !has(",")
}

impl Outline {
    pub(super) fn of(text: &str) -> Outline {
        let mut outline = Outline::default();
        // For each open brace, the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut public, mut is_static) = (None, false, false);
        let mut subclasses = Vec::new();
        let tokens = tokens(text);
        for (index, window) in tokens.windows(3).enumerate() {
            match *window {
                ["package", name, _] if scopes.is_empty() => {
                    outline.package = Some(name.to_owned())
                }
                ["public", ..] => public = true,
                ["static", ..] => is_static = true,
                [
                    "class" | "interface" | "enum" | "record" | "object",
                    name,
                    next,
                ] if name
                    .starts_with(|first: char| first.is_alphabetic() || "_$".contains(first)) =>
                {
                    declared = Some(name);
                    if public && scopes.is_empty() {
                        outline.public_class = Some(name.to_owned());
                    }
                    if next == "extends" && scopes.is_empty() {
                        subclasses.extend(tokens.get(index + 3).map(|parent| (name, *parent)));
                    }
                }
                [kind @ ("void" | "fun"), "main", "("] => {
                    let classes = Vec::from_iter(scopes.iter().flatten().copied()).join("$");
                    let rest = &tokens[index + 3..];
                    let signature = if kind == "fun" || (public && is_static && takes_strings(rest))
                    {
                        Signature::Usual
                    } else if takes_strings(rest) || rest.first() == Some(&")") {
                        Signature::Java25
                    } else {
                        Signature::Other
                    };
                    outline.mains.push((classes, signature));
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
        for (class, parent) in subclasses {
            let inherited = outline.mains.iter().find(|main| main.0 == parent);
            let signature = inherited.map_or(Signature::Unseen, |main| main.1);
            outline.mains.push((class.to_owned(), signature));
        }
        outline
    }

    /// The class to start. A `main` outside any class is in `file_class`, and `stem` is what the
    /// user calls the file.
    pub(super) fn entry(&self, file_class: &str, stem: &str) -> Option<(Rank, String)> {
        let ranked = self.mains.iter().filter_map(|(class, signature)| {
            let is_public = class.is_empty() || Some(class) == self.public_class.as_ref();
            let class = if class.is_empty() { file_class } else { class };
            let usual_names = ["Main", "MainKt", "Solution", stem];
            let name = usual_names.iter().position(|name| *name == class);
            let rank = Rank {
                signature: *signature,
                is_hidden: !is_public,
                name: name.unwrap_or(usual_names.len()),
                is_nested: class.contains('$'),
            };
            let is_likely = *signature != Signature::Unseen || is_public || name.is_some();
            is_likely.then_some((rank, class))
        });
        let (rank, class) = ranked.min_by_key(|(rank, _)| *rank)?;
        let package = self.package.iter().map(|package| format!("{package}."));
        Some((rank, package.collect::<String>() + class))
    }

    /// The folder from which the packages of this file's program start.
    pub(super) fn source_root<'a>(&self, file: &'a Path) -> &'a Path {
        let folder = file.parent().unwrap_or(file);
        let package = PathBuf::from_iter(self.package.iter().flat_map(|name| name.split('.')));
        let root = folder.ancestors().nth(package.iter().count());
        root.filter(|_| folder.ends_with(&package))
            .unwrap_or(folder)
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
                Outline::of(source)
                    .entry("MainKt", "a")
                    .map(|entry| entry.1)
                    .as_deref(),
                Some(class),
                "{source}"
            );
        }
    }

    #[test]
    fn of_several_mains_the_one_that_a_judge_starts_is_chosen() {
        for (source, class) in [
            ("class Dsu {M} class Main {M}", "Main"),
            ("class Dsu {M} class Solution {M}", "Solution"),
            ("class Dsu {M} class a {M}", "a"),
            ("class Main {M} public class B {M}", "B"),
            ("class B { static class Dsu {M} M}", "B"),
            (
                "public class B { public static void main(int x) {} } class C {M}",
                "C",
            ),
            ("class Main { void main(String[] a) {} } class C {M}", "C"),
            (
                "class Dsu {M} class Base {M} class Main extends Base { int x; }",
                "Main",
            ),
            ("public class B extends Elsewhere { int x; }", "B"),
            ("class Main extends Thread {} class C {M}", "C"),
        ] {
            let main = " public static void main(String[] a) {} }";
            let entry = Outline::of(&source.replace("M}", main)).entry("Main", "a");
            assert_eq!(entry.unwrap().1, class, "{source}");
        }
    }

    #[test]
    fn only_a_top_level_public_class_names_the_file() {
        let outline = Outline::of("class A { public class In {} } public class B { int x; }");
        assert_eq!(outline.public_class.as_deref(), Some("B"));
    }
}
