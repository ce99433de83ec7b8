//! A job folder that has every part, as the input of a merge or of another job.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::place::{Part, Place, Scrutiny};
use super::record::Record;
use super::{Content, Done, FolderError, digest};
use crate::{Error, Format, Input, Result};

/// A job folder that has every part.
#[derive(Debug)]
pub struct Finished {
    pub(super) place: Arc<Place>,
    records: Vec<Record>,
    /// What its parts have passed.
    scrutiny: Scrutiny,
}

impl Finished {
    pub(super) fn read(path: PathBuf, scrutiny: Scrutiny) -> Result<Self> {
        let place = Place::read(path)?;
        let (mut records, mut missing, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
        let parts = place.stored.parts;
        for part in 1..=parts {
            match place.part(part, scrutiny)? {
                Part::Missing => missing.push(part),
                Part::Damaged => damaged.push(part),
                Part::Sound(record) => records.push(record),
            }
        }
        if records.len() < parts as usize {
            return Err(place.refusal(FolderError::Incomplete { parts, missing, damaged }));
        }
        Ok(Self { place: place.into(), records, scrutiny })
    }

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
        reports.ok_or_else(|| self.lacks("reports that this command can join"))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.place.path
    }

    /// Stands for the folder where it is another job's input.
    pub(super) fn fingerprint(&self) -> String {
        let files: Vec<_> = self.records.iter().map(|record| &record.file).collect();
        digest::of_bytes(&serde_json::to_vec(&files).expect("digests are plain data"))
    }

    /// The refusal of parts that do not hold what is `wanted`.
    pub(super) fn lacks(&self, wanted: &str) -> Error {
        self.place.refusal(FolderError::OtherContent { content: self.content(), wanted: wanted.into() })
    }

    /// The parts' files, if they hold boards.
    pub(in crate::batch) fn boards<'a>(&self) -> Result<Vec<Input<'a>>> {
        self.content().boards().map(|_| self.inputs()).ok_or_else(|| self.lacks("boards"))
    }

    /// The parts' files, if they hold answers and read the same one after another.
    pub(in crate::batch) fn claims<'a>(&self) -> Result<Vec<Input<'a>>> {
        let is_suitable = self.content() == Content::Solved(Format::Text)
            || matches!(self.content().boards(), Some(Format::Jsonl | Format::Packed | Format::Parquet));
        is_suitable
            .then(|| self.inputs())
            .ok_or_else(|| self.lacks("claims that can be read without a merge"))
    }

    /// As each file is opened, it gets the scrutiny that it has not had yet.
    fn inputs<'a>(&self) -> Vec<Input<'a>> {
        let scrutiny = match (self.scrutiny, self.content().boards()) {
            (Scrutiny::Whole, _) => Scrutiny::Size,
            (_, Some(Format::Packed)) => Scrutiny::Samples,
            _ => Scrutiny::Whole,
        };
        let parts = self.place.stored.parts;
        let input = |&Record { part, ref file, .. }: &Record| {
            let (place, path, digest) = (self.place.clone(), self.place.file(part), file.clone());
            Input::path(&path).checked_by(part > 1, move || {
                if digest.is_some_and(|digest| digest.fits(&path, scrutiny)) {
                    return Ok(());
                }
                Err(place.refusal(FolderError::Incomplete {
                    parts,
                    missing: Vec::new(),
                    damaged: vec![part],
                }))
            })
        };
        self.records.iter().map(input).collect()
    }
}
