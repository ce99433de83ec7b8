//! Writing, measuring and reading archives: gzip members and zstd frames.

use std::io::{self, BufRead, Read, Write};
use std::task::Poll;

use flate2::GzBuilder;
use flate2::bufread::MultiGzDecoder;
use zstd::zstd_safe;

use super::Compression;

/// The most bytes that go into a zstd frame: few enough to be decoded within the cache.
const FRAME_BYTES: usize = 1 << 20;

/// The most that go into a gzip member, so that its length fits in two bytes.
const MEMBER_BYTES: usize = 0xff00;

/// The extra field of BGZF, which ends with the member's length less one.
const BGZF_FIELD: [u8; 6] = *b"BC\x02\0\0\0";

/// The header of a member with that field. That of a zstd frame is no longer.
const HEADER_BYTES: usize = 18;

/// Higher levels take several times as long over boards, to save a few percent.
const GZIP_LEVEL: u32 = 2;

/// The largest window that `zstd --long` writes. A decoder takes only 27 bits unless it is told to.
const WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

impl Compression {
    /// Appends `plain` as one or more archives, each of which can be [measured](Self::measure).
    pub(crate) fn compress(self, mut plain: &[u8], out: &mut Vec<u8>) {
        loop {
            let most = if self == Self::Gzip { MEMBER_BYTES } else { FRAME_BYTES };
            // Equal parts leave no small last one.
            let (part, rest) = plain.split_at(plain.len().div_ceil(plain.len().div_ceil(most).max(1)));
            match self {
                Self::Gzip => push_gzip_member(part, out),
                Self::Zstd => out.append(&mut zstd_frame(part, zstd::DEFAULT_COMPRESSION_LEVEL)),
            }
            if rest.is_empty() {
                return;
            }
            plain = rest;
        }
    }

    /// The length of the archive that starts `bytes` and that of its content, if it states both and neither
    /// is more than `most`. Only decoding shows whether they are true.
    pub(crate) fn measure(self, bytes: &[u8], most: usize) -> Poll<Option<(usize, usize)>> {
        let Some(header) = bytes.first_chunk::<HEADER_BYTES>() else { return Poll::Pending };
        let lengths = match (self, header) {
            (Self::Gzip, &[0x1f, 0x8b, 8, 4, .., 6, 0, b'B', b'C', 2, 0, low, high]) => {
                let Some(member) = bytes.get(..=u16::from_le_bytes([low, high]).into()) else {
                    return Poll::Pending;
                };
                member.last_chunk().map(|&content| (member.len(), u32::from_le_bytes(content) as usize))
            }
            (Self::Gzip, _) => None,
            (Self::Zstd, _) => match zstd_safe::get_frame_content_size(header) {
                Ok(Some(content)) if content <= most as u64 => {
                    match zstd_safe::find_frame_compressed_size(bytes) {
                        Err(_) if bytes.len() < most => return Poll::Pending,
                        frame => frame.ok().map(|frame| (frame, content as usize)),
                    }
                }
                _ => None,
            },
        };
        Poll::Ready(lengths.filter(|&(archive, content)| archive.max(content) <= most))
    }

    /// Reads what all the archives in `bytes` hold.
    pub(crate) fn decoder<'a>(self, bytes: impl BufRead + Send + 'a) -> io::Result<impl Read + Send + 'a> {
        Ok(match self {
            Self::Gzip => Decoder("gzip", Box::new(MultiGzDecoder::new(bytes))),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(bytes)?;
                decoder.window_log_max(WINDOW_LOG)?;
                Decoder("zstd", Box::new(decoder))
            }
        })
    }
}

/// A decoder and its name, which its errors lack.
struct Decoder<'a>(&'static str, Box<dyn Read + Send + 'a>);

impl Read for Decoder<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        self.1.read(into).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::UnexpectedEof => "cut short".into(),
                io::ErrorKind::InvalidInput | io::ErrorKind::Other => format!("damaged: {error}"),
                _ => return error,
            };
            io::Error::new(io::ErrorKind::InvalidData, format!("the {} data is {cause}", self.0))
        })
    }
}

fn push_gzip_member(plain: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    let mut encoder = GzBuilder::new().extra(BGZF_FIELD).write(out, flate2::Compression::new(GZIP_LEVEL));
    let out = encoder.write_all(plain).and_then(|()| encoder.finish()).expect("memory takes any bytes");
    let length = (out.len() - start - 1) as u16;
    out[start + HEADER_BYTES - 2..][..2].copy_from_slice(&length.to_le_bytes());
}

/// One zstd frame, with a checksum so that damage shows.
pub(in crate::format) fn zstd_frame(plain: &[u8], level: i32) -> Vec<u8> {
    let compressed = zstd::bulk::Compressor::new(level).and_then(|mut compressor| {
        compressor.include_checksum(true)?;
        compressor.compress(plain)
    });
    let mut frame = compressed.expect("zstd takes any bytes");
    frame.shrink_to_fit();
    frame
}
