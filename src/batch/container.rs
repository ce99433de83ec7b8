//! What an input may be wrapped in. Each wrapping is recognised by its first bytes.

use std::io;

use encoding_rs_io::DecodeReaderBytes;

use super::source::Opened;
use super::stream::Stream;
use crate::format::compression::Compression;
use crate::{Error, Format, Result};

/// The most wrappings around one input. An archive can be made to hold itself.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "compression"), expect(dead_code, reason = "such an input is only refused"))]
enum Container {
    Compressed(Compression),
    Utf16,
    Parquet,
}

const SIGNATURES: [(&[u8], Container); 6] = [
    (b"\x1f\x8b", Container::Compressed(Compression::Gzip)),
    (b"\x28\xb5\x2f\xfd", Container::Compressed(Compression::Zstd)),
    // The frame of padding that pzstd puts first.
    (b"\x50\x2a\x4d\x18", Container::Compressed(Compression::Zstd)),
    (b"\xff\xfe", Container::Utf16),
    (b"\xfe\xff", Container::Utf16),
    (b"PAR1", Container::Parquet),
];

/// Why an input cannot be read, if it is in a wrapping that bitfall does not take off.
fn foreign(start: &[u8]) -> Option<&'static str> {
    const TAR_MARK: usize = 257;
    Some(match (start, start.get(TAR_MARK..).unwrap_or_default()) {
        ([0xfd, b'7', b'z', b'X', b'Z', ..], _) => "it is compressed with xz; unpack it first",
        ([b'B', b'Z', b'h', b'1'..=b'9', ..], _) => "it is compressed with bzip2; unpack it first",
        ([0x04, 0x22, 0x4d, 0x18, ..], _) => "it is compressed with lz4; unpack it first",
        ([b'7', b'z', 0xbc, 0xaf, ..], _) => "it is a 7z archive; unpack it first",
        ([b'P', b'K', 3, 4, ..], _) => {
            "it is a zip archive or an .xlsx workbook; unpack it first, or save the sheet as CSV"
        }
        (_, mark) if mark.starts_with(b"ustar\0") || mark.starts_with(b"ustar  \0") => {
            "it is a tar archive; unpack it first"
        }
        _ => return None,
    })
}

/// What is inside an input.
pub(super) enum Contents<'a> {
    /// Bytes that are read from start to end.
    Bytes(Opened<'a>),
    #[cfg(feature = "parquet")]
    Parquet(Opened<'a>),
}

/// Takes off the compression and the UTF-16 that an input comes in.
pub(super) fn unwrap<'a>(file: &str, mut opened: Opened<'a>) -> Result<Contents<'a>> {
    let failed = |error| Error::Read { file: file.into(), error };
    for depth in 0..MAX_DEPTH {
        let is_undecided = |start: &[u8]| {
            SIGNATURES.iter().any(|(whole, _)| whole.len() > start.len() && whole.starts_with(start))
        };
        let start = opened.start(is_undecided).map_err(failed)?;
        // Only its name can show that an empty file has been cut down to nothing.
        if start.is_empty()
            && depth == 0
            && (Compression::from_path(file.as_ref()).is_some()
                || Format::from_path(file) == Some(Format::Parquet))
        {
            return Err(failed(io::Error::new(
                io::ErrorKind::InvalidData,
                "the file is cut short: it is empty",
            )));
        }
        let Some(&(_, container)) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))
        else {
            let Some(cause) = foreign(start) else { break };
            return Err(failed(io::Error::new(io::ErrorKind::InvalidData, cause)));
        };
        opened = Opened::Streamed(match container {
            Container::Utf16 => Stream::decoding(opened, DecodeReaderBytes::new),
            #[cfg(feature = "compression")]
            Container::Compressed(compression) => super::unpack::unpack(compression, opened),
            #[cfg(not(feature = "compression"))]
            Container::Compressed(_) => {
                return Err(Error::NotBuilt { file: file.into(), feature: "compression" });
            }
            #[cfg(feature = "parquet")]
            Container::Parquet => return Ok(Contents::Parquet(opened)),
            #[cfg(not(feature = "parquet"))]
            Container::Parquet => return Err(Error::NotBuilt { file: file.into(), feature: "parquet" }),
        });
    }
    Ok(Contents::Bytes(opened))
}
