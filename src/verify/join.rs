//! Claims that belong to the boards with the same ids. Only the claims are held in memory.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU8, Ordering};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Slot;
use xxhash_rust::xxh3::xxh3_64;

use super::claim::Claim;
use super::part::ClaimsMet;
use super::{Json, Report, Stray, VerifyError};
use crate::Shard;
use crate::batch::records::RecordFile;
use crate::format::fields::{Field, Fields, Value};
use crate::format::jsonl::unquoted;
use crate::strip::BATCH_LEN;

/// An id in the one form that all its spellings share: `7`, `7.0` and `"7"` are the same.
#[derive(Debug, PartialEq, Eq)]
enum Id<'a> {
    Integer(u64),
    Text(Cow<'a, str>),
}

impl<'a> Id<'a> {
    fn of(value: Value<'a>) -> Option<Self> {
        let text = match value {
            Value::Integer(integer) if integer < Stored::TEXT => return Some(Self::Integer(integer)),
            Value::Integer(integer) => integer.to_string().into(),
            Value::Json(json) if value.is_given() => {
                let json = str::from_utf8(json).ok()?;
                unquoted(json.strip_suffix(".0").unwrap_or(json))
            }
            _ => return None,
        };
        Some(match Value::from_json(text.as_bytes()) {
            Value::Integer(integer) if integer < Stored::TEXT && (text == "0" || !text.starts_with('0')) => {
                Self::Integer(integer)
            }
            _ => Self::Text(text),
        })
    }

    fn hash(&self) -> u64 {
        match self {
            Self::Integer(integer) => xxh3_64(&integer.to_le_bytes()),
            Self::Text(text) => xxh3_64(text.as_bytes()),
        }
    }
}

/// An integer or, from [`Stored::TEXT`] on, the number of a piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stored(u64);

impl Stored {
    const TEXT: u64 = 1 << 63;
    const ABSENT: Self = Self(u64::MAX);
}

/// Pieces of text, one after another.
#[derive(Debug, Default)]
struct Texts {
    all: String,
    ends: Vec<usize>,
}

impl Texts {
    fn store(&mut self, text: &str) -> Stored {
        self.all.push_str(text);
        self.ends.push(self.all.len());
        Stored(Stored::TEXT + self.ends.len() as u64 - 1)
    }

    fn get(&self, Stored(stored): Stored) -> Option<&str> {
        let piece = usize::try_from(stored.checked_sub(Stored::TEXT)?).ok()?;
        let end = *self.ends.get(piece)?;
        Some(&self.all[piece.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    fn id(&self, stored: Stored) -> Option<Id<'_>> {
        if stored.0 < Stored::TEXT {
            Some(Id::Integer(stored.0))
        } else {
            Some(Id::Text(self.get(stored)?.into()))
        }
    }
}

#[derive(Debug)]
struct Entry {
    id: Stored,
    /// The answer that it claims or, if it can be none, its JSON.
    claim: Stored,
    line: u32,
    marks: AtomicU8,
}

/// A board has taken the claim.
const TAKEN: u8 = 1;
/// So has another.
const SHARED: u8 = 2;
/// An earlier claim has the same id.
const DUPLICATE: u8 = 4;

/// Every claim of an input, by id. Threads look claims up and mark them at once.
#[derive(Debug, Default)]
pub(super) struct Join {
    entries: Vec<Entry>,
    texts: Texts,
    index: HashTable<u32>,
}

impl Join {
    pub(super) fn read(name: &str, mut file: RecordFile<'_>, last_number: bool) -> Result<Self, VerifyError> {
        let (mut join, mut fields, mut len) = (Self::default(), Fields::default(), BATCH_LEN);
        while len == BATCH_LEN {
            len = file.read(&mut fields, BATCH_LEN).map_err(|unread| VerifyError::unread(name, unread))?;
            (0..len).for_each(|place| join.push(&fields, place, last_number));
        }
        let len = u32::try_from(join.entries.len())
            .map_err(|_| VerifyError::TooManyClaims { file: name.into() })?;
        let Self { entries, texts, index } = &mut join;
        let id_at = |&at: &u32| texts.id(entries[at as usize].id);
        *index = HashTable::with_capacity(entries.len());
        for (at, id) in (0..len).filter_map(|at| Some((at, id_at(&at)?))) {
            let is_same = |other: &u32| id_at(other).as_ref() == Some(&id);
            match index.entry(id.hash(), is_same, |other| id_at(other).map_or(0, |id| id.hash())) {
                Slot::Vacant(slot) => _ = slot.insert(at),
                Slot::Occupied(_) => entries[at as usize].marks.store(DUPLICATE, Ordering::Relaxed),
            }
        }
        Ok(join)
    }

    fn push(&mut self, fields: &Fields, place: usize, last_number: bool) {
        let id = match Id::of(fields.get(place, Field::Id)) {
            None => Stored::ABSENT,
            Some(Id::Integer(integer)) => Stored(integer),
            Some(Id::Text(text)) => self.texts.store(&text),
        };
        let value = fields.get(place, Field::Answer);
        let claim = Claim::read(value, last_number);
        let claim = match (claim.answer(), value) {
            (Some(answer), _) => Stored(answer.into()),
            (None, Value::Integer(integer)) => self.texts.store(&integer.to_string()),
            (None, Value::Json(json)) if claim != Claim::MISSING => {
                self.texts.store(&String::from_utf8_lossy(json))
            }
            (None, _) => Stored::ABSENT,
        };
        let line = fields.places.line(place).map_or(0, |line| u32::try_from(line + 1).unwrap_or(u32::MAX));
        self.entries.push(Entry { id, claim, line, marks: AtomicU8::new(0) });
    }

    pub(super) fn has_claims(&self) -> bool {
        self.entries.iter().any(|entry| entry.claim != Stored::ABSENT)
    }

    fn find(&self, id: &Id<'_>) -> Option<&Entry> {
        let is_same = |&at: &u32| self.texts.id(self.entries[at as usize].id).as_ref() == Some(id);
        self.index.find(id.hash(), is_same).map(|&at| &self.entries[at as usize])
    }

    /// The same for many ids. Each step is a loop of its own, short enough for its cache misses to
    /// overlap. The first candidate of a hash is nearly always the right one.
    fn find_all(&self, ids: &[Option<Id<'_>>]) -> Vec<Option<&Entry>> {
        let hashes: Vec<_> = ids.iter().map(|id| id.as_ref().map_or(0, Id::hash)).collect();
        let slots: Vec<_> = hashes.iter().map(|&hash| self.index.find(hash, |_| true)).collect();
        let entries: Vec<_> = slots.iter().map(|&slot| Some(&self.entries[*slot? as usize])).collect();
        let their_ids: Vec<_> = entries.iter().map(|&entry| self.texts.id(entry?.id)).collect();
        let candidates = ids.iter().zip(their_ids).zip(entries);
        candidates
            .map(|((id, theirs), entry)| if *id == theirs { entry } else { self.find(id.as_ref()?) })
            .collect()
    }

    /// Marks the claim on a board that cannot be checked.
    pub(super) fn take(&self, id: Value<'_>) {
        Id::of(id).and_then(|id| self.find(&id)).inspect(|entry| entry.take());
    }

    /// Gives each of the first `boards` boards its claim, for an answer.
    pub(super) fn fill_in(&self, fields: &mut Fields, boards: usize) {
        let ids: Vec<_> = (0..boards).map(|board| Id::of(fields.get(board, Field::Id))).collect();
        for (board, entry) in self.find_all(&ids).into_iter().enumerate() {
            let Some(entry) = entry else { continue };
            entry.take();
            let claim = match self.texts.get(entry.claim) {
                Some(json) => Value::Json(json.as_bytes()),
                None if entry.claim == Stored::ABSENT => Value::Absent,
                None => Value::Integer(entry.claim.0),
            };
            fields.set(board, Field::Answer, claim);
        }
    }

    /// Reports the claims that have not been taken exactly once. A shard cannot tell which have no
    /// board at all, so it returns what a merge needs for that.
    pub(super) fn finish(self, shard: Shard, report: &mut Report) -> Option<ClaimsMet> {
        let mut met = (shard != Shard::WHOLE).then(ClaimsMet::default);
        let own = shard.range(self.entries.len() as u64);
        for (place, entry) in (0_u32..).zip(&self.entries) {
            let (marks, is_own) = (entry.marks.load(Ordering::Relaxed), own.contains(&place.into()));
            match marks {
                0 if met.is_none() => report.unknown_ids.push(|| self.stray(entry)),
                DUPLICATE if is_own => report.duplicate_ids.push(|| self.stray(entry)),
                0 | TAKEN | DUPLICATE => {}
                _ => report.shared_ids.push(|| self.stray(entry)),
            }
            if let Some(met) = &mut met {
                met.taken
                    .extend(std::iter::repeat_n(place, (marks & (TAKEN | SHARED)).count_ones() as usize));
                met.share.extend(is_own.then(|| self.stray(entry)));
                met.duplicates.extend((is_own && marks == DUPLICATE).then_some(place));
            }
        }
        met
    }

    fn stray(&self, entry: &Entry) -> Stray {
        let json = self.texts.id(entry.id).map(|id| match id {
            Id::Integer(integer) => integer.to_string(),
            Id::Text(text) => serde_json::Value::from(text).to_string(),
        });
        Stray { id: json.and_then(|json| Json::new(json.as_bytes())), line: entry.line.into() }
    }
}

impl Entry {
    fn take(&self) {
        if self.marks.fetch_or(TAKEN, Ordering::Relaxed) & TAKEN != 0 {
            self.marks.fetch_or(SHARED, Ordering::Relaxed);
        }
    }
}
