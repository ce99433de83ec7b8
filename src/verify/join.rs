//! Claims that belong to the boards with the same ids. Only the claims are held in memory.

use std::sync::atomic::{AtomicU8, Ordering};

use hashbrown::HashTable;

use super::claim::Claim;
use super::id::{Id, Stored, Texts};
use super::part::ClaimsMet;
use super::{Json, Report, Stray, VerifyError};
use crate::Shard;
use crate::batch::records::RecordFile;
use crate::format::fields::{Field, Fields, Value};
use crate::strip::BATCH_LEN;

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
    /// The place in `entries` of each small integer id, or [`NO_PLACE`]. Most datasets number their
    /// boards, and a plain table of them misses the cache less often than a hashed one.
    numbered: Vec<u32>,
    /// The places of all other ids.
    hashed: HashTable<u32>,
}

const NO_PLACE: u32 = u32::MAX;

impl Join {
    pub(super) fn read(name: &str, mut file: RecordFile<'_>, last_number: bool) -> Result<Self, VerifyError> {
        let (mut join, mut fields, mut len) = (Self::default(), Fields::default(), BATCH_LEN);
        while len == BATCH_LEN {
            len = file.read(&mut fields, BATCH_LEN).map_err(|unread| VerifyError::unread(name, unread))?;
            (0..len).for_each(|place| join.push(&fields, place, last_number));
        }
        if u32::try_from(join.entries.len()).is_err() {
            return Err(VerifyError::TooManyClaims { file: name.into() });
        }
        join.index();
        Ok(join)
    }

    /// Notes the place of each id's first claim, and marks the later ones.
    fn index(&mut self) {
        let Self { entries, texts, numbered, hashed } = self;
        // With up to two places for each claim, it is no larger than a hash table.
        let small = entries.iter().map(|entry| entry.id.0).filter(|&id| id < 2 * entries.len() as u64);
        let (count, end) = small.fold((0, 0), |(count, end), id| (count + 1, end.max(id as usize + 1)));
        (*numbered, *hashed) = (vec![NO_PLACE; end], HashTable::with_capacity(entries.len() - count));
        let id_at = |&at: &u32| texts.id(entries[at as usize].id);
        for (entry, at) in entries.iter().zip(0..=NO_PLACE) {
            let Some(id) = texts.id(entry.id) else { continue };
            let first = if let Some(first) = id.number().and_then(|number| numbered.get_mut(number)) {
                *first = at.min(*first);
                *first
            } else {
                let is_same = |other: &u32| id_at(other).as_ref() == Some(&id);
                let rehash = |other: &u32| id_at(other).map_or(0, |id| id.hash());
                *hashed.entry(id.hash(), is_same, rehash).or_insert(at).get()
            };
            if first != at {
                entry.marks.store(DUPLICATE, Ordering::Relaxed);
            }
        }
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

    /// Where the place of a small integer id is.
    fn numbered(&self, id: &Id<'_>) -> Option<&u32> {
        self.numbered.get(id.number()?)
    }

    fn find(&self, id: &Id<'_>) -> Option<&Entry> {
        let is_same = |&at: &u32| self.texts.id(self.entries[at as usize].id).as_ref() == Some(id);
        let &at = self.numbered(id).or_else(|| self.hashed.find(id.hash(), is_same))?;
        self.entries.get(at as usize)
    }

    /// The same for many ids. Each step is a loop of its own, short enough for its cache misses to
    /// overlap. The first candidate of a hash is nearly always the right one.
    fn find_all(&self, ids: &[Option<Id<'_>>]) -> Vec<Option<&Entry>> {
        let leads: Vec<_> =
            ids.iter().map(|id| id.as_ref().map(|id| self.numbered(id).ok_or_else(|| id.hash()))).collect();
        let slots: Vec<_> = leads
            .iter()
            .map(|&lead| lead?.map_or_else(|hash| self.hashed.find(hash, |_| true), Some))
            .collect();
        let entries: Vec<_> = slots.iter().map(|&slot| self.entries.get(*slot? as usize)).collect();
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
