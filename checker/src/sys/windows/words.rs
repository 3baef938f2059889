//! Command lines. A backslash is part of a path here, and `cmd`, PowerShell and programs each read
//! quotes in their own way.

use std::{env, io};

/// The words of a command that the user gave as one argument. Either kind of quote joins words.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in line.chars() {
        match quote {
            Some(open) if letter == open => quote = None,
            None if letter.is_whitespace() => words.extend(word.take()),
            None if matches!(letter, '"' | '\'') => {
                (quote, _) = (Some(letter), word.get_or_insert_default())
            }
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// The line that [`split_command`] reads back as these words.
pub fn join_command(words: &[String]) -> String {
    let quoted = words.iter().map(|word| match is_bare(word) {
        true => word.clone(),
        false => format!("'{}'", word.replace('\'', "'\"'\"'")),
    });
    Vec::from_iter(quoted).join(" ")
}

fn is_bare(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|letter| letter.is_alphanumeric() || r"-_./\:+".contains(letter))
}

/// The word as the user must type it. `cmd` sets PROMPT, and PowerShell does not.
pub fn shell_word(word: &str) -> String {
    if is_bare(word) {
        word.into()
    } else if env::var_os("PROMPT").is_some() {
        // `cmd` knows no escape inside quotes, and expands a variable even there. A program reads two
        // quotes as one.
        Vec::from_iter(word.split('%').map(|part| escaped(part, "\""))).join("^%")
    } else {
        // PowerShell takes curly quotes for plain ones.
        let doubled = ['\'', '‘', '’', '‚', '‛']
            .iter()
            .fold(word.to_owned(), |word, &quote| {
                word.replace(quote, &format!("{quote}{quote}"))
            });
        format!("'{doubled}'")
    }
}

/// The word in double quotes. Backslashes are doubled before a quote, and `escape` is put there too.
fn escaped(word: &str, escape: &str) -> String {
    let parts = word.split('"').map(|part| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("{part}{backslashes}")
    });
    format!("\"{}\"", Vec::from_iter(parts).join(&format!("{escape}\"")))
}

/// The line from which a new process gets these words, by the rules of Microsoft's C runtime.
pub(super) fn process_line(words: &[String]) -> io::Result<String> {
    let program = words[0].replace('/', "\\");
    let line = words[1..]
        .iter()
        .fold(format!("\"{program}\""), |line, word| match is_bare(word) {
            true => format!("{line} {word}"),
            false => format!("{line} {}", escaped(word, "\\")),
        });
    let lower = program.to_lowercase();
    if !lower.ends_with(".bat") && !lower.ends_with(".cmd") {
        return Ok(line);
    }
    // `cmd` reads the arguments of a batch file, such as `kotlinc.bat`, as code.
    if let Some(word) = words
        .iter()
        .find(|word| word.contains(['"', '%', '!', '^', '&', '|', '<', '>', '\r', '\n']))
    {
        return Err(io::Error::other(format!(
            "a batch file cannot be given {word:?}; rename it"
        )));
    }
    let root = env::var("SystemRoot").map_err(io::Error::other)?;
    Ok(format!(r#""{root}\System32\cmd.exe" /d /s /c "{line}""#))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_backslashes_and_any_words_are_read_back() {
        assert_eq!(
            split_command(r#"py "C:\my code\a.py" ''"#).unwrap(),
            ["py", r"C:\my code\a.py", ""]
        );
        let words = ["it's", r#"a "b" \"#, ""].map(String::from);
        assert_eq!(split_command(&join_command(&words)).unwrap(), words);
    }

    #[test]
    fn a_batch_file_gets_no_argument_that_cmd_would_obey() {
        assert!(process_line(&["kotlinc.bat".into(), "a&b.kt".into()]).is_err());
    }
}
