//! Users' text in commands and on terminals, where it must stay text.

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

/// Like [`word`], and so that no program takes the path for an option.
pub fn path(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().to_string_lossy();
    word(&if path.starts_with('-') { format!("./{path}") } else { path.into() })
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
