//! Keeps a damaged file from taking the program down with the library.

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// Runs library code over a file's bytes. It panics at some damage, which becomes an error like the rest.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> io::Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() || cfg!(panic = "abort") {
                hook(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_GUARDED.set(false);
    result.unwrap_or_else(|_| Err(damage("its parts do not fit together"))).map_err(|error| {
        let cause = match error {
            ParquetError::General(cause) | ParquetError::EOF(cause) | ParquetError::NYI(cause) => cause,
            ParquetError::External(cause) => cause.to_string(),
            other => other.to_string(),
        };
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("the Parquet file is damaged or cut short: {cause}"),
        )
    })
}

pub(super) fn damage(cause: &str) -> ParquetError {
    ParquetError::General(cause.into())
}

/// Refuses a dictionary that claims more entries than it has bytes, for which the library would make room.
pub(super) struct CheckedPages<R>(pub(super) R);

impl<R: PageReader> PageReader for CheckedPages<R> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        match self.0.get_next_page()? {
            Some(Page::DictionaryPage { buf, num_values, .. }) if num_values as usize > buf.len().max(2) => {
                Err(damage("a dictionary is shorter than it claims"))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        self.0.at_record_boundary()
    }
}

impl<R: PageReader> Iterator for CheckedPages<R> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
