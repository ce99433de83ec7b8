//! A judge's test data: for each board, a file with its text and a file with its answer.
//!
//! Those have no place for other fields, so the whole records go into one JSON Lines file beside
//! them, in which line `i` is case `i`.

use xxhash_rust::xxh3::Xxh3;

use super::staging::Staging;
use super::{Folder, Layout, LayoutError, complete};
use crate::batch::feed::Feed;
use crate::batch::formatter::{Content, Formatter, Pages};
use crate::batch::stage::Stage;
use crate::batch::writer::Writer;
use crate::buffer::Buffer;
use crate::format::fields::{Field, Fields, Selection};
use crate::grid::Size;
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Backend, Board, Format, Job, Output, Puzzle, PuzzleKind, Result, Summary};

/// Six digits name a case.
const MAX_CASES: u64 = 1_000_000;

/// Where a judge looks for its cases.
pub(super) struct Places {
    pub(super) folder: &'static str,
    pub(super) answer_extension: &'static str,
    pub(super) records: &'static str,
}

pub(super) const OJ: Places = Places { folder: "test", answer_extension: "out", records: "cases.jsonl" };

impl Places {
    /// The files of a case's input and of its answer.
    pub(super) fn files(&self, case: u64) -> [String; 2] {
        ["in", self.answer_extension].map(|extension| format!("{}/{case:06}.{extension}", self.folder))
    }
}

pub(super) struct Case {
    pub(super) size: Size,
    /// The largest letter or id.
    pub(super) largest: u8,
    text: String,
    /// Its JSON, if it is no whole number.
    answer: Result<u64, String>,
}

/// What has been written.
pub(super) struct Written {
    pub(super) summary: Summary,
    pub(super) puzzle: PuzzleKind,
    /// The shortest side of any board, and the longest.
    pub(super) sides: (usize, usize),
    pub(super) are_square: bool,
    pub(super) largest: u8,
    /// The smallest case in which something is removed, or else the smallest.
    pub(super) example: u64,
    /// Of the text of all boards.
    pub(super) hash: Xxh3,
}

pub(super) fn check_count(layout: Layout, cases: u64) -> Result<(), LayoutError> {
    if cases <= MAX_CASES { Ok(()) } else { Err(LayoutError::TooManyCases { layout, limit: MAX_CASES }) }
}

pub(super) fn write(
    job: &Job<'_>,
    feed: impl Feed,
    folder: &Folder,
    places: &Places,
    staging: &Staging,
) -> Result<Written> {
    let records = Formatter::new(job.backend, Content::Copied(Format::Jsonl), folder.dropped.clone(), false);
    let mut writer =
        Writer::open(Output::path(staging.path(places.records)?), None, Some(Format::Jsonl), feed.inputs())?;
    let (mut count, mut found, mut example_rank) = (0, None, (true, usize::MAX));
    let summary = feed.run(&Cutting { backend: job.backend, records }, |origin, (cases, pages)| {
        writer.write(origin, pages)?;
        check_count(folder.layout, count + cases.len() as u64)?;
        let written = found.get_or_insert_with(|| Written {
            summary: Summary::default(),
            puzzle: origin.puzzle,
            sides: (usize::MAX, 0),
            are_square: true,
            largest: 0,
            example: 0,
            hash: Xxh3::new(),
        });
        for Case { size, largest, text, answer } in cases.drain(..) {
            folder.check_stop()?;
            let answer = answer.map_err(|found| LayoutError::NotANumber { board: count + 1, found })?;
            let [input_file, answer_file] = places.files(count);
            written.hash.update(text.as_bytes());
            staging.write(&input_file, text)?;
            staging.write(&answer_file, format!("{answer}\n"))?;
            let (rows, cols, (shortest, longest)) = (size.rows(), size.cols(), written.sides);
            written.sides = (shortest.min(rows).min(cols), longest.max(rows).max(cols));
            written.are_square &= rows == cols;
            written.largest = written.largest.max(largest);
            let rank = (answer == 0, size.cells());
            if rank < example_rank {
                (written.example, example_rank) = (count, rank);
            }
            count += 1;
        }
        Ok(())
    })?;
    writer.commit()?;
    Ok(Written { summary, ..found.ok_or(LayoutError::NoBoards)? })
}

struct Cutting {
    backend: Backend,
    records: Formatter,
}

impl Stage for Cutting {
    type Product = (Vec<Case>, Pages);

    fn selection(&self) -> &Selection {
        self.records.selection()
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        (cases, pages): &mut Self::Product,
    ) {
        complete::<P>(solver, boards, fields);
        boards.for_each_grid::<P>(self.backend, &mut |_| true, &mut |place, grid| {
            let mut json = Buffer::default();
            fields.get(place, Field::Answer).write(&mut json);
            // A judge compares text, so `14.0` and `"14"` become `14`.
            let json = String::from_utf8_lossy(&json);
            let number =
                json.trim_matches('"').parse::<f64>().ok().and_then(|number| number.to_string().parse().ok());
            let answer = number.ok_or_else(|| json.into());
            let largest = grid.rows().flatten().fold(0, |largest, &cell| cell.max(largest));
            let text = Board::<P>::from_valid_cells(grid.size, grid.to_padded()).to_string();
            cases.push(Case { size: grid.size, largest, text, answer });
        });
        self.records.process::<P>(solver, boards, fields, pages);
    }

    fn finish(&self, (_, pages): &mut Self::Product) {
        self.records.finish(pages);
    }

    fn weight((_, pages): &Self::Product) -> usize {
        2 * Formatter::weight(pages)
    }
}
