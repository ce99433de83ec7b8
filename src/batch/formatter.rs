//! The stage of `solve` and `convert`: batches in, bytes out.

use std::sync::{Arc, OnceLock};

pub(crate) use super::pages::Pages;
use super::stage::Stage;
use crate::format::compression::Compression;
use crate::format::fields::{Fate, Field, Fields, Selection, Value};
use crate::format::table::Schema;
use crate::format::{answers, jsonl, packed, text};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Backend, Cause, Format, Output, Puzzle};

/// What a job writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Answers,
    /// Records with the kernel's answers and rounds.
    Solved(Format),
    /// Records as they were read.
    Copied(Format),
}

impl Content {
    pub(crate) fn format(self) -> Option<Format> {
        match self {
            Self::Answers => None,
            Self::Solved(format) | Self::Copied(format) => Some(format),
        }
    }
}

/// Turns batches into bytes, on any thread.
pub(crate) struct Formatter {
    backend: Backend,
    content: Content,
    selection: Selection,
    copies_answers: bool,
    /// Dropped fields that a batch may still carry: solved ones, and answers bound for their own file.
    left_out: Vec<Field>,
    /// A table's columns, which are the same in every file that these pages go to.
    schema: Arc<OnceLock<Schema>>,
    compressions: [Option<Compression>; 2],
}

impl Formatter {
    pub(crate) fn new(
        backend: Backend,
        content: Content,
        dropped: Vec<String>,
        copies_answers: bool,
    ) -> Self {
        let named = Selection { dropped, ..Selection::NOTHING };
        let is_dropped = |field: Field| named.drops(field.name().as_bytes());
        let fate = |field: Field| match content {
            _ if field == Field::Answer && copies_answers => Fate::Keep,
            Content::Solved(_) if field != Field::Id => Fate::Drop,
            Content::Answers => Fate::Drop,
            _ if is_dropped(field) => Fate::Drop,
            Content::Copied(Format::Text) => Fate::Refuse,
            _ => Fate::Keep,
        };
        let (others, longest) = match content.format() {
            None => (Fate::Drop, 0),
            Some(Format::Jsonl | Format::Csv | Format::Tsv | Format::Parquet) => (Fate::Keep, usize::MAX),
            Some(Format::Text) => (Fate::Refuse, usize::MAX),
            Some(Format::Packed) => (Fate::Refuse, packed::LONGEST_FIELD),
        };
        let (known, left_out) =
            (Field::ALL.map(fate), Field::ALL.into_iter().filter(|&field| is_dropped(field)).collect());
        Self {
            backend,
            content,
            selection: Selection { known, others, longest, cells: content != Content::Answers, ..named },
            copies_answers,
            left_out,
            schema: Arc::default(),
            compressions: [None; 2],
        }
    }

    /// Compresses pages as these outputs need them. Otherwise their writer has to, on one thread.
    pub(crate) fn compressing_for(self, main: &Output<'_>, answers: Option<&Output<'_>>) -> Self {
        Self { compressions: [main.compression(), answers.and_then(Output::compression)], ..self }
    }

    /// Fixes a table's columns by these records, rather than by the first to be written.
    pub(crate) fn fix_columns<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
    ) {
        let mut pages = Pages::default();
        self.process::<P>(solver, boards, fields, &mut pages);
        self.schema.get_or_init(|| Schema::of(&pages.table, P::KIND));
    }

    fn writes_table(&self) -> bool {
        matches!(self.content.format(), Some(Format::Csv | Format::Tsv | Format::Parquet))
    }
}

impl Stage for Formatter {
    type Product = Pages;

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn needs_canonical(&self) -> bool {
        self.content.format() == Some(Format::Packed)
    }

    fn needs_steady_cuts(&self) -> bool {
        self.writes_table() || self.compressions != [None; 2]
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        pages: &mut Pages,
    ) {
        let Some(format) = self.content.format() else {
            return answers::write(self.backend, solver.answers::<P>(boards), &mut pages.main);
        };
        if self.content == Content::Solved(format) {
            fields.set_outcomes(solver.outcomes::<P>(boards));
        }
        if self.copies_answers {
            for answer in (0..boards.len).map(|board| fields.get(board, Field::Answer)) {
                pages.has_answers |= answer != Value::Absent;
                answer.write(&mut pages.answers);
                pages.answers.push(b"\n");
            }
        }
        self.left_out.iter().for_each(|&field| fields.remove(field));
        match format {
            Format::Text => text::write::<P>(self.backend, boards, &mut pages.main),
            Format::Jsonl => jsonl::write::<P>(self.backend, boards, fields, &mut pages.main),
            Format::Packed => packed::write_block::<P>(boards, fields, &mut pages.main),
            Format::Csv | Format::Tsv | Format::Parquet => {
                pages.table.push::<P>(self.backend, boards, fields);
            }
        }
    }

    fn mark_invalid(&self, id: &[u8], cause: &Cause, pages: &mut Pages) {
        match self.content {
            Content::Answers => pages.main.push(answers::INVALID),
            _ if self.writes_table() => {
                let outcomes = [Field::Answer, Field::Rounds].into_iter();
                pages.table.push_invalid(id, outcomes.filter(|field| !self.left_out.contains(field)));
            }
            _ => jsonl::write_invalid(id, cause, &mut pages.main),
        }
    }

    fn finish(&self, pages: &mut Pages) {
        pages.schema = Arc::clone(&self.schema);
        // The writer meets a refusal again, and knows which board to name.
        let _ = pages.lay_out(self.content.format(), 0);
        pages.compress(self.compressions);
    }

    fn weight(pages: &Pages) -> usize {
        pages.weight()
    }
}
