//! A regular file, mapped into memory.

#![expect(unsafe_code, reason = "mapping a file has no safe interface, and reads it a third faster")]

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::ops::Range;

use memmap2::{Mmap, MmapOptions};

/// The kernel maps this much of a cached file around each page fault.
const FAULT_AROUND: usize = 64 << 10;

/// Pages that have been read are given back in steps of this size.
const RELEASE_STEP: usize = 8 << 20;

#[derive(Debug)]
pub(super) struct Mapping {
    // Windows refuses to shorten a mapped file, so it needs no guard.
    #[cfg(unix)]
    guard: super::sigbus::Guard,
    map: Mmap,
    file: File,
    /// The file's length when it was mapped.
    end: u64,
}

impl Mapping {
    /// Maps a file from its current position on. Gives the file back if it must be streamed.
    pub(super) fn new(mut file: File) -> Result<Self, File> {
        let Some((map, end)) = map_rest(&mut file) else { return Err(file) };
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
        self.file.metadata().is_ok_and(|metadata| metadata.len() >= self.end)
    }

    /// Takes a range's page faults in one go. A prefetch of a page that is not mapped yet does nothing.
    pub(super) fn touch(&self, range: Range<usize>) {
        for &byte in self.map[range].iter().step_by(FAULT_AROUND) {
            std::hint::black_box(byte);
        }
    }

    /// Lets go of the pages of a range that has been read, so that the resident size stays flat.
    pub(super) fn release(&self, range: Range<usize>) {
        let [start, end] = [range.start, range.end].map(|at| at / RELEASE_STEP * RELEASE_STEP);
        #[cfg(unix)]
        if start < end {
            // SAFETY: pages of a shared, read-only mapping are read from the file again if needed.
            let _ = unsafe {
                self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start)
            };
        }
    }
}

fn map_rest(file: &mut File) -> Option<(Mmap, u64)> {
    let end = file.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
    let start = file.stream_position().ok()?;
    // The files of /proc claim to be empty, so only reading can tell.
    let len = usize::try_from(end.checked_sub(start)?).ok().filter(|&len| len > 0)?;
    // SAFETY: another process may change the bytes under us. They are only ever read as plain
    // numbers, through checked indexing, and a file that loses pages is caught by `is_intact`.
    let map = unsafe { MmapOptions::new().offset(start).len(len).map(&*file) }.ok()?;
    Some((map, end))
}
