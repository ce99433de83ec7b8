//! Starting a job folder and filling it.
//!
//! There are no locks. A part's bytes follow from the job, and each file is replaced whole, so two
//! runs of one part write the same thing in either order.

use std::path::{Path, PathBuf};

use super::place::{Part, Place, Scrutiny, refusal};
use super::{Content, Done, Finished, FolderError, Ticket};
use crate::{Error, Result, Shard};

/// A folder that a job's parts are written to.
#[derive(Debug)]
pub struct JobFolder {
    ticket: Ticket,
    place: Place,
}

impl JobFolder {
    /// Starts a job of `parts` parts in a new or empty folder, or joins the same job in that folder,
    /// which keeps its own number of parts.
    ///
    /// # Errors
    ///
    /// If the folder holds anything else, or an input cannot be read.
    pub fn open(path: impl Into<PathBuf>, ticket: Ticket, parts: u32) -> Result<Self> {
        let path = path.into();
        let now = ticket.store(parts.clamp(1, Shard::MAX_COUNT), &|problem| refusal(&path, problem))?;
        let place = Place::start(path, &now)?;
        ticket.check(&now, &place.stored).map_err(|problem| place.refusal(problem))?;
        Ok(Self { ticket, place })
    }

    /// Every part of the job, in order.
    #[must_use]
    pub fn shards(&self) -> impl ExactSizeIterator<Item = Shard> + use<> {
        let count = self.place.stored.parts;
        (0..count).map(move |before| Shard::nth(before + 1, count))
    }

    /// Makes sure of one part. Unless it is there and sound, `work` runs, and may write the file that
    /// it is given. Returns how the part went, and whether it was there already.
    ///
    /// # Errors
    ///
    /// If `work` fails, the job has another number of parts, an input has changed, or the record cannot
    /// be written.
    pub fn run<E: From<Error>>(
        &self,
        shard: Shard,
        work: impl FnOnce(&Path) -> Result<Done, E>,
    ) -> Result<(Done, bool), E> {
        let (Self { ticket, place }, part) = (self, shard.number());
        if shard.count() != place.stored.parts {
            return Err(place
                .refusal(FolderError::OtherParts { parts: place.stored.parts, asked: shard.count() })
                .into());
        }
        // A solution that could not be tested may only have met a machine without its toolchain.
        if let Part::Sound(record) = place.part(part, Scrutiny::Whole)?
            && !(place.stored.content == Content::Stressed && record.done.status == 2)
        {
            return Ok((record.done, true));
        }
        let done = work(&place.file(part))?;
        let now = ticket.store(shard.count(), &|problem| place.refusal(problem))?;
        ticket.check(&now, &place.stored).map_err(|problem| place.refusal(problem))?;
        Ok((place.finish_part(part, done)?, false))
    }

    /// Gives up a job that has failed. If it has finished no part, the folder is left empty for another.
    pub fn abandon(self) {
        self.place.withdraw();
    }

    /// Checks that every part is there, undamaged and from the folder's job.
    ///
    /// # Errors
    ///
    /// [`FolderError::Incomplete`] lists the parts to run again.
    pub fn read(path: impl Into<PathBuf>) -> Result<Finished> {
        Finished::read(path.into(), Scrutiny::Whole)
    }

    /// Like [`JobFolder::read`], but it leaves the content of each part to be checked when that is read.
    pub(in crate::batch) fn list(path: &Path) -> Result<Finished> {
        Finished::read(path.into(), Scrutiny::Size)
    }
}
