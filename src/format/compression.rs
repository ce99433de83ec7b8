//! gzip and zstd. Both allow one archive after another in a file, so threads can compress pieces apart.

#[cfg(feature = "compression")]
use std::io::{self, Read, Write};
use std::path::Path;

/// A way of compressing a whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that a file's last extension stands for.
    pub(crate) fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// Appends `plain` as an archive of its own.
    #[cfg(feature = "compression")]
    pub(crate) fn compress(self, plain: &[u8], out: &mut Vec<u8>) {
        /// Higher levels take several times as long over boards, to save a few percent.
        const GZIP_LEVEL: u32 = 2;
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::new(GZIP_LEVEL));
                encoder.write_all(plain).and_then(|()| encoder.try_finish()).expect("memory takes any bytes");
            }
            Self::Zstd => out.append(&mut zstd_frame(plain, zstd::DEFAULT_COMPRESSION_LEVEL)),
        }
    }

    /// Reads what all the archives in `bytes` hold.
    #[cfg(feature = "compression")]
    pub(crate) fn decoder<'a>(self, bytes: impl Read + Send + 'a) -> io::Result<impl Read + Send + 'a> {
        Ok(match self {
            Self::Gzip => Decoder("gzip", Box::new(flate2::read::MultiGzDecoder::new(bytes))),
            Self::Zstd => Decoder("zstd", Box::new(zstd::Decoder::new(bytes)?)),
        })
    }

    #[cfg(not(feature = "compression"))]
    pub(crate) fn compress(self, _: &[u8], _: &mut Vec<u8>) {
        unreachable!("an output that needs {self:?} is refused when it is opened");
    }
}

/// A decoder and its name, which its errors lack.
#[cfg(feature = "compression")]
struct Decoder<'a>(&'static str, Box<dyn Read + Send + 'a>);

#[cfg(feature = "compression")]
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

/// One zstd frame, with a checksum so that damage shows.
#[cfg(feature = "compression")]
pub(super) fn zstd_frame(plain: &[u8], level: i32) -> Vec<u8> {
    let compressed = zstd::bulk::Compressor::new(level).and_then(|mut compressor| {
        compressor.include_checksum(true)?;
        compressor.compress(plain)
    });
    let mut frame = compressed.expect("zstd takes any bytes");
    frame.shrink_to_fit();
    frame
}
