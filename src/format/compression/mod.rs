//! gzip and zstd. Both allow one archive after another in a file, so threads can work on pieces apart.

#[cfg(feature = "compression")]
mod codec;

use std::path::Path;

#[cfg(feature = "parquet")]
pub(super) use codec::zstd_frame;

/// A way of compressing a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that a file's last extension stands for.
    pub(crate) fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    #[cfg(not(feature = "compression"))]
    pub(crate) fn compress(self, _: &[u8], _: &mut Vec<u8>) {
        unreachable!("an output that needs {self:?} is refused when it is opened");
    }
}
