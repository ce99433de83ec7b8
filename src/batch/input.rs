//! Where boards come from.

use std::fmt;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::source::Opened;
use super::stream::Stream;
use crate::{Error, Result};

/// A file, standard input or any reader of boards. It is opened when its turn comes.
///
/// Paths convert into inputs, so a job takes `"boards.txt"` as it is.
pub struct Input<'a> {
    pub(crate) name: String,
    origin: Origin<'a>,
    part: Option<Part>,
}

/// What sets a part of a job folder apart from any other file.
struct Part {
    /// Whether its boards are numbered on from those of the input before it.
    is_sequel: bool,
    check: Box<dyn FnOnce() -> Result<()> + Send>,
}

enum Origin<'a> {
    Path(PathBuf),
    Stdin,
    Reader(Box<dyn Read + Send + 'a>),
}

impl<'a> Input<'a> {
    /// The file, FIFO or device at `path`, or all parts of the [job folder](crate::parts) there.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { name: path.display().to_string(), origin: Origin::Path(path), part: None }
    }

    /// Standard input. It bypasses the buffer of [`std::io::stdin`].
    #[must_use]
    pub fn stdin() -> Self {
        Self { name: "<stdin>".into(), origin: Origin::Stdin, part: None }
    }

    /// Any reader, with a name for errors. It needs no buffer.
    ///
    /// ```
    /// use bitfall::{Input, Job};
    ///
    /// let text = "2 2\nXX\nXX\n2 2\nXX\nXY\n";
    /// assert_eq!(Job::new().answers(Input::reader("example", text.as_bytes()))?, [4, 0]);
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), origin: Origin::Reader(Box::new(reader)), part: None }
    }

    /// Makes it a part of a job folder, which `check` must pass before it is read.
    pub(super) fn checked_by(
        self,
        is_sequel: bool,
        check: impl FnOnce() -> Result<()> + Send + 'static,
    ) -> Self {
        Self { part: Some(Part { is_sequel, check: Box::new(check) }), ..self }
    }

    pub(super) fn is_part(&self) -> bool {
        self.part.is_some()
    }

    pub(super) fn is_sequel(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.is_sequel)
    }

    /// The path that it was given as.
    pub(crate) fn file(&self) -> Option<&Path> {
        if let Origin::Path(path) = &self.origin { Some(path) } else { None }
    }

    pub(super) fn metadata(&self) -> Option<fs::Metadata> {
        match &self.origin {
            Origin::Path(path) => fs::metadata(path).ok(),
            Origin::Stdin => Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).ok(),
            Origin::Reader(_) => None,
        }
    }

    /// The input's length, if it is a regular file.
    pub(super) fn file_len(&self) -> Option<u64> {
        self.metadata().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    /// Whether another program writes it, and may wait for a reply.
    pub(crate) fn is_pipe(&self) -> bool {
        #[cfg(unix)]
        if let Some(kind) = self.metadata().map(|metadata| metadata.file_type()) {
            use std::os::unix::fs::FileTypeExt;
            return kind.is_fifo() || kind.is_socket();
        }
        false
    }

    /// The identity of a regular file, or of each in a folder.
    pub(crate) fn identities(&self) -> impl Iterator<Item = Handle> {
        let entries = self.file().and_then(|path| fs::read_dir(path).ok()).into_iter().flatten().flatten();
        entries.filter_map(|entry| Input::path(entry.path()).identity()).chain(self.identity())
    }

    /// Nothing but a regular file is opened, as a FIFO would block.
    fn identity(&self) -> Option<Handle> {
        self.file_len()?;
        match &self.origin {
            Origin::Path(path) => Handle::from_path(path).ok(),
            Origin::Stdin => Handle::stdin().ok(),
            Origin::Reader(_) => None,
        }
    }

    pub(crate) fn check_exists(&self) -> Result<()> {
        let Origin::Path(path) = &self.origin else { return Ok(()) };
        fs::metadata(path).map(drop).map_err(|error| Error::Read { file: self.name.clone(), error })
    }

    pub(super) fn open(self) -> Result<(String, Opened<'a>)> {
        self.part.map_or(Ok(()), |part| (part.check)())?;
        let file = match self.origin {
            Origin::Path(path) => File::open(path),
            Origin::Stdin => Handle::stdin().and_then(|stdin| stdin.as_file().try_clone()),
            Origin::Reader(reader) => return Ok((self.name, Opened::Streamed(Stream::from_reader(reader)))),
        };
        match file {
            Ok(file) => Ok((self.name, Opened::from_file(file))),
            Err(error) => Err(Error::Read { file: self.name, error }),
        }
    }
}

impl<T: AsRef<Path> + ?Sized> From<&T> for Input<'_> {
    fn from(path: &T) -> Self {
        Self::path(path.as_ref())
    }
}

impl From<PathBuf> for Input<'_> {
    fn from(path: PathBuf) -> Self {
        Self::path(path)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}
