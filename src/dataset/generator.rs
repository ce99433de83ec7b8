//! A recipe as a feed of boards.
//!
//! Where boards can be rejected, it alternates between two passes over a stretch of indices. The
//! first finds the attempts to keep; the second draws them again, in full batches, for the stage.

use std::ops::Range;

use super::fingerprints::{self, FingerprintSet};
use super::plan::Plan;
use super::recipe::Filter;
use super::studio::{Find, IsFresh, Pick, Studio};
use super::{Recipe, RecipeError, minimal, question};
use crate::batch::feed::{Feed, Halt, Task};
use crate::batch::pipeline::Pipeline;
use crate::batch::stage::Origin;
use crate::format::fields::{Field, Fields};
use crate::strip::BATCH_LEN;
use crate::{Error, Input, Job, Progress, Puzzle, Result, Shard, Summary};

/// About the most cells in a chunk that has more than one batch.
const CHUNK_CELLS: usize = 4 << 20;

/// The most indices in a stretch. The first ones are shorter, so that output starts soon.
const STRETCH: u64 = 1 << 20;

pub(super) struct Generator<'a, P: Puzzle> {
    job: &'a Job<'a>,
    recipe: &'a Recipe<P>,
    pub(super) plan: Plan<P>,
    excluded: Vec<Input<'static>>,
    /// Whether each board gets a `question` field.
    pub(super) has_prompts: bool,
}

impl<'a, P: Puzzle> Generator<'a, P> {
    pub(super) fn new(job: &'a Job<'a>, recipe: &'a Recipe<P>) -> Result<Self> {
        let plan = Plan::new(recipe)?;
        if job.shard != Shard::WHOLE {
            plan.check_divisible(recipe)?;
        }
        let excluded = recipe.excluded.iter().map(Input::path).collect();
        Ok(Self { job, recipe, plan, excluded, has_prompts: false })
    }
}

impl<P: Puzzle> Feed for Generator<'_, P> {
    fn inputs(&self) -> &[Input<'_>] {
        &self.excluded
    }

    fn drive(self, task: &dyn Task) -> Result<Summary, Halt> {
        let Self { job, recipe, plan, excluded, has_prompts } = self;
        let excluded = fingerprints::of_files::<P>(job, excluded)?;
        let seen = (recipe.is_unique && plan.census.is_none()).then(FingerprintSet::default);
        let indices = plan.share(job.shard);
        let mut run = Run {
            job,
            task,
            has_prompts,
            plan: &plan,
            excluded: &excluded,
            seen,
            indices: indices.clone(),
            passed: 0,
            written: 0,
        };
        let len = indices.end - indices.start;
        if recipe.is_minimal {
            let picks = minimal::suite(&plan, job.backend, &|it| !excluded.contains(&it))?;
            run.write(Picks::Listed(&picks))?;
        } else if plan.is_sifted {
            while run.passed < len && run.written < plan.count {
                let stretch = (3 * run.passed).clamp(BATCH_LEN as u64, STRETCH).min(len - run.passed);
                let first = indices.start + run.passed;
                let mut picks = run.sift(first..first + stretch)?;
                picks.truncate(usize::try_from(plan.count - run.written).unwrap_or(usize::MAX));
                run.write(Picks::Listed(&picks))?;
            }
            if run.written == 0 && plan.count > 0 && len == plan.len {
                return Err(RecipeError::NoneKept { boards: plan.len }.into());
            }
        } else {
            run.write(Picks::First(len))?;
        }
        Ok(Summary { boards: run.written, ..Summary::default() })
    }
}

#[derive(Clone, Copy)]
enum Picks<'a> {
    /// The first attempt at each of so many boards, from the next index on.
    First(u64),
    Listed(&'a [Pick]),
}

struct Run<'a, P: Puzzle> {
    job: &'a Job<'a>,
    task: &'a dyn Task,
    has_prompts: bool,
    plan: &'a Plan<P>,
    excluded: &'a FingerprintSet,
    /// The boards so far, if none may be repeated.
    seen: Option<FingerprintSet>,
    /// The shard's indices, and how many of them have been gone through.
    indices: Range<u64>,
    passed: u64,
    written: u64,
}

/// Splits a range into pieces of `len`.
fn pieces(range: Range<u64>, len: usize) -> impl Iterator<Item = Range<u64>> {
    range.clone().step_by(len).map(move |start| start..range.end.min(start.saturating_add(len as u64)))
}

impl<P: Puzzle> Run<'_, P> {
    /// The attempts to keep, in order.
    fn sift(&mut self, stretch: Range<u64>) -> Result<Vec<Pick>> {
        let Self { job, plan, excluded, .. } = *self;
        let is_fresh = |fingerprint| !excluded.contains(&fingerprint);
        let needs_fingerprints = self.seen.is_some() || !excluded.is_empty();
        // A search can be slow, so even a short stretch is shared out.
        let longest = if plan.census.is_some() { 16 * BATCH_LEN } else { BATCH_LEN };
        let mut chunks =
            pieces(stretch.clone(), ((stretch.end - stretch.start) as usize / 64).clamp(1, longest));
        let (mut picks, mut redrawer) = (Vec::new(), Studio::new(plan, job.backend));
        Pipeline {
            threads: job.threads,
            new_worker: &|| Studio::new(plan, job.backend),
            new_result: &Sifted::default,
            next: &mut |_, _| Ok(chunks.next()),
            work: &|studio, chunk, sifted, _| {
                let is_fresh = needs_fingerprints.then_some::<IsFresh<'_>>(&is_fresh);
                sifted.end = chunk.end;
                if plan.census.is_some() {
                    for batch in pieces(chunk, BATCH_LEN) {
                        sifted.finds.extend(
                            studio.judge(batch.map(Pick::first), is_fresh).filter(|find| find.has_passed),
                        );
                    }
                } else {
                    sifted.finds.extend(chunk.map(|index| Find::wanted(Pick::first(index))));
                    studio.search(&mut sifted.finds, is_fresh);
                }
            },
            deliver: &mut |sifted| {
                for find in sifted.finds.drain(..) {
                    picks.push(self.admit(find, &mut redrawer)?);
                }
                self.passed = sifted.end - self.indices.start;
                self.report(self.written + picks.len() as u64);
                Ok::<_, Error>(())
            },
        }
        .run()?;
        Ok(picks)
    }

    /// Takes the next board. Only here, in order, can a repeat be told from the board that it repeats.
    fn admit(&mut self, mut find: Find, studio: &mut Studio<'_, P>) -> Result<Pick, RecipeError> {
        if let Some(seen) = &mut self.seen
            && find.has_passed
            && !seen.insert(find.fingerprint)
        {
            find = Find::wanted(find.pick.later(1));
            studio.search(
                std::slice::from_mut(&mut find),
                Some(&|it| !seen.contains(&it) && !self.excluded.contains(&it)),
            );
            seen.insert(find.fingerprint);
        }
        let wanted =
            match (self.plan.filter != Filter::default(), self.seen.is_some() || !self.excluded.is_empty()) {
                (true, true) => "are new and pass the filters",
                (true, false) => "pass the filters",
                (false, _) => "are new",
            };
        let (attempts, profile) = (self.plan.max_attempts(), self.plan.profile);
        find.has_passed.then_some(find.pick).ok_or(RecipeError::TooRare {
            index: find.pick.index,
            attempts,
            profile,
            wanted,
        })
    }

    /// Draws and solves boards, and takes them through the stage.
    fn write(&mut self, picks: Picks<'_>) -> Result<(), Halt> {
        let Self { job, task, has_prompts, plan, .. } = *self;
        let first_id = self.indices.start + self.written;
        let len = match picks {
            Picks::First(len) => len,
            Picks::Listed(picks) => picks.len() as u64,
        };
        let batches = (CHUNK_CELLS / BATCH_LEN / P::limits(&plan.sizes).0).clamp(1, 32);
        let mut chunks = pieces(0..len, batches * BATCH_LEN);
        Pipeline {
            threads: job.threads,
            new_worker: &|| (Studio::new(plan, job.backend), Fields::default()),
            new_result: &|| (task.new_product(), 0),
            next: &mut |_, _| Ok(chunks.next()),
            work: &|(studio, fields), chunk, part, flush| {
                for batch in pieces(chunk.clone(), BATCH_LEN) {
                    match picks {
                        Picks::First(_) => {
                            studio.draw(batch.clone().map(|board| Pick::first(first_id + board)));
                        }
                        Picks::Listed(picks) => {
                            studio.draw(picks[batch.start as usize..batch.end as usize].iter().copied());
                        }
                    }
                    fields.clear();
                    if plan.census.is_some() {
                        fields.set_integers(Field::Id, studio.picks.iter().map(|pick| pick.index));
                    } else {
                        fields.set_integers(Field::Id, first_id + batch.start..first_id + batch.end);
                    }
                    let boards = studio.batch.boards();
                    fields.set_outcomes(studio.solver.outcomes::<P>(&boards));
                    if has_prompts {
                        question::add::<P>(job.backend, &boards, fields);
                    }
                    part.0.add(P::KIND, &mut studio.solver, &boards, fields);
                    part.1 += boards.len as u64;
                    if batch.end == chunk.end {
                        part.0.finish();
                    } else if part.0.is_heavy() {
                        part.0.finish();
                        if !flush(part) {
                            return;
                        }
                    }
                }
            },
            deliver: &mut |(product, boards)| {
                product.deliver(Origin::generated(P::KIND, self.written))?;
                self.written += std::mem::take(boards);
                if let Picks::First(_) = picks {
                    self.passed = self.written;
                    self.report(self.written);
                }
                Ok(())
            },
        }
        .run()
    }

    fn report(&self, boards: u64) {
        let boards = boards.min(self.plan.count);
        // A filtered list ends with its indices or at its count, whichever comes first.
        let by_count = u128::from(boards) * u128::from(self.plan.len) / u128::from(self.plan.count.max(1));
        let steps = Some((self.passed.max(by_count as u64), self.indices.end - self.indices.start));
        self.job.report(Progress {
            done: Summary { boards, ..Summary::default() },
            total_bytes: None,
            steps,
        });
    }
}

/// What a chunk of indices has yielded, and where it ends.
#[derive(Default)]
struct Sifted {
    finds: Vec<Find>,
    end: u64,
}
