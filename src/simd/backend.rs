//! Run-time choice of the instruction set.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

/// An instruction set that this processor has. Results never depend on it.
///
/// ```
/// use bitfall::Backend;
///
/// let portable: Backend = "portable".parse()?;
/// assert!(Backend::available().any(|backend| backend == portable));
/// println!("the default here is {}", Backend::best());
/// # Ok::<(), bitfall::BackendError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Backend {
    name: &'static str,
    pub(crate) level: Level,
}

/// Why a name gives no [`Backend`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BackendError {
    /// No back end has this name.
    #[error("no back end is called {0:?}; choose auto, {names}", names = Backend::NAMES.join(", "))]
    Unknown(String),
    /// The back end needs instructions that this processor lacks.
    #[error("this processor cannot run the {0} back end; its best is {best}", best = Backend::best())]
    Unsupported(&'static str),
}

impl Backend {
    /// The names of all back ends, fastest first, whether or not this processor has them.
    pub const NAMES: [&'static str; 4] = ["avx512", "avx2", "neon", "portable"];

    /// The fastest back end of this processor.
    #[must_use]
    pub fn best() -> Self {
        Self::available().next().unwrap_or_else(Self::portable)
    }

    /// Every back end of this processor, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::NAMES.into_iter().filter_map(Self::detect)
    }

    fn portable() -> Self {
        #[cfg(target_arch = "x86_64")]
        let level = Level::baseline().as_sse2().map_or(Level::baseline(), Level::Sse2);
        #[cfg(not(target_arch = "x86_64"))]
        let level = Level::fallback();
        Self { name: "portable", level }
    }

    fn detect(name: &'static str) -> Option<Self> {
        let level = match name {
            #[cfg(target_arch = "x86_64")]
            "avx512" => Level::Avx512(Level::new().as_avx512()?),
            #[cfg(target_arch = "x86_64")]
            "avx2" => Level::Avx2(Level::new().as_avx2()?),
            #[cfg(target_arch = "aarch64")]
            "neon" => Level::Neon(Level::new().as_neon()?),
            "portable" => return Some(Self::portable()),
            _ => return None,
        };
        Some(Self { name, level })
    }
}

impl Default for Backend {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Backend {}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Backend {
    type Err = BackendError;

    /// Takes `auto` or one of [`Backend::NAMES`].
    fn from_str(name: &str) -> Result<Self, BackendError> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let known = Self::NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name));
        let known = known.ok_or_else(|| BackendError::Unknown(name.to_owned()))?;
        Self::detect(known).ok_or(BackendError::Unsupported(known))
    }
}

/// Evaluates `$body` with `$simd` bound to the back end's token.
///
/// Unlike `fearless_simd::dispatch!`, it compiles only the levels that a [`Backend`] can hold.
macro_rules! dispatch {
    ($backend:expr, $simd:ident => $body:expr) => {{
        use fearless_simd::{Level, Simd as _};
        match $backend.level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(target_arch = "x86_64")]
            Level::Sse2($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(target_arch = "aarch64")]
            Level::Neon($simd) => $crate::simd::outlined!($simd, $body),
            #[cfg(not(target_arch = "x86_64"))]
            Level::Fallback($simd) => $crate::simd::outlined!($simd, $body),
            level => unreachable!("no back end runs at {level:?}"),
        }
    }};
}
pub(crate) use dispatch;
