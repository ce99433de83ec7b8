//! Where results go.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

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
