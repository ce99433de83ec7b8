//! Hashes of files. They are text, since many readers of JSON round large numbers.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::place::Scrutiny;

/// An input up to this size is known by all of its bytes.
const SMALL: u64 = 16 << 20;

const SAMPLES: u64 = 32;
const SAMPLE_LEN: u64 = 4096;

pub(super) fn of_bytes(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn of_whole(file: &mut File) -> io::Result<String> {
    let mut hash = Hashing(Xxh3::new());
    file.rewind()?;
    io::copy(&mut BufReader::with_capacity(256 << 10, file), &mut hash)?;
    Ok(format!("{:016x}", hash.0.digest()))
}

/// Hashes evenly spaced pieces, the first and the last among them.
fn of_samples(file: &mut File, len: u64) -> io::Result<String> {
    let mut samples = Vec::new();
    for sample in 0..=SAMPLES {
        let offset = u128::from(len.saturating_sub(SAMPLE_LEN)) * u128::from(sample) / u128::from(SAMPLES);
        file.seek(SeekFrom::Start(offset as u64))?;
        file.by_ref().take(SAMPLE_LEN).read_to_end(&mut samples)?;
    }
    Ok(of_bytes(&samples))
}

/// Tells an input from another without reading much of it, which would cost each shard the whole.
/// An edit between the samples of a large file shows in its time of change.
pub(super) fn of_input(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let len = metadata.len();
    if len <= SMALL {
        return Ok(format!("{len}-{}", of_whole(&mut file)?));
    }
    let changed = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    Ok(format!("{len}-{}-{changed}", of_samples(&mut file, len)?))
}

/// What a part's file held when it was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Digest {
    bytes: u64,
    whole: String,
    samples: String,
}

impl Digest {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let bytes = file.metadata()?.len();
        Ok(Self { bytes, whole: of_whole(&mut file)?, samples: of_samples(&mut file, bytes)? })
    }

    /// A file that cannot be read fits nothing.
    pub(super) fn fits(&self, path: &Path, scrutiny: Scrutiny) -> bool {
        let fits = || {
            Ok::<_, io::Error>(
                path.metadata()?.len() == self.bytes
                    && match scrutiny {
                        Scrutiny::Size => true,
                        Scrutiny::Samples => of_samples(&mut File::open(path)?, self.bytes)? == self.samples,
                        Scrutiny::Whole => of_whole(&mut File::open(path)?)? == self.whole,
                    },
            )
        };
        fits().unwrap_or(false)
    }
}

struct Hashing(Xxh3);

impl io::Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
