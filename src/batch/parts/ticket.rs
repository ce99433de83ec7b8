//! What tells one job from another.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FolderError, JobFolder, digest};
use crate::{Error, Format, Result};

/// What a job's parts hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Content {
    /// The boards of `gen`.
    Generated(Format),
    /// The records of `solve`, or for [`Format::Text`] its answers.
    Solved(Format),
    /// The reports of `verify`, and its mismatches as JSON Lines.
    Verified,
    /// The reports of `stress`.
    Stressed,
}

impl Content {
    /// The format that the parts of `gen` or `solve` are written in.
    #[must_use]
    pub fn format(self) -> Option<Format> {
        match self {
            Self::Generated(format) | Self::Solved(format) => Some(format),
            Self::Verified | Self::Stressed => None,
        }
    }

    /// The format of the boards in the parts, if they hold any.
    pub(super) fn boards(self) -> Option<Format> {
        self.format().filter(|_| self != Self::Solved(Format::Text))
    }

    pub(super) fn extension(self) -> String {
        match self.format().unwrap_or(Format::Jsonl) {
            Format::Text => "txt".into(),
            Format::Packed => "bfb".into(),
            format => format.to_string(),
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solved(Format::Text) => f.write_str("answers"),
            Self::Generated(format) | Self::Solved(format) => write!(f, "boards as {format}"),
            Self::Verified => f.write_str("the reports of verify"),
            Self::Stressed => f.write_str("the reports of stress"),
        }
    }
}

/// A job's options and inputs. Only runs with equal tickets may share a folder.
#[derive(Clone, Debug)]
pub struct Ticket {
    command: String,
    content: Content,
    inputs: Vec<PathBuf>,
}

/// A ticket as `job.json` holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Stored {
    pub(super) command: String,
    pub(super) content: Content,
    /// A fingerprint for each input. Their names may differ from machine to machine.
    pub(super) inputs: Vec<String>,
    pub(super) parts: u32,
    /// Where the inputs were when the job started, so that a merge does not replace one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) paths: Vec<String>,
}

impl Ticket {
    /// `command` spells every option that the results depend on, and no other.
    pub fn new(command: impl Into<String>, content: Content) -> Self {
        Self { command: command.into(), content, inputs: Vec::new() }
    }

    /// Adds a file or a job folder that the job reads.
    #[must_use]
    pub fn input(mut self, path: impl Into<PathBuf>) -> Self {
        self.inputs.push(path.into());
        self
    }

    /// Looks at the inputs as they are now. `failed` names the folder.
    pub(super) fn store(&self, parts: u32, failed: &dyn Fn(FolderError) -> Error) -> Result<Stored> {
        let inputs = self.inputs.iter().map(|path| fingerprint(path, failed)).collect::<Result<_>>()?;
        let paths =
            self.inputs.iter().flat_map(std::path::absolute).map(|path| path.display().to_string()).collect();
        Ok(Stored { command: self.command.clone(), content: self.content, inputs, parts, paths })
    }

    /// Refuses a folder that was started for anything but this ticket, as `now` has it.
    pub(super) fn check(&self, now: &Stored, started: &Stored) -> Result<(), FolderError> {
        if (&now.command, now.content, now.inputs.len())
            != (&started.command, started.content, started.inputs.len())
        {
            return Err(FolderError::OtherJob { command: started.command.clone() });
        }
        match now.inputs.iter().zip(&started.inputs).position(|(now, then)| now != then) {
            Some(input) => Err(FolderError::OtherInput { input: self.inputs[input].display().to_string() }),
            None => Ok(()),
        }
    }
}

fn fingerprint(path: &Path, failed: &dyn Fn(FolderError) -> Error) -> Result<String> {
    let input = path.display().to_string();
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(JobFolder::list(path)?.fingerprint()),
        Ok(metadata) if !metadata.is_file() => Err(failed(FolderError::NotAFile { input })),
        _ => digest::of_input(path).map_err(|error| Error::Read { file: input, error }),
    }
}
