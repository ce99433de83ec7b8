//! The writer of CSV and TSV.
