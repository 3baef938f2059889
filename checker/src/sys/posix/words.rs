//! Command lines, as a shell reads them.

/// The words of a command that the user gave as one argument.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// The line that [`split_command`] reads back as these words.
pub fn join_command(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}

/// The word as the user must type it.
pub fn shell_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=,:+".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => shlex::try_quote(word).unwrap_or(word.into()).into(),
    }
}
