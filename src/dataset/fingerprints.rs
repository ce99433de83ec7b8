//! Telling boards apart by their hashes.
//!
//! Equal boards have equal fingerprints, so a repeat is never missed. Two different boards share
//! one about once in 2^64 pairs, which costs `gen` no more than a needless redraw.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use crate::batch::feed::Feed;
use crate::batch::scan::Scan;
use crate::batch::stage::Stage;
use crate::format::fields::{Fields, Selection};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Input, Job, Puzzle, Result};

pub(super) type FingerprintSet = HashSet<u64, BuildHasherDefault<Unhashed>>;
pub(super) type FingerprintMap<T> = HashMap<u64, T, BuildHasherDefault<Unhashed>>;

/// A fingerprint is a hash already.
#[derive(Default)]
pub(super) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only fingerprints are keys");
    }

    fn write_u64(&mut self, fingerprint: u64) {
        self.0 = fingerprint;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Appends the fingerprint of each board, in order. The boards must be in canonical form.
pub(super) fn append<P: Puzzle>(boards: &Boards<'_>, fingerprints: &mut Vec<u64>) {
    let mut walk = boards.walk();
    while let Some((_, strip, cursor)) = walk.next() {
        fingerprints.push(P::fingerprint(strip, cursor));
    }
}

/// The fingerprints of the boards in some files, which must all be of puzzle `P`.
pub(super) fn of_files<P: Puzzle>(job: &Job<'_>, inputs: Vec<Input<'_>>) -> Result<FingerprintSet> {
    let mut all = FingerprintSet::default();
    Scan::new(&job.quiet(), inputs).run(&Collect, |origin, some| {
        origin.expect(P::KIND)?;
        all.extend(some.drain(..));
        Ok(())
    })?;
    Ok(all)
}

struct Collect;

impl Stage for Collect {
    type Product = Vec<u64>;

    fn selection(&self) -> &Selection {
        Selection::nothing()
    }

    fn needs_canonical(&self) -> bool {
        true
    }

    fn process<P: Puzzle>(&self, _: &mut Solver, boards: &Boards<'_>, _: &mut Fields, some: &mut Vec<u64>) {
        append::<P>(boards, some);
    }

    fn weight(some: &Vec<u64>) -> usize {
        size_of_val(&some[..])
    }
}
