//! Passing options on to the library's builders.

pub(super) trait Builder: Sized {
    /// Applies `set` to each value that was given: that of an option, or those of a repeated one.
    fn given<T>(self, values: impl IntoIterator<Item = T>, set: impl FnMut(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }

    /// Applies `set` if a flag was given.
    fn flagged(self, is_given: bool, set: impl FnOnce(Self) -> Self) -> Self {
        if is_given { set(self) } else { self }
    }
}

impl<T> Builder for T {}
