//! Users' text in commands and on terminals, where it must stay text.

use std::ffi::OsStr;
use std::path::Path;

/// Quotes `text` so that a POSIX shell takes it as one word and runs nothing.
///
/// ```
/// assert_eq!(bitfall::shell::word("a b's"), r"'a b'\''s'");
/// ```
#[must_use]
pub fn word(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-./+,:@".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// Like [`word`], for a command that is shown to be pasted. What is not [`printable`] is spelled in octal.
///
/// ```
/// assert_eq!(bitfall::shell::visible_word("a\x1b"), r#""$(printf 'a\033')""#);
/// ```
pub fn visible_word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref();
    if let Some(text) = text.to_str().filter(|&text| printable(text) == text) {
        return word(text);
    }
    let spell = |&byte: &u8| {
        let is_plain = byte.is_ascii_alphanumeric() || b"./_ ".contains(&byte);
        if is_plain { char::from(byte).into() } else { format!("\\{byte:03o}") }
    };
    format!("\"$(printf '{}')\"", text.as_encoded_bytes().iter().map(spell).collect::<String>())
}

/// Like [`visible_word`], and so that no program takes the path for an option.
pub fn path(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    visible_word(Path::new(if is_like_option { "." } else { "" }).join(path))
}

/// Escapes whatever in `text` could move the cursor, start a line, reorder one or hide.
#[must_use]
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\\' | '\'' | '"' | '\t' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}
