//! A regular file, mapped into memory.

#![expect(unsafe_code, reason = "mapping a file has no safe interface, and reads it a third faster")]

use std::fs::{File, Metadata};
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use memmap2::{Mmap, MmapOptions};

use crate::format::FAULT_SPAN;

/// Longer than a read from memory, and shorter than a page fault.
const FAULT_TIME: Duration = Duration::from_nanos(700);

/// Pages that have been read are given back in steps of this size.
const RELEASE_STEP: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Mapping {
    // Windows refuses to shorten a mapped file, so it needs no guard.
    #[cfg(unix)]
    guard: super::sigbus::Guard,
    map: Mmap,
    file: File,
    /// The file's length and time of change when it was mapped.
    end: u64,
    modified: Option<SystemTime>,
}

impl Mapping {
    /// Maps a file from its current position on. Gives the file back if it must be streamed.
    pub(super) fn new(mut file: File) -> Result<Self, File> {
        let Some(metadata) = file.metadata().ok().filter(Metadata::is_file) else { return Err(file) };
        let (end, modified) = (metadata.len(), metadata.modified().ok());
        let Some(map) = map_rest(&mut file, end) else { return Err(file) };
        #[cfg(unix)]
        let Some(guard) = super::sigbus::Guard::new(&map) else { return Err(file) };
        // Whoever shares the descriptor, as a shell does standard input, finds the file consumed.
        let _ = file.seek(SeekFrom::Start(end));
        Ok(Self {
            #[cfg(unix)]
            guard,
            map,
            file,
            end,
            modified,
        })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.map
    }

    /// Whether everything read so far really was the file's content.
    pub(super) fn is_intact(&self) -> bool {
        #[cfg(unix)]
        if self.guard.has_faulted() {
            return false;
        }
        self.file
            .metadata()
            .is_ok_and(|metadata| metadata.len() == self.end && metadata.modified().ok() == self.modified)
    }

    /// Whether reading in place beats copying. It does when the file is cached in large pieces, as it is
    /// after large writes; in small ones, the faults cost twice what the copy would.
    pub(super) fn is_cheap_in_place(&self) -> bool {
        const PROBES: usize = 8;
        const SAMPLES: usize = 5;
        let is_cheap = |sample: &&[u8]| {
            let faults = sample.iter().step_by(FAULT_SPAN).filter(|&byte| {
                let started = Instant::now();
                black_box(*byte);
                started.elapsed() > FAULT_TIME
            });
            // In small pieces every probe takes a fault, and in the next size every other.
            faults.count() < PROBES * 3 / 4
        };
        // A file too short for the samples is copied in no time.
        let samples = self.map.chunks_exact(PROBES * FAULT_SPAN);
        let step = samples.len() / SAMPLES;
        step > 1 && samples.step_by(step).take(SAMPLES).filter(is_cheap).count() > SAMPLES / 2
    }

    /// Copies bytes from `offset` on, and returns how many. After an error that is none, and reading
    /// in place then meets the same error.
    #[cfg(unix)]
    pub(super) fn copy_at(&self, offset: u64, into: &mut [u8]) -> usize {
        let start = self.end - self.map.len() as u64;
        std::os::unix::fs::FileExt::read_at(&self.file, into, start + offset).unwrap_or(0)
    }

    #[cfg(not(unix))]
    pub(super) fn copy_at(&self, offset: u64, into: &mut [u8]) -> usize {
        into.copy_from_slice(&self.map[offset as usize..][..into.len()]);
        into.len()
    }

    /// Lets go of the pages of a range that has been read, so that the resident size stays flat.
    pub(super) fn release(&self, range: Range<usize>) {
        let [start, end] =
            [range.start, range.end].map(|at| at.min(self.map.len()) / RELEASE_STEP * RELEASE_STEP);
        #[cfg(unix)]
        if start < end {
            // SAFETY: pages of a shared, read-only mapping are read from the file again if needed.
            let _ = unsafe {
                self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start)
            };
        }
    }
}

/// Reads a mapped file by copying, which leaves none of it resident.
pub(super) struct Copier {
    mapping: Arc<Mapping>,
    offset: u64,
}

impl Copier {
    pub(super) fn new(mapping: Arc<Mapping>, offset: u64) -> Self {
        Self { mapping, offset }
    }
}

impl Read for Copier {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let wanted =
            (self.mapping.map.len() as u64).saturating_sub(self.offset).min(into.len() as u64) as usize;
        let len = if wanted > 0 { self.mapping.copy_at(self.offset, &mut into[..wanted]) } else { 0 };
        if len == 0 && (wanted > 0 || !self.mapping.is_intact()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "the file shrank, changed or became unreadable",
            ));
        }
        self.offset += len as u64;
        Ok(len)
    }
}

fn map_rest(file: &mut File, end: u64) -> Option<Mmap> {
    let start = file.stream_position().ok()?;
    // The files of /proc claim to be empty, so only reading can tell.
    let len = usize::try_from(end.checked_sub(start)?).ok().filter(|&len| len > 0)?;
    // SAFETY: another process may change the bytes under us. They are only ever read as plain
    // numbers, through checked indexing, and a file that loses pages is caught by `is_intact`.
    let map = unsafe { MmapOptions::new().offset(start).len(len).map(&*file) }.ok()?;
    // What is not cached yet is then read into huge pages. Without them it is merely slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Some(map)
}
