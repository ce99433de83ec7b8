//! Tables and compressed files.
