//! A Hugging Face dataset: three splits, each in shards.
//!
//! A board's split follows from its fingerprint, so no board is in two splits, and that takes no memory.

use std::sync::OnceLock;

use super::staging::Staging;
use super::{Folder, LayoutError, card, complete};
use crate::batch::feed::Feed;
use crate::batch::formatter::{Content, Formatter, Pages};
use crate::batch::stage::{Origin, Stage};
use crate::batch::writer::Writer;
use crate::dataset::question;
use crate::dataset::stats::{Counter, Counts};
use crate::format::fields::{Fields, Selection};
use crate::solver::Solver;
use crate::strip::{Batch, Boards};
use crate::{Backend, Format, Job, Output, Puzzle, Result, Summary};

pub(super) const SPLITS: [&str; 3] = ["train", "validation", "test"];

/// A shard ends once it has this many boards, or this many bytes before any compression.
const SHARD_BOARDS: u64 = 500_000;
const SHARD_BYTES: usize = 512 << 20;

pub(super) fn write(
    job: &Job<'_>,
    feed: impl Feed,
    folder: &Folder,
    command: &str,
    staging: &Staging,
) -> Result<Summary> {
    let format = folder.format.unwrap_or(Format::Parquet);
    let stage = Splitter {
        backend: job.backend,
        has_prompts: folder.has_prompts,
        counter: Counter::new(job.backend),
        formatter: Formatter::new(job.backend, Content::Copied(format), folder.dropped.clone(), false),
        pinned: OnceLock::new(),
    };
    let mut splits = SPLITS.map(|name| Split { name, format, staging, boards: 0, shards: 0, open: None });
    let summary = feed.run(&stage, |origin, product| {
        folder.check_stop()?;
        stage.counter.absorb(origin, &mut product.counts)?;
        splits.iter_mut().zip(&mut product.shares).try_for_each(|(split, share)| split.write(origin, share))
    })?;
    splits.iter_mut().try_for_each(Split::close_shard)?;
    let stats = stage.counter.into_stats(job);
    let puzzle = stats.puzzle.ok_or(LayoutError::NoBoards)?;
    let card = card::Card {
        puzzle,
        stats: &stats,
        splits: splits.map(|split| split.boards),
        folder,
        format,
        command,
    };
    staging.write("README.md", card.to_string())?;
    Ok(summary)
}

struct Splitter {
    backend: Backend,
    has_prompts: bool,
    counter: Counter,
    formatter: Formatter,
    /// The first three distinct boards go to a split each, so that a small dataset has them all.
    /// A feed's first batch is always processed before any other.
    pinned: OnceLock<Vec<u64>>,
}

#[derive(Default)]
struct Product {
    counts: Counts,
    shares: [Share; 3],
}

/// One split's part of a product.
#[derive(Default)]
struct Share {
    pages: Pages,
    boards: u64,
    bytes: usize,
    batch: Batch,
    fields: Fields,
}

impl Stage for Splitter {
    type Product = Product;

    fn selection(&self) -> &Selection {
        self.formatter.selection()
    }

    fn needs_canonical(&self) -> bool {
        true
    }

    fn needs_steady_cuts(&self) -> bool {
        true
    }

    fn process<P: Puzzle>(
        &self,
        solver: &mut Solver,
        boards: &Boards<'_>,
        fields: &mut Fields,
        product: &mut Product,
    ) {
        let Product { counts, shares } = product;
        complete::<P>(solver, boards, fields);
        self.counter.process::<P>(solver, boards, fields, counts);
        if self.has_prompts {
            question::add::<P>(self.backend, boards, fields);
        }
        let pinned = self.pinned.get_or_init(|| {
            self.formatter.fix_columns::<P>(solver, boards, fields);
            first_distinct(&counts.fingerprints)
        });
        let mut walk = boards.walk();
        while let Some((place, strip, cursor)) = walk.next() {
            let fingerprint = counts.fingerprints[place];
            // Eight boards in ten are for training.
            let by_chance = (fingerprint % 10).saturating_sub(7) as usize;
            let share = &mut shares[pinned.iter().position(|&it| it == fingerprint).unwrap_or(by_chance)];
            share.fields.copy(share.batch.len(), fields, place);
            P::copy(strip, cursor, &mut share.batch);
        }
        for Share { pages, boards, bytes, batch, fields } in
            shares.iter_mut().filter(|share| share.batch.len() > 0)
        {
            self.formatter.process::<P>(solver, &batch.boards(), fields, pages);
            (*boards, *bytes) = (*boards + batch.len() as u64, Formatter::weight(pages));
            batch.clear();
            fields.clear();
        }
    }

    fn finish(&self, product: &mut Product) {
        product.shares.iter_mut().for_each(|share| self.formatter.finish(&mut share.pages));
    }

    fn weight(product: &Product) -> usize {
        product.shares.iter().map(|share| share.bytes).sum()
    }
}

fn first_distinct(fingerprints: &[u64]) -> Vec<u64> {
    let mut distinct = Vec::new();
    for fingerprint in fingerprints {
        if distinct.len() < SPLITS.len() && !distinct.contains(fingerprint) {
            distinct.push(*fingerprint);
        }
    }
    distinct
}

struct Split<'a> {
    name: &'static str,
    format: Format,
    staging: &'a Staging,
    boards: u64,
    shards: usize,
    open: Option<Shard>,
}

struct Shard {
    writer: Writer<'static>,
    boards: u64,
    bytes: usize,
}

impl Split<'_> {
    fn write(&mut self, origin: Origin<'_>, portion: &mut Share) -> Result<()> {
        let (boards, bytes) = (std::mem::take(&mut portion.boards), std::mem::take(&mut portion.bytes));
        if boards == 0 {
            return Ok(());
        }
        let shard = match &mut self.open {
            Some(shard) => shard,
            closed => {
                let path =
                    self.staging.path(&format!("data/{}-{:05}.{}", self.name, self.shards, self.format))?;
                self.shards += 1;
                closed.insert(Shard {
                    writer: Writer::open(Output::path(path), None, Some(self.format), &[])?,
                    boards: 0,
                    bytes: 0,
                })
            }
        };
        shard.writer.write(origin, &mut portion.pages)?;
        (self.boards, shard.boards, shard.bytes) =
            (self.boards + boards, shard.boards + boards, shard.bytes + bytes);
        if shard.boards >= SHARD_BOARDS || shard.bytes >= SHARD_BYTES { self.close_shard() } else { Ok(()) }
    }

    fn close_shard(&mut self) -> Result<()> {
        self.open.take().map_or(Ok(()), |shard| shard.writer.commit())
    }
}
