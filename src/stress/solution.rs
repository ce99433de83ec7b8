//! What is to be tested.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::command;
use super::language::Language;
use crate::{Error, Shard};

/// Folders that hold tools' files rather than people's.
const NOT_SEARCHED: [&str; 3] = ["__MACOSX", "__pycache__", "node_modules"];

/// A source file or a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution(pub(super) Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File(PathBuf),
    Command { line: String, readable: Vec<PathBuf> },
}

/// What [`Solution::list`] found in a folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files in a known language, in the order of their paths.
    pub solutions: Vec<Solution>,
    /// The other files, and links to folders.
    pub others: Vec<PathBuf>,
}

impl Solution {
    /// A file that defines the judge's `solution` function. Its extension gives its language.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(Kind::File(path.into()))
    }

    /// A shell command that reads one board in the text format and prints the answer. It may read
    /// the files that it names, and the files and folders of `readable`.
    pub fn command(line: impl Into<String>, readable: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(Kind::Command { line: line.into(), readable: readable.into_iter().collect() })
    }

    /// The solutions that a shard tests. Where there is only one, every shard tests it, on a share of
    /// the cases.
    #[must_use]
    pub fn share(all: &[Self], shard: Shard) -> &[Self] {
        let own = shard.range(all.len() as u64);
        if all.len() == 1 { all } else { &all[own.start as usize..own.end as usize] }
    }

    /// The solutions in a folder and below it. Hidden files and folders are passed over.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read. One below it that cannot is listed, and fails when it is tested.
    ///
    /// ```
    /// use bitfall::stress::Solution;
    ///
    /// let listing = Solution::list("data/solutions")?;
    /// assert!(listing.solutions.contains(&Solution::file("data/solutions/friends/right.py")));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn list(folder: impl AsRef<Path>) -> Result<Listing, Error> {
        let (folder, mut listing) = (folder.as_ref(), Listing::default());
        listing.add(folder).map_err(|error| Error::Read { file: folder.display().to_string(), error })?;
        Ok(listing)
    }

    /// The file's path, if it is a file.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Kind::File(path) => Some(path),
            Kind::Command { .. } => None,
        }
    }

    /// The files that it is made of: its source, or those that its command names.
    #[must_use]
    pub fn files(&self) -> Vec<PathBuf> {
        match &self.0 {
            Kind::File(path) => vec![path.clone()],
            Kind::Command { line, .. } => command::named_files(line),
        }
    }

    /// The path or the command, as it was given.
    #[must_use]
    pub fn name(&self) -> String {
        match &self.0 {
            Kind::File(path) => path.display().to_string(),
            Kind::Command { line, .. } => line.clone(),
        }
    }
}

impl Listing {
    fn add(&mut self, folder: &Path) -> io::Result<()> {
        let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name());
            if name.as_encoded_bytes().starts_with(b".") || NOT_SEARCHED.iter().any(|&it| it == name) {
                continue;
            }
            let is_folder = entry.file_type()?.is_dir();
            if !is_folder && Language::of(&path).is_err() {
                self.others.push(path);
            } else if !is_folder || self.add(&path).is_err() {
                self.solutions.push(Solution::file(path));
            }
        }
        Ok(())
    }
}
