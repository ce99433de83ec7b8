//! Where results go.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::format::compression::Compression;
use crate::{Error, Format, Result};

/// A file, standard output or any writer.
///
/// Paths convert into outputs, so a job takes `"boards.bfb"` as it is.
pub struct Output<'a> {
    pub(super) name: String,
    pub(super) target: Target<'a>,
}

pub(super) enum Target<'a> {
    Path(PathBuf),
    Stdout,
    Writer(Box<dyn Write + Send + 'a>),
}

impl<'a> Output<'a> {
    /// The file at `path`. It keeps its old content unless the job succeeds. A device or a FIFO is
    /// written in place.
    ///
    /// A path that ends in `.gz` or `.zst` is compressed.
    ///
    /// ```
    /// use bitfall::{Convert, Format, Job, Output};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let folder = folder.path();
    /// let path = folder.join("friends.jsonl.gz");
    /// Job::new().convert(["data/friends.txt"], Convert::to(Output::path(&path), Format::Jsonl))?;
    /// assert!(std::fs::read(path)?.starts_with(&[0x1f, 0x8b]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), target: Target::Path(path) }
    }

    /// Standard output.
    #[must_use]
    pub fn stdout() -> Self {
        Self { name: "<stdout>".into(), target: Target::Stdout }
    }

    /// Any writer, with a name for errors. It needs no buffer.
    pub fn writer(name: impl Into<String>, writer: impl Write + Send + 'a) -> Self {
        Self { name: name.into(), target: Target::Writer(Box::new(writer)) }
    }

    /// The path that it was given as.
    pub(super) fn file(&self) -> Option<&Path> {
        if let Target::Path(path) = &self.target { Some(path) } else { None }
    }

    pub(crate) fn compression(&self) -> Option<Compression> {
        self.file().and_then(Compression::from_path)
    }

    /// Checks that records of this format, or else answers, can be written here.
    pub(crate) fn check_can_take(&self, format: Option<Format>) -> Result<()> {
        let (file, is_compressed) = (self.name.clone(), self.compression().is_some());
        match format {
            Some(format) if is_compressed && format.is_binary() => {
                Err(Error::CannotCompress { file, format })
            }
            Some(Format::Parquet) if cfg!(not(feature = "parquet")) => {
                Err(Error::NotBuilt { file, feature: "parquet" })
            }
            _ if is_compressed && cfg!(not(feature = "compression")) => {
                Err(Error::NotBuilt { file, feature: "compression" })
            }
            _ => Ok(()),
        }
    }
}

impl<T: AsRef<Path> + ?Sized> From<&T> for Output<'_> {
    fn from(path: &T) -> Self {
        Self::path(path.as_ref())
    }
}

impl From<PathBuf> for Output<'_> {
    fn from(path: PathBuf) -> Self {
        Self::path(path)
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Output").field(&self.name).finish()
    }
}
