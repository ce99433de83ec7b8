//! An open output. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::output::Target;
use super::replacement::{Replacement, resolve_new};
use super::stream::widen_pipe;
use crate::{Error, Input, Output, Result};

/// Regular files are written in pieces of this size. Linux then caches them in huge pages, which
/// map several times faster.
const PIECE: usize = 2 << 20;

/// An open [`Output`]. Dropping it without a commit leaves a file as it was.
pub(crate) struct Sink<'a> {
    name: String,
    channel: Channel<'a>,
    identity: Identity,
    piece: Vec<u8>,
    is_empty: bool,
}

impl<'a> Sink<'a> {
    /// Opens an output, without touching what it holds yet. It may be none of `inputs`.
    pub(crate) fn open(Output { name, target }: Output<'a>, inputs: &[&Input<'_>]) -> Result<Self> {
        let opened = match target {
            // Opening it would wait for a reader, which is to be this job.
            Target::Path(path) if is_fifo_among(&path, inputs) => {
                return Err(Error::SameFile { file: name, is_input: true });
            }
            Target::Path(path) => open_path(&path),
            Target::Stdout => Handle::stdout().and_then(open_in_place),
            Target::Writer(writer) => Ok((Channel::InPlace(writer), Identity::None)),
        };
        let (channel, identity) = opened.map_err(|error| Error::Write { file: name.clone(), error })?;
        if let Identity::Existing(output) = &identity
            && inputs.iter().flat_map(|input| input.identities()).any(|input| input == *output)
        {
            return Err(Error::SameFile { file: name, is_input: true });
        }
        Ok(Self { name, channel, identity, piece: Vec::new(), is_empty: true })
    }

    pub(crate) fn refuse_if_same(&self, other: &Self) -> Result<()> {
        if self.identity != Identity::None && self.identity == other.identity {
            return Err(Error::SameFile { file: self.name.clone(), is_input: false });
        }
        Ok(())
    }

    /// Runs `write`, and names this output in its error.
    pub(crate) fn attempt(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(self).map_err(|error| Error::Write { file: self.name.clone(), error })
    }

    /// Whether nothing has been written.
    pub(super) fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub(crate) fn is_all_or_nothing(&self) -> bool {
        matches!(self.channel, Channel::Replacing(_))
    }

    /// Passes on what has been written, if anyone can see it before the commit.
    pub(crate) fn show(&mut self) -> Result<()> {
        if self.is_all_or_nothing() { Ok(()) } else { self.attempt(Self::flush) }
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.attempt(Self::flush)?;
        match self.channel {
            Channel::Replacing(file) => {
                file.commit().map_err(|error| Error::Write { file: self.name, error })
            }
            Channel::InPlace(_) => Ok(()),
        }
    }

    fn write_piece(&mut self) -> io::Result<()> {
        let written = self.channel.writer().write_all(&self.piece);
        self.piece.clear();
        written
    }
}

impl Channel<'_> {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Replacing(replacement) => &mut replacement.file,
            Self::InPlace(writer) => writer,
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_empty &= bytes.is_empty();
        if self.identity == Identity::None {
            return self.channel.writer().write(bytes);
        }
        if self.piece.len() == PIECE {
            self.write_piece()?;
        }
        let taken = bytes.len().min(PIECE - self.piece.len());
        self.piece.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.write_piece()?;
        self.channel.writer().flush()
    }
}

enum Channel<'a> {
    Replacing(Replacement),
    InPlace(Box<dyn Write + Send + 'a>),
}

/// The regular file that an output writes, if any.
#[derive(PartialEq, Eq)]
enum Identity {
    Existing(Handle),
    New(PathBuf),
    None,
}

fn open_path<'a>(path: &Path) -> io::Result<(Channel<'a>, Identity)> {
    // Opening it for writing respects a read-only file, which a rename would not.
    let existing = match File::options().append(true).open(path) {
        Ok(file) => Handle::from_file(file)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let path = resolve_new(path)?;
            return Ok((Channel::Replacing(Replacement::open(&path)?), Identity::New(path)));
        }
        Err(error) => return Err(error),
    };
    // `/dev/stdout` may lead to a file that the shell has opened for appending.
    let mut streams = [Handle::stdout(), Handle::stderr()].into_iter().flatten();
    if let Some(stream) = streams.find(|stream| *stream == existing) {
        return open_in_place(stream);
    }
    if !existing.as_file().metadata()?.is_file() || names_descriptor(path) {
        return open_in_place(existing);
    }
    Ok((Channel::Replacing(Replacement::open(&fs::canonicalize(path)?)?), Identity::Existing(existing)))
}

#[cfg(unix)]
fn is_fifo_among(path: &Path, inputs: &[&Input<'_>]) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let fifo =
        |metadata: fs::Metadata| metadata.file_type().is_fifo().then(|| (metadata.dev(), metadata.ino()));
    let output = fs::metadata(path).ok().and_then(fifo);
    output.is_some() && inputs.iter().any(|input| input.metadata().and_then(fifo) == output)
}

#[cfg(not(unix))]
fn is_fifo_among(_: &Path, _: &[&Input<'_>]) -> bool {
    false
}

/// Whether a path such as `/dev/fd/3` stands for a file that is open already, and so must not be replaced.
fn names_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
    folder.is_some_and(|folder| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    })
}

fn open_in_place<'a>(handle: Handle) -> io::Result<(Channel<'a>, Identity)> {
    let file = handle.as_file().try_clone()?;
    widen_pipe(&file);
    let identity = if file.metadata()?.is_file() { Identity::Existing(handle) } else { Identity::None };
    Ok((Channel::InPlace(Box::new(file)), identity))
}
