//! Keeps a user's text from becoming anything else.

/// The most characters of a user's text that are shown.
const LONGEST: usize = 80;

/// One short line, with an escape for whatever could move the cursor, reorder the line or hide.
pub(super) fn one_line(text: &str) -> String {
    let show = |character: char| {
        if character.is_ascii_graphic() { character.into() } else { character.escape_debug().to_string() }
    };
    let ellipsis = text.chars().nth(LONGEST).map(|_| "...".into());
    text.chars().take(LONGEST).map(show).chain(ellipsis).collect()
}

/// Text for the content of an HTML or SVG element, or for an attribute in double quotes.
pub(crate) fn markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
