//! The writer of CSV and TSV.

use super::header::has_lone_parenthesis;
use super::value::needs_guard;
use crate::buffer::Buffer;
use crate::format::decimal::push_side;
use crate::format::fields::Value;
use crate::format::jsonl::{unquote, write_rows};
use crate::format::table::{Heading, Schema, Table};
use crate::simd::dispatch;

pub(crate) fn write_header(schema: &Schema, delimiter: u8, out: &mut Buffer) {
    for heading in &schema.headings {
        let name = heading.name().as_bytes();
        write_cell(name, needs_guard(name), has_lone_parenthesis(name), out);
        out.push(&[delimiter]);
    }
    end_row(out);
}

pub(crate) fn write(table: &Table, schema: &Schema, delimiter: u8, out: &mut Buffer) {
    let mut columns: Vec<_> = schema.headings.iter().map(|heading| table.values(heading.name())).collect();
    dispatch!(table.backend, simd => {
        for grid in table.grids() {
            for (heading, values) in schema.headings.iter().zip(&mut columns) {
                match (heading, grid) {
                    (Heading::Field(..), _) => write_value(values.next().unwrap_or(Value::Absent), out),
                    (_, None) => {}
                    (Heading::Rows, Some(grid)) => push_side(grid.size.rows(), out),
                    (Heading::Cols, Some(grid)) => push_side(grid.size.cols(), out),
                    (Heading::Board, Some(grid)) if delimiter == b'\t' => {
                        write_rows(simd, schema.puzzle, grid, *b"\"", out);
                    }
                    (Heading::Board, Some(grid)) => {
                        out.push(b"\"");
                        write_rows(simd, schema.puzzle, grid, *b"\"\"", out);
                        out.push(b"\"");
                    }
                }
                out.push(&[delimiter]);
            }
            end_row(out);
        }
    });
}

/// Replaces the last delimiter.
#[inline(always)]
fn end_row(out: &mut Buffer) {
    out.set_len(out.len() - 1);
    out.push(b"\n");
}

#[inline(always)]
fn write_value(value: Value<'_>, out: &mut Buffer) {
    match value {
        Value::Json(json) => match unquote(json) {
            Some(text) => write_text(text.as_bytes(), out),
            None => write_cell(json, false, false, out),
        },
        _ => value.write(out),
    }
}

/// Writes a string so that a spreadsheet takes it for text.
pub(crate) fn write_text(text: &[u8], out: &mut Buffer) {
    write_cell(text, needs_guard(text), false, out);
}

/// Quotes a cell that any spreadsheet could split, whichever delimiter it expects, or could trim to less.
fn write_cell(text: &[u8], is_guarded: bool, needs_quotes: bool, out: &mut Buffer) {
    let is_bare = !needs_quotes
        && !text.is_empty()
        && text.trim_ascii() == text
        && !text.iter().any(|byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\n' | b'\r'));
    let quote: &[u8] = if is_bare { b"" } else { b"\"" };
    out.push(quote);
    out.push(if is_guarded { b"'" } else { b"" });
    let (_, _, len) = csv_core::quote(text, out.room(2 * text.len()), b'"', b'"', true);
    out.advance(len);
    out.push(quote);
}
