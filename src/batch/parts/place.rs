//! The files of a job folder: its ticket, and a record and an output for each part.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::record::Record;
use super::sealed::{seal, unseal};
use super::ticket::Stored;
use super::{Digest, Done, FolderError};
use crate::{Error, Result, Shard};

const TICKET: &str = "job.json";

/// A folder and the job that it was started for.
#[derive(Debug)]
pub(super) struct Place {
    pub(super) path: PathBuf,
    pub(super) stored: Stored,
    checksum: String,
}

pub(super) enum Part {
    Missing,
    Damaged,
    Sound(Record),
}

/// How much of a part's file is compared with its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scrutiny {
    Size,
    /// Enough for a file that checks itself as it is read.
    Samples,
    Whole,
}

impl Place {
    /// Reads the folder's job, which is `stored` if it has none yet.
    pub(super) fn start(path: PathBuf, stored: &Stored) -> Result<Self> {
        fs::create_dir_all(&path).map_err(unwritable(&path))?;
        // The ticket comes before any part, so looking for it last tells other files from a quicker shard's.
        if visible_files(&path)? > 0 && !path.join(TICKET).exists() {
            return Err(refusal(&path, FolderError::NotEmpty));
        }
        ensure_ticket(&path, stored)?;
        Self::read(path)
    }

    pub(super) fn read(path: PathBuf) -> Result<Self> {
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

    pub(super) fn file(&self, part: u32) -> PathBuf {
        self.record(part).with_extension(self.stored.content.extension())
    }

    pub(super) fn part(&self, part: u32, scrutiny: Scrutiny) -> Result<Part> {
        let bytes = match fs::read(self.record(part)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Part::Missing),
            read => read.map_err(unreadable(&self.record(part)))?,
        };
        let record = unseal::<Record>(&bytes).ok().flatten().map(|(record, _)| record).filter(|record| {
            record.job == self.checksum
                && record.part == part
                && record.file.iter().all(|digest| digest.fits(&self.file(part), scrutiny))
        });
        Ok(record.map_or(Part::Damaged, Part::Sound))
    }

    /// Records a part as finished, with its file as that is now.
    pub(super) fn finish_part(&self, part: u32, done: Done) -> Result<Done> {
        let (file, path) = (self.file(part), self.record(part));
        let digest = file.exists().then(|| Digest::of(&file)).transpose().map_err(unreadable(&file))?;
        let record = Record { job: self.checksum.clone(), part, file: digest, done };
        // Another run may have failed, and withdrawn the job, while this part had no file yet.
        ensure_ticket(&self.path, &self.stored)?;
        let write = |mut file: AtomicWriteFile| file.write_all(&seal(&record)).and_then(|()| file.commit());
        AtomicWriteFile::open(&path).and_then(write).map_err(unwritable(&path))?;
        Ok(record.done)
    }

    /// Removes the ticket, if there is nothing else.
    pub(super) fn withdraw(&self) {
        if visible_files(&self.path).is_ok_and(|files| files == 1) {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(self.path.join(TICKET));
        }
    }
}

fn visible_files(folder: &Path) -> Result<usize> {
    let is_visible = |entry: &fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    // Two are enough to tell none and one from more.
    Ok(fs::read_dir(folder).map_err(unreadable(folder))?.flatten().filter(is_visible).take(2).count())
}

/// Writes the ticket, unless it is there or another shard writes it first.
fn ensure_ticket(folder: &Path, stored: &Stored) -> Result<()> {
    let ticket = folder.join(TICKET);
    let write = || {
        // Unlike a temporary file's, these permissions are those of any new file.
        let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        draft.write_all(&seal(stored))?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&ticket).map(drop).map_err(|failure| failure.error)
    };
    match if ticket.exists() { Ok(()) } else { write() } {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(unwritable(folder)(error)),
        _ => Ok(()),
    }
}

pub(super) fn refusal(path: &Path, problem: FolderError) -> Error {
    Error::Folder { folder: path.display().to_string(), problem }
}

pub(super) fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Read { file: path.display().to_string(), error }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Write { file: path.display().to_string(), error }
}
