//! Temporary folders that go away however this process ends.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

/// Waits for its input to close, which even `SIGKILL` brings about. A program may have made folders
/// that cannot be read, and may take a moment to die.
const JANITOR: &str = r#"
trap '' HUP INT QUIT TERM
read -r _
for attempt in 1 2 3; do
    chmod -R u+rwx "$0"
    rm -rf "$0" && exit
    sleep 1
done
"#;

/// The folder that holds all others.
pub(super) struct Workspace {
    path: PathBuf,
    janitor: Child,
}

impl Workspace {
    pub(super) fn new() -> io::Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("bitfall-").permissions(private).tempdir()?;
        let path = fs::canonicalize(folder.path())?;
        let mut janitor = Command::new("/bin/sh");
        janitor.args(["-c", JANITOR]).arg(&path).env("PATH", super::process::search_path());
        // In a group of its own, it outlives a signal to this one.
        janitor.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let janitor = janitor.spawn()?;
        let _ = folder.keep();
        Ok(Self { path, janitor })
    }

    pub(super) fn folder(&self) -> io::Result<Folder> {
        tempfile::Builder::new().prefix("").tempdir_in(&self.path).map(|folder| Folder(Arc::new(folder)))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // Waiting closes its input.
        let _ = self.janitor.wait();
    }
}

/// A folder that goes when its last clone does.
#[derive(Clone, Debug)]
pub(in crate::stress) struct Folder(Arc<TempDir>);

impl Folder {
    pub(in crate::stress) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Whether it holds more than so many entries or bytes, or hides how much it holds.
    pub(super) fn holds_more_than(&self, mut entries: u64, mut bytes: u64) -> bool {
        let mut folders = vec![self.path().to_owned()];
        while let Some(folder) = folders.pop() {
            let listing = match fs::read_dir(folder) {
                Ok(listing) => listing,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(_) => return true,
            };
            for entry in listing.flatten() {
                let metadata = match entry.metadata() {
                    Ok(metadata) => metadata,
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    Err(_) => return true,
                };
                if entries == 0 || bytes < metadata.len() {
                    return true;
                }
                (entries, bytes) = (entries - 1, bytes - metadata.len());
                folders.extend(metadata.is_dir().then(|| entry.path()));
            }
        }
        false
    }
}
