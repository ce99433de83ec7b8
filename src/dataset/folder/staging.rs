//! A folder that is built out of sight, and then put in place.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::LayoutError;
use crate::{Error, Result};

/// Dropping it without a commit removes all that was written.
pub(super) struct Staging {
    target: PathBuf,
    scratch: TempDir,
    /// An empty folder is filled rather than replaced: it may be a mount point, or someone's working
    /// directory.
    is_inside_target: bool,
}

impl Staging {
    pub(super) fn open(target: &Path) -> Result<Self> {
        let failed = |error| Error::Write { file: target.display().to_string(), error };
        let is_inside_target = match fs::read_dir(target) {
            Ok(entries) => refuse_any(target, entries.flatten()).map(|()| true)?,
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            Err(error) => return Err(failed(error)),
        };
        let absolute = std::path::absolute(target).map_err(failed)?;
        let home = absolute.parent().filter(|_| !is_inside_target).unwrap_or(&absolute);
        // This gives the plain cause, where `tempfile` would name a folder that the user never asked for.
        fs::metadata(home).map_err(failed)?;
        let scratch = tempfile::Builder::new().prefix(".bitfall-").tempdir_in(home).map_err(failed)?;
        Ok(Self { target: target.into(), scratch, is_inside_target })
    }

    /// The folder's own name.
    pub(super) fn name(&self) -> String {
        let path = fs::canonicalize(&self.target).unwrap_or_else(|_| self.target.clone());
        path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// Where the file `name` is until the commit. Its folder is made if need be.
    pub(super) fn path(&self, name: &str) -> Result<PathBuf> {
        let path = self.scratch.path().join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(self.failed(name))?;
        Ok(path)
    }

    pub(super) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        match fs::write(self.scratch.path().join(name), &content) {
            Err(error) if error.kind() == ErrorKind::NotFound => fs::write(self.path(name)?, content),
            written => written,
        }
        .map_err(self.failed(name))
    }

    /// Names a file as the user will know it.
    pub(super) fn failed(&self, name: &str) -> impl FnOnce(io::Error) -> Error {
        move |error| Error::Write { file: self.target.join(name).display().to_string(), error }
    }

    pub(super) fn commit(mut self) -> Result<()> {
        if !self.is_inside_target {
            // A rename fails rather than replace a folder that has gained files since.
            fs::rename(&self.scratch, &self.target).map_err(self.failed(""))?;
            self.scratch.disable_cleanup(true);
            return Ok(());
        }
        let entries = fs::read_dir(&self.target).map_err(self.failed(""))?.flatten();
        refuse_any(
            &self.target,
            entries.filter(|entry| Some(&*entry.file_name()) != self.scratch.path().file_name()),
        )?;
        let move_up = |entry: io::Result<fs::DirEntry>| {
            entry.and_then(|entry| fs::rename(entry.path(), self.target.join(entry.file_name())))
        };
        fs::read_dir(&self.scratch)
            .and_then(|mut entries| entries.try_for_each(move_up))
            .map_err(self.failed(""))
    }
}

fn refuse_any(folder: &Path, mut entries: impl Iterator<Item = fs::DirEntry>) -> Result<(), LayoutError> {
    entries.next().map_or(Ok(()), |entry| {
        Err(LayoutError::NotEmpty {
            folder: folder.display().to_string(),
            file: entry.file_name().display().to_string(),
        })
    })
}
