//! Which bytes of a job's inputs belong to one shard.

use std::ops::Range;

use super::feed::Feed;
use super::job::CollectAnswers;
use super::parts::JobFolder;
use super::scan::Scan;
use crate::{Error, Input, Job, Result, Shard, Undivided};

/// About the bytes of input in each part of a job that divides itself.
const PART_BYTES: u64 = 256 << 20;

/// The most parts that a job divides itself into.
const MAX_PARTS: u64 = 256;

/// A file, and the offsets from which a shard's records start. `None` is all of it, however it is read.
pub(super) type Share<'a> = (Input<'a>, Option<Range<u64>>);

/// Puts a job folder's parts in its place, and divides the bytes of all files as if they were one.
pub(super) fn shares(inputs: Vec<Input<'_>>, shard: Shard) -> Result<Vec<Share<'_>>> {
    let mut files = Vec::new();
    for input in inputs {
        match input.file().filter(|path| path.is_dir()) {
            Some(folder) => files.extend(JobFolder::list(folder)?.boards()?),
            None => files.push(input),
        }
    }
    if shard == Shard::WHOLE {
        return Ok(files.into_iter().map(|file| (file, None)).collect());
    }
    let len = |file: &Input<'_>| {
        file.check_exists()?;
        file.file_len().ok_or_else(|| Error::Undivided { what: file.name.clone(), reason: Undivided::Stream })
    };
    let lens = files.iter().map(len).collect::<Result<Vec<_>>>()?;
    let (wanted, mut start, mut shares) = (shard.range(lens.iter().sum()), 0, Vec::new());
    for (file, len) in files.into_iter().zip(lens) {
        let [from, to] = [wanted.start, wanted.end].map(|offset| offset.saturating_sub(start).min(len));
        start += len;
        // Every shard looks at the start of every other file, so that all of them refuse one that
        // cannot be divided.
        if from < to || !file.is_part() {
            shares.push((file, Some(from..to)));
        }
    }
    Ok(shares)
}

/// The parts for `work` that is best done `per_part` at a time.
pub(crate) fn parts_for(work: u128, per_part: u64) -> u32 {
    work.div_ceil(per_part.into()).clamp(1, MAX_PARTS.into()) as u32
}

impl Job<'_> {
    /// A number of parts for a job on these inputs, such that an interruption loses little.
    ///
    /// # Errors
    ///
    /// [`Error::Undivided`] if an input cannot be divided, and others if it cannot be read.
    pub fn parts_for<'i>(&self, inputs: impl IntoIterator<Item: Into<Input<'i>>>) -> Result<u32> {
        let files = shares(inputs.into_iter().map(Into::into).collect(), Shard::WHOLE)?;
        let bytes: u64 = files.iter().filter_map(|(file, _)| file.file_len()).sum();
        Scan::new(&self.quiet().shard(Shard::EMPTY), files.into_iter().map(|(file, _)| file))
            .run(&CollectAnswers, |_, _| Ok(()))?;
        Ok(parts_for(bytes.into(), PART_BYTES))
    }
}
