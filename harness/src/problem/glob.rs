//! The path patterns of `submissions.yaml`: `*` within one name, and `{a,b}` alternatives.

use globset::{GlobBuilder, GlobMatcher};

/// A pattern that matches a path if it matches the path itself or one of its folders.
pub(crate) struct Glob(GlobMatcher);

impl Glob {
    pub(crate) fn new(pattern: &str) -> Result<Glob, String> {
        // The format has no `?` and no `[xyz]`, so these stand for themselves.
        let (mut literal, mut braces) = (String::new(), 0);
        for letter in pattern.chars() {
            match letter {
                '{' => braces += 1,
                '}' => braces -= 1,
                // `{a, b}`: no name in a package has a space.
                ' ' if braces > 0 => continue,
                _ => {}
            }
            if matches!(letter, '?' | '[' | ']' | '\\') {
                literal.push('\\');
            }
            literal.push(letter);
        }
        GlobBuilder::new(&literal)
            .literal_separator(true)
            .backslash_escape(true)
            .empty_alternates(true)
            .build()
            .map(|glob| Glob(glob.compile_matcher()))
            .map_err(|error| format!("the pattern `{pattern}` is malformed: {}", error.kind()))
    }

    /// Whether it matches this very path.
    pub(crate) fn names(&self, path: &str) -> bool {
        self.0.is_match(path)
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.0.is_match(path) || folders.any(|folder| self.0.is_match(folder))
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    fn matches(pattern: &str, path: &str) -> bool {
        Glob::new(pattern).unwrap().matches(path)
    }

    #[test]
    fn a_folder_matches_all_that_it_holds() {
        assert!(matches("secret", "secret/group/1"));
        assert!(matches("secret/*-hard", "secret/2-hard/7"));
        assert!(!matches("secret/gr", "secret/group/1"));
        assert!(!matches("group", "secret/group/1"));
    }

    #[test]
    fn a_star_stays_within_one_name() {
        assert!(matches("*/a.py", "accepted/a.py"));
        assert!(!matches("*/a.py", "accepted/nested/a.py"));
    }

    #[test]
    fn braces_list_alternatives_and_brackets_are_plain() {
        assert!(matches("accepted/a.{py, cpp}", "accepted/a.cpp"));
        assert!(matches("secret/{,1}2", "secret/2"));
        assert!(matches("secret/a[1]", "secret/a[1]"));
        assert!(!matches("secret/a[1]", "secret/a1"));
        assert!(Glob::new("a{b").is_err());
    }
}
