//! A user's text in a picture, a page or a report.

/// The first `most` characters, and dots for any others.
pub(crate) fn cut_short(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// Text for the content of an HTML or SVG element, or for an attribute in double quotes.
pub(crate) fn markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
