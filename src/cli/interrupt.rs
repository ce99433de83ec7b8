//! Ctrl-C, put off until a job has cleaned up. A second one ends the process at once.

use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The number of the signal that has come, or zero.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The flag that a signal sets, once it is being caught.
pub(super) fn flag() -> &'static Arc<AtomicBool> {
    &STOP
}

/// From now on Ctrl-C only sets the [`flag`], and the caller must [`pass_on`] the signal.
pub(super) fn catch() {
    #[cfg(unix)]
    {
        static CAUGHT: std::sync::Once = std::sync::Once::new();
        CAUGHT.call_once(|| catch_signal(signal_hook::consts::SIGINT));
    }
}

/// Like [`catch`], and for `kill` too. That is only for a job that never waits for long.
#[cfg(all(feature = "stress", unix))]
pub(super) fn catch_with_kill() {
    static CAUGHT: std::sync::Once = std::sync::Once::new();
    catch();
    CAUGHT.call_once(|| catch_signal(signal_hook::consts::SIGTERM));
}

#[cfg(unix)]
fn catch_signal(number: i32) {
    use signal_hook::flag;
    // A signal that cannot be caught still ends the process.
    let _ = flag::register_conditional_default(number, STOP.clone());
    let _ = flag::register_usize(number, SIGNAL.clone(), number.unsigned_abs() as usize);
    let _ = flag::register(number, STOP.clone());
}

/// Dies of the signal that has come, if any, which tells a shell's loop to end too.
pub(super) fn pass_on() {
    #[cfg(unix)]
    if let Ok(number @ 1..) = i32::try_from(SIGNAL.load(std::sync::atomic::Ordering::Relaxed)) {
        let _ = signal_hook::low_level::emulate_default_handler(number);
    }
}
