//! The packed format: a header, blocks of bitboards, and an index. `docs/packed.md` specifies it.

mod block;
mod columns;
mod frame;
mod header;
mod index;
mod read;
mod wire;
mod write;

pub(crate) use block::write_block;
pub(crate) use columns::LONGEST_FIELD;
pub(crate) use header::HEADER_LEN;
pub(super) use header::{may_start, read_header};
pub(crate) use read::Framer;
pub(super) use read::read;
pub(crate) use write::Packer;

/// Blocks and planes start at multiples of this, so that a mapped file is aligned for vectors.
const ALIGN: usize = 64;
