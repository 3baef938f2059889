//! Text as people save it, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8};

/// The bytes as text that a terminal or a page shows as it is. Controls, escapes, invisible and
/// direction-changing characters and invalid UTF-8 are escaped; line feeds and tabs stay.
pub fn printable(bytes: &[u8]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' | ' '..='~' => shown.push(character),
                '\r' => shown.push_str("\\r"),
                '\0'..='\x7f' => push_escaped_byte(&mut shown, character as u8),
                _ if is_hidden(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        for &byte in chunk.invalid() {
            push_escaped_byte(&mut shown, byte);
        }
    }
    shown
}

fn push_escaped_byte(shown: &mut String, byte: u8) {
    write!(shown, "\\x{byte:02x}").expect("writing to a string cannot fail");
}

/// Whether a character beyond ASCII would pass for nothing or for a space, or reorder its line.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}'
            | '\u{e0000}'..='\u{e007f}')
}

/// A file as it was saved, as a program expects it: no byte-order mark, UTF-16 turned into UTF-8,
/// CRLF turned into LF. All else is untouched, as is binary data. A clean file is not copied.
pub fn decode(bytes: Vec<u8>) -> Vec<u8> {
    if is_binary(&bytes) {
        return bytes;
    }
    let mut bytes = match without_mark(&bytes) {
        Cow::Borrowed(rest) if rest.len() == bytes.len() => bytes,
        unmarked => unmarked.into_owned(),
    };
    if let Some(first) = memchr::memchr(b'\r', &bytes) {
        let mut kept = first;
        for at in first..bytes.len() {
            if !bytes[at..].starts_with(b"\r\n") {
                bytes[kept] = bytes[at];
                kept += 1;
            }
        }
        bytes.truncate(kept);
    }
    bytes
}

/// As [`decode`], and also with no blanks at the end of a line, and a final newline unless empty.
pub fn tidy(bytes: Vec<u8>) -> Vec<u8> {
    if is_binary(&bytes) {
        return bytes;
    }
    let mut bytes = decode(bytes);
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    let mut kept = 0;
    for at in 0..bytes.len() {
        if bytes[at] == b'\n' {
            while matches!(bytes[..kept].last(), Some(b' ' | b'\t' | b'\r')) {
                kept -= 1;
            }
        }
        bytes[kept] = bytes[at];
        kept += 1;
    }
    bytes.truncate(kept);
    bytes
}

/// Some contests give their largest inputs as raw integers. Text has no zero byte, except in UTF-16.
fn is_binary(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_none() && memchr::memchr(0, bytes).is_some()
}

/// What follows a byte-order mark, as UTF-8. Bytes with no mark are returned as they are.
pub(crate) fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        None => Cow::Borrowed(bytes),
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, _)) => {
            let (text, _) = encoding.decode_with_bom_removal(bytes);
            Cow::Owned(text.into_owned().into_bytes())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_escapes_all_that_could_act_or_hide() {
        assert_eq!(printable(b"\x1b[2J\r\0\x7f\xff"), r"\x1b[2J\r\x00\x7f\xff");
        assert_eq!(
            printable("a\u{202e}b\u{9b}\u{a0}\u{feff}".as_bytes()),
            r"a\u{202e}b\u{9b}\u{a0}\u{feff}"
        );
        assert_eq!(printable("Да\t是 \\\n".as_bytes()), "Да\t是 \\\n");
    }

    #[test]
    fn decode_undoes_every_way_of_saving() {
        let saved: [&[u8]; 4] = [
            b"1 \r\n\xc3\xa9",
            b"\xef\xbb\xbf1 \n\xc3\xa9",
            b"\xff\xfe1\0 \0\r\0\n\0\xe9\0",
            b"\xfe\xff\x001\0 \0\n\0\xe9",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes.to_vec()), "1 \né".as_bytes());
        }
        assert_eq!(decode(b"\xff\xfe".to_vec()), b"");
    }

    #[test]
    fn decode_leaves_other_bytes_alone_and_in_place() {
        let bytes = b"a\rb\xff\n".to_vec();
        let address = bytes.as_ptr();
        let decoded = decode(bytes);
        assert_eq!(decoded, b"a\rb\xff\n");
        assert_eq!(decoded.as_ptr(), address);
    }

    #[test]
    fn tidy_keeps_empty_lines_and_leading_blanks() {
        assert_eq!(tidy(b"1 \t\r\n \n  2 3 ".to_vec()), b"1\n\n  2 3\n");
        assert_eq!(tidy(Vec::new()), b"");
    }
}
