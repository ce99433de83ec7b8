//! A new file that takes the place of a path, whole or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use atomic_write_file::AtomicWriteFile;
use xxhash_rust::xxh3::xxh3_64;

/// File systems allow 255 bytes, and an [`AtomicWriteFile`] passes through a name that has 8 more than
/// its own.
const LONGEST_NAME: usize = 255 - 8;

/// Dropping it without a commit leaves the path as it was.
pub(super) struct Replacement {
    pub(super) file: AtomicWriteFile,
    /// For a name that is too long: the path that the file is committed to first, and the one that it is for.
    detour: Option<(PathBuf, PathBuf)>,
}

impl Replacement {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        if name.len() <= LONGEST_NAME {
            return Ok(Self { file: AtomicWriteFile::open(path)?, detour: None });
        }
        let short = path.with_file_name(format!(".bitfall-{}-{:x}", process::id(), xxh3_64(name)));
        let file = AtomicWriteFile::open(&short)?;
        if let Ok(old) = fs::metadata(path) {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { file, detour: Some((short, path.into())) })
    }

    pub(super) fn commit(self) -> io::Result<()> {
        self.file.commit()?;
        let Some((short, path)) = self.detour else { return Ok(()) };
        fs::rename(&short, path).inspect_err(|_| _ = fs::remove_file(&short))
    }
}

/// The full path of a file that does not exist yet, at the end of any symbolic links.
pub(super) fn resolve_new(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let is_folder =
        path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()));
    let (Some(folder), Some(name), false) = (path.parent(), path.file_name(), is_folder) else {
        return Err(io::ErrorKind::IsADirectory.into());
    };
    match fs::read_link(&path) {
        Ok(target) => resolve_new(&folder.join(target)),
        Err(_) => Ok(fs::canonicalize(folder)?.join(name)),
    }
}
