//! Starting a job folder, filling it, and checking that it is whole.
//!
//! There are no locks. A part's bytes follow from the job, and each file is replaced whole, so two
//! runs of one part write the same thing in either order.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::de::DeserializeOwned;

use super::record::Record;
use super::sealed::{seal, unseal};
use super::ticket::Stored;
use super::{Content, Digest, Done, FolderError, Ticket, digest};
use crate::{Error, Format, Input, Result, Shard};

const TICKET: &str = "job.json";

/// A folder that a job's parts are written to.
#[derive(Debug)]
pub struct JobFolder {
    ticket: Ticket,
    place: Place,
}

/// A job folder that has every part.
#[derive(Debug)]
pub struct Finished {
    pub(super) place: Place,
    records: Vec<Record>,
}

/// A folder and the job that it was started for.
#[derive(Debug)]
pub(super) struct Place {
    path: PathBuf,
    stored: Stored,
    checksum: String,
}

enum Part {
    Missing,
    Damaged,
    Sound(Record),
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
        if !path.join(TICKET).exists() {
            start(&path, &now)?;
        }
        let place = Place::read(path)?;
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
    /// If `work` fails, the job has another number of parts, an input has changed, or the record cannot be written.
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
        if let Part::Sound(record) = place.part(part, |digest, file| digest.fits(file, false))?
            && !(place.stored.content == Content::Stressed && record.done.status == 2)
        {
            return Ok((record.done, true));
        }
        let file = place.file(part);
        let done = work(&file)?;
        let now = ticket.store(shard.count(), &|problem| place.refusal(problem))?;
        ticket.check(&now, &place.stored).map_err(|problem| place.refusal(problem))?;
        let digest = file.exists().then(|| Digest::of(&file)).transpose().map_err(unreadable(&file))?;
        let record = Record { job: place.checksum.clone(), part, file: digest, done };
        let write = |mut file: AtomicWriteFile| file.write_all(&seal(&record)).and_then(|()| file.commit());
        AtomicWriteFile::open(place.record(part)).and_then(write).map_err(unwritable(&place.record(part)))?;
        Ok((record.done, false))
    }

    /// Checks that every part is there, undamaged and from the folder's job.
    ///
    /// # Errors
    ///
    /// [`FolderError::Incomplete`] lists the parts to run again.
    pub fn read(path: impl Into<PathBuf>) -> Result<Finished> {
        Place::read(path.into())?.finished(|digest, file| digest.fits(file, false))
    }

    /// Like [`JobFolder::read`], but it leaves the content of each part to be checked when that is read.
    pub(in crate::batch) fn list(path: &Path) -> Result<Finished> {
        Place::read(path.into())?.finished(Digest::fits_size)
    }
}

/// Writes the ticket, unless another shard does so first.
fn start(path: &Path, stored: &Stored) -> Result<()> {
    fs::create_dir_all(path).map_err(unwritable(path))?;
    let is_visible = |entry: fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    // The ticket comes before any part, so looking for it last tells other files from a quicker shard's.
    if fs::read_dir(path).map_err(unreadable(path))?.flatten().any(is_visible) && !path.join(TICKET).exists()
    {
        return Err(refusal(path, FolderError::NotEmpty));
    }
    let write = || {
        // Unlike a temporary file's, these permissions are those of any new file.
        let mut draft = tempfile::Builder::new().make_in(path, |name| fs::File::create_new(name))?;
        draft.write_all(&seal(stored))?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path.join(TICKET)).map(drop).map_err(|failure| failure.error)
    };
    write().or_else(|error| {
        if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(unwritable(path)(error)) }
    })
}

impl Place {
    fn read(path: PathBuf) -> Result<Self> {
        let ticket = match fs::read(path.join(TICKET)) {
            Ok(bytes) => unseal(&bytes).and_then(|ticket| ticket.ok_or(FolderError::DamagedTicket)),
            Err(error) if error.kind() == ErrorKind::NotFound && path.is_dir() => Err(FolderError::NoJob),
            Err(error) => return Err(unreadable(&path)(error)),
        };
        let (stored, checksum): (Stored, _) = ticket.map_err(|problem| refusal(&path, problem))?;
        Shard::new(1, stored.parts).map_err(|_| refusal(&path, FolderError::DamagedTicket))?;
        Ok(Self { path, stored, checksum })
    }

    pub(super) fn refusal(&self, problem: FolderError) -> Error {
        refusal(&self.path, problem)
    }

    fn record(&self, part: u32) -> PathBuf {
        self.path.join(format!("part-{part:05}.json"))
    }

    fn file(&self, part: u32) -> PathBuf {
        self.record(part).with_extension(self.stored.content.extension())
    }

    fn part(&self, part: u32, fits: impl Fn(&Digest, &Path) -> bool) -> Result<Part> {
        let bytes = match fs::read(self.record(part)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Part::Missing),
            read => read.map_err(unreadable(&self.record(part)))?,
        };
        let record = unseal::<Record>(&bytes).ok().flatten().map(|(record, _)| record).filter(|record| {
            record.job == self.checksum
                && record.part == part
                && record.file.iter().all(|digest| fits(digest, &self.file(part)))
        });
        Ok(record.map_or(Part::Damaged, Part::Sound))
    }

    fn finished(self, fits: impl Fn(&Digest, &Path) -> bool) -> Result<Finished> {
        let (parts, mut records, mut missing, mut damaged) =
            (self.stored.parts, Vec::new(), Vec::new(), Vec::new());
        for part in 1..=parts {
            match self.part(part, &fits)? {
                Part::Missing => missing.push(part),
                Part::Damaged => damaged.push(part),
                Part::Sound(record) => records.push(record),
            }
        }
        if records.len() < parts as usize {
            return Err(self.refusal(FolderError::Incomplete { parts, missing, damaged }));
        }
        Ok(Finished { place: self, records })
    }
}

impl Finished {
    /// What the parts hold.
    #[must_use]
    pub fn content(&self) -> Content {
        self.place.stored.content
    }

    /// Each part in order: how it went, and where its file is if it has one.
    pub fn parts(&self) -> impl Iterator<Item = (&Done, PathBuf)> {
        self.records.iter().map(|record| (&record.done, self.place.file(record.part)))
    }

    /// Refuses a path for a merge's output if the folder or an input of its job would lose a file.
    ///
    /// # Errors
    ///
    /// [`Error::SameFile`].
    pub fn protect_inputs(&self, output: &Path) -> Result<()> {
        let paths = self.place.stored.paths.iter().map(Path::new).chain([self.path()]);
        let Some(existing) = Input::path(output).identities().next().filter(|_| !output.is_dir()) else {
            return Ok(());
        };
        if paths.map(Input::path).any(|input| input.identities().any(|file| file == existing)) {
            return Err(Error::SameFile { file: output.display().to_string(), is_input: true });
        }
        Ok(())
    }

    /// What each part gave to [`Done::with_report`], in order.
    ///
    /// # Errors
    ///
    /// If the parts hold no reports of this type.
    pub fn reports<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let reports = self.records.iter().map(|record| record.done.report()).collect::<Option<_>>();
        let wanted = "reports that this command can join".into();
        reports
            .ok_or_else(|| self.place.refusal(FolderError::OtherContent { content: self.content(), wanted }))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.place.path
    }

    /// Stands for the folder where it is another job's input.
    pub(super) fn fingerprint(&self) -> String {
        let files: Vec<_> = self.records.iter().map(|record| &record.file).collect();
        digest::of_bytes(&serde_json::to_vec(&files).expect("digests are plain data"))
    }

    /// The parts' files, if they hold boards.
    pub(in crate::batch) fn into_boards<'a>(self) -> Result<Vec<Input<'a>>> {
        let is_suitable = self.content().boards().is_some();
        self.into_inputs(is_suitable, "boards")
    }

    /// The parts' files, if they hold answers and read the same one after another.
    pub(in crate::batch) fn into_claims<'a>(self) -> Result<Vec<Input<'a>>> {
        let is_suitable = self.content() == Content::Solved(Format::Text)
            || matches!(self.content().boards(), Some(Format::Jsonl | Format::Packed | Format::Parquet));
        self.into_inputs(is_suitable, "claims that can be read without a merge")
    }

    /// Each file is checked as it is opened.
    fn into_inputs<'a>(self, is_suitable: bool, wanted: &str) -> Result<Vec<Input<'a>>> {
        let content = self.content();
        if !is_suitable {
            return Err(self.place.refusal(FolderError::OtherContent { content, wanted: wanted.into() }));
        }
        let (place, parts) = (std::sync::Arc::new(self.place), self.records.len() as u32);
        let input = |Record { part, file: digest, .. }| {
            let (place, file) = (place.clone(), place.file(part));
            Input::path(&file).checked_by(part > 1, move || {
                let is_sound =
                    digest.is_some_and(|digest| digest.fits(&file, content.boards() == Some(Format::Packed)));
                let damaged = FolderError::Incomplete { parts, missing: Vec::new(), damaged: vec![part] };
                is_sound.then_some(()).ok_or_else(|| place.refusal(damaged))
            })
        };
        Ok(self.records.into_iter().map(input).collect())
    }
}

fn refusal(path: &Path, problem: FolderError) -> Error {
    Error::Folder { folder: path.display().to_string(), problem }
}

pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Read { file: path.display().to_string(), error }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Write { file: path.display().to_string(), error }
}
