//! Which rows of a table are claims. Passing over one by mistake would shift all that follow it.

use crate::Cause;
use crate::format::Fault;
use crate::format::csv::Header;
use crate::format::csv::split::{PIPE, next_record};
use crate::format::lines::{Line, Lines, Stop};

#[derive(Debug)]
pub(super) struct Table {
    pub(super) header: Header,
    /// Whether the last row was the header. Only there are dashes a rule, and not a claim.
    is_under_header: bool,
}

impl Table {
    pub(super) fn new(header: Header) -> Self {
        Self { header, is_under_header: true }
    }

    /// Takes the next row, and returns it if it is a claim.
    pub(super) fn next<'a>(
        &mut self,
        lines: &mut Lines<'a>,
        has_ids: bool,
    ) -> Result<Option<Line<'a>>, Stop> {
        let header = &self.header;
        let row = next_record(header.separator, lines)?;
        let names = header.names_in(row.text);
        let is_header = names.is_some_and(|names| names > 1);
        let is_rule = std::mem::replace(&mut self.is_under_header, is_header)
            && header.is_rule(row.text)
            && (header.separator == PIPE || memchr::memmem::find(row.text, b"---").is_some());
        // Among claims that go by their order, an empty row holds a place.
        let is_claim = if names == Some(0) { !has_ids } else { !is_header && !is_rule };
        Ok((is_claim && row.text.trim_ascii() != b"```").then_some(row))
    }

    /// Refuses a row that repeats a header of one name.
    pub(super) fn check(&self, row: Line<'_>) -> Result<(), Fault> {
        const UNCLEAR: &str =
            "this could be the header again or a claim; remove the row, or give the claims ids";
        let is_alone = self.header.names().filter(|name| !name.is_empty()).nth(1).is_none();
        if is_alone && self.header.names_in(row.text) == Some(1) {
            return Err(Fault::at(row, Cause::BadRecord(UNCLEAR.into())));
        }
        Ok(())
    }
}
