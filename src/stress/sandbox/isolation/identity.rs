//! Takes root's powers from a child that is about to run a program.

use std::io;

use rustix::process::{Uid, getpid, getuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

/// Far above the ids of people, of services and of containers' ranges.
const FIRST_UNUSED_USER: u32 = 0x7000_0000;

/// Becomes a user that nobody else is, if this is root and may.
pub(in crate::stress::sandbox) fn leave_root() -> bool {
    let user = Uid::from_raw(FIRST_UNUSED_USER + getpid().as_raw_pid().cast_unsigned());
    // With fewer powers, the parent could not end the child, or the child could not reach its files.
    let needed = CapabilitySet::KILL | CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER;
    getuid().is_root()
        && thread::capabilities(None).is_ok_and(|sets| sets.effective.contains(needed))
        && thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).is_ok()
        && thread::set_thread_res_uid(user, user, user).is_ok()
}

/// One who has [left root](leave_root) keeps the power to open root's files, which its toolchain
/// and scratch folder are. Landlock still decides which.
pub(in crate::stress::sandbox) fn drop_capabilities() -> io::Result<()> {
    let has_left_root = getuid().as_raw() == FIRST_UNUSED_USER + getpid().as_raw_pid().cast_unsigned();
    let kept = if has_left_root { CapabilitySet::DAC_OVERRIDE } else { CapabilitySet::empty() };
    thread::set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable: kept })?;
    if has_left_root {
        thread::configure_capability_in_ambient_set(kept, true)?;
    }
    Ok(())
}
