//! A small JSON file with a version and a checksum of its content.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{FolderError, digest};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    version: u64,
    checksum: String,
    #[serde(borrow)]
    content: &'a RawValue,
}

pub(super) fn seal(content: &impl Serialize) -> Vec<u8> {
    const PLAIN: &str = "tickets and records are plain data";
    let content = &serde_json::value::to_raw_value(content).expect(PLAIN);
    let envelope =
        Envelope { version: VERSION, checksum: digest::of_bytes(content.get().as_bytes()), content };
    [serde_json::to_vec(&envelope).expect(PLAIN), b"\n".into()].concat()
}

/// The content and its checksum, or `None` if it is damaged.
pub(super) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<(T, String)>, FolderError> {
    let Ok(Envelope { version, checksum, content }) = serde_json::from_slice(bytes) else { return Ok(None) };
    if version > VERSION {
        return Err(FolderError::UnknownVersion(version));
    }
    let is_sound = version == VERSION && checksum == digest::of_bytes(content.get().as_bytes());
    Ok(serde_json::from_str(content.get()).ok().filter(|_| is_sound).map(|content| (content, checksum)))
}
