//! Turns the loss of a mapped file's pages into an error.
//!
//! Reading a page that has been cut off its file raises `SIGBUS`. The handler here puts zeros in its
//! place and notes the fact, so the read finishes and the job then fails in the ordinary way. Any
//! other `SIGBUS` goes to whoever had it before.

#![expect(unsafe_code, reason = "signal handlers have no safe interface")]

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// One mapping's addresses. `end` is zero unless the slot is in force.
#[derive(Debug)]
struct Slot {
    start: AtomicUsize,
    end: AtomicUsize,
    has_faulted: AtomicBool,
}

static SLOTS: [Slot; 256] = [const {
    Slot { start: AtomicUsize::new(0), end: AtomicUsize::new(0), has_faulted: AtomicBool::new(false) }
}; _];

/// The action that was replaced, and the size of a page.
static INSTALLED: OnceLock<Option<(libc::sigaction, usize)>> = OnceLock::new();

/// Protects one mapping for as long as it lives. Drop it before the mapping.
#[derive(Debug)]
pub(super) struct Guard(&'static Slot);

impl Guard {
    /// `None` if the mapping cannot be protected, and so must not be read.
    pub(super) fn new(map: &memmap2::Mmap) -> Option<Self> {
        INSTALLED.get_or_init(install).as_ref()?;
        let start = map.as_ptr().addr();
        let slot = SLOTS.iter().find(|slot| slot.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())?;
        slot.has_faulted.store(false, SeqCst);
        slot.end.store(start + map.len(), SeqCst);
        Some(Self(slot))
    }

    pub(super) fn has_faulted(&self) -> bool {
        self.0.has_faulted.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

fn install() -> Option<(libc::sigaction, usize)> {
    // SAFETY: all zeros is a valid `sigaction`, and `handle` has the signature that `SA_SIGINFO` calls for.
    unsafe {
        let (mut action, mut previous): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        let status = libc::sigaction(libc::SIGBUS, &raw const action, &raw mut previous);
        (status == 0).then(|| (previous, rustix::param::page_size()))
    }
}

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // A fault in the instant before installation completes comes back here when it is retried.
    let Some(Some((previous, page_size))) = INSTALLED.get() else { return };
    // SAFETY: the kernel passes a valid `siginfo_t` to an `SA_SIGINFO` handler.
    let address = unsafe { (*info).si_addr() };
    if replace_with_zeros(address, *page_size) {
        return;
    }
    // SAFETY: `previous` came from the kernel, and its flags give its handler's signature. Both
    // `sigaction` and `raise` may be called from a handler.
    unsafe {
        if previous.sa_flags & libc::SA_SIGINFO != 0 && previous.sa_sigaction > libc::SIG_IGN {
            std::mem::transmute::<usize, Handler>(previous.sa_sigaction)(signal, info, context);
        } else {
            libc::sigaction(signal, previous, std::ptr::null_mut());
            libc::raise(signal);
        }
    }
}

/// Replaces a guarded mapping from the page of `address` to its end.
fn replace_with_zeros(address: *mut c_void, page_size: usize) -> bool {
    SLOTS.iter().any(|slot| {
        let (start, end) = (slot.start.load(SeqCst), slot.end.load(SeqCst));
        // The second look at `start` rules out a slot that changed hands between the two loads.
        if !(start..end).contains(&address.addr()) || slot.start.load(SeqCst) != start {
            return false;
        }
        slot.has_faulted.store(true, SeqCst);
        let page = address.map_addr(|address| address / page_size * page_size);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
        // SAFETY: the range lies in a live, read-only mapping of ours, and stays mapped and readable.
        unsafe { libc::mmap(page, end - page.addr(), libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
    })
}
