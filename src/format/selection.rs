//! Which fields of its input a job needs.

use super::fields::Field;
use crate::Unheld;

/// What becomes of a field of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Keep,
    Drop,
    /// The output cannot hold it, and the user has not agreed to lose it.
    Refuse,
}

/// Where a job that checks claimed answers looks for them. Readers hand them on as [`Field::Answer`].
#[derive(Clone, Debug)]
pub(crate) enum Claims {
    /// In `answer`. A record is refused if it has a field whose name passes this test.
    UnlessRivalled(fn(&[u8]) -> bool),
    /// In the field of this name, in any letter case.
    Named(String),
}

/// The fate of every field.
#[derive(Clone, Debug)]
pub(crate) struct Selection {
    pub(crate) known: [Fate; 3],
    /// The fate of other fields, unless `dropped` names them.
    pub(crate) others: Fate,
    pub(crate) dropped: Vec<String>,
    /// The most bytes that the output can hold in a known field.
    pub(crate) longest: usize,
    pub(crate) claims: Option<Claims>,
    /// Whether a claim may be free text.
    pub(crate) last_number: bool,
    /// Whether the job needs the line of every board.
    pub(crate) lines: bool,
    /// Whether the job needs the cells of boards, and not only their outcomes.
    pub(crate) cells: bool,
}

impl Selection {
    /// For jobs that need only the boards.
    pub(crate) const NOTHING: Self = Self {
        known: [Fate::Drop; 3],
        others: Fate::Drop,
        dropped: Vec::new(),
        longest: 0,
        claims: None,
        last_number: false,
        lines: false,
        cells: true,
    };

    pub(crate) fn nothing() -> &'static Self {
        static NOTHING: Selection = Selection::NOTHING;
        &NOTHING
    }

    /// For jobs that only solve the boards.
    pub(crate) fn outcomes() -> &'static Self {
        static OUTCOMES: Selection = {
            let mut selection = Selection::NOTHING;
            selection.cells = false;
            selection
        };
        &OUTCOMES
    }

    /// Whether to keep a known field that the input has, with a value of `len` bytes.
    #[inline(always)]
    pub(super) fn keeps(&self, field: Field, len: usize) -> Result<bool, Unheld> {
        match self.known[field as usize] {
            Fate::Keep if len > self.longest => {
                Err(Unheld::TooLong { field: field.name().into(), limit: self.longest })
            }
            Fate::Keep => Ok(true),
            Fate::Drop => Ok(false),
            Fate::Refuse => Err(Unheld::NoPlace { field: field.name().into() }),
        }
    }

    /// Whether the user has named a field to be left out, in any letter case.
    #[inline(always)]
    pub(crate) fn drops(&self, name: &[u8]) -> bool {
        self.dropped.iter().any(|dropped| dropped.as_bytes().eq_ignore_ascii_case(name))
    }

    /// Whether a field that is not known holds the claims.
    #[inline(always)]
    pub(super) fn has_claims_in(&self, name: &[u8]) -> bool {
        matches!(&self.claims, Some(Claims::Named(named)) if named.as_bytes().eq_ignore_ascii_case(name))
    }

    /// Refuses a field that may hold the claims in place of `answer`, whatever its values.
    #[inline(always)]
    pub(super) fn check_rival(&self, name: &[u8]) -> Result<(), Unheld> {
        match self.claims {
            Some(Claims::UnlessRivalled(is_rival)) if is_rival(name) => {
                Err(Unheld::NoPlace { field: String::from_utf8_lossy(name).into() })
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn keeps_other(&self, name: &[u8]) -> Result<bool, Unheld> {
        match self.others {
            Fate::Drop => self.check_rival(name).map(|()| false),
            _ if self.drops(name) => Ok(false),
            Fate::Keep => Ok(true),
            Fate::Refuse => Err(Unheld::NoPlace { field: String::from_utf8_lossy(name).into() }),
        }
    }
}
