//! What the lines of a file have in common: fixed text, with holes for the values.

use std::ops::Range;

use fearless_simd::Simd;

use super::Key;
use super::scanner::{Placed, Scanner};
use crate::Puzzle;
use crate::format::fields::{Field, Selection};
use crate::format::lines::after_line_end;
use crate::format::tokens::Tokens;
use crate::simd::{VECTOR, first_bits};

/// A line with more fields is left to the plain reader.
const MAX_HOLES: usize = 1024;

#[derive(Debug, Default)]
pub(in crate::format) struct Template {
    pub(super) steps: Vec<Step>,
    /// The keys of the fields that are kept but not known, with their quotes.
    pub(super) keys: Vec<Vec<u8>>,
    /// The board, if its size is fixed too.
    pub(super) layout: Option<Layout>,
    /// Where the values are in the line that is being learned.
    holes: Vec<(Range<usize>, Hole)>,
}

/// A Friends board of a fixed size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) board: Placed,
    /// The bytes from its first cell to its last.
    pub(super) span: usize,
    /// The bytes between its rows, and a mask of them.
    pub(super) gap: (u32, u32),
}

/// Up to a vector of fixed text, and what follows it.
#[derive(Debug)]
pub(super) struct Step {
    pub(super) text: [u8; VECTOR],
    pub(super) len: u8,
    /// A bit for each byte of the text.
    pub(super) mask: u64,
    pub(super) then: Hole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hole {
    /// The fixed text goes on, or the line is over.
    None,
    /// The rows of the template's layout, from the first cell to the last.
    Rows,
    Board,
    Side(usize),
    Field(Field),
    Other {
        key: usize,
    },
    /// A value that the job does not need.
    Ignored,
}

impl Template {
    /// Becomes the template of the line that starts `bytes`, unless that needs the plain reader.
    #[inline(always)]
    pub(super) fn learn<S: Simd, P: Puzzle>(
        &mut self,
        simd: S,
        bytes: &[u8],
        selection: &Selection,
        tokens: &mut Tokens,
        fixes_layout: bool,
    ) -> Option<()> {
        self.steps.clear();
        self.keys.clear();
        self.holes.clear();
        self.layout = None;
        let mut scanner = Scanner::new(simd, bytes);
        let (mut board, mut sides, mut seen) = (None, [None; 2], 0);
        scanner.punctuation(b'{')?;
        loop {
            let key = scanner.plain_string()?;
            scanner.punctuation(b':')?;
            let (start, hole) = (scanner.at, self.hole_for(key, selection, &mut seen)?);
            match hole {
                Hole::Board => board = Some(scanner.board::<P>(tokens)?),
                Hole::Side(side) => sides[side] = Some(scanner.side()?),
                _ => _ = scanner.value()?,
            }
            match hole {
                Hole::Side(_) if fixes_layout => {}
                Hole::Board if fixes_layout => {
                    self.holes.push((board?.at..scanner.at - r#""]"#.len(), Hole::Rows));
                }
                _ => self.holes.push((start..scanner.at, hole)),
            }
            if self.holes.len() > MAX_HOLES || scanner.punctuation(b',').is_none() {
                break;
            }
        }
        scanner.punctuation(b'}')?;
        let (board, len) =
            (board.filter(|board| board.has_sides(sides))?, after_line_end(bytes, scanner.at)?);
        if fixes_layout {
            let grid = board.grid(P::KIND, bytes, tokens)?;
            let mask = if grid.size.rows() > 1 { first_bits(8 * grid.gap()) as u32 } else { 0 };
            let gap = u32::from_le_bytes(*grid.bytes[grid.size.cols()..].first_chunk()?);
            self.layout = Some(Layout { board, span: grid.span(), gap: (gap, mask) });
        }
        self.holes.push((len..len, Hole::None));
        self.cut_into_steps(bytes);
        Some(())
    }

    /// `seen` has a bit for each known key so far, since the plain reader must report a repeated one.
    fn hole_for(&mut self, key: &[u8], selection: &Selection, seen: &mut u8) -> Option<Hole> {
        let name = &key[1..key.len() - 1];
        let Some((known, bit)) = Key::named(name) else {
            if !selection.has_claims_in(name) && !selection.keeps_other(name).ok()? {
                return Some(Hole::Ignored);
            }
            self.keys.push(key.to_vec());
            return Some(Hole::Other { key: self.keys.len() - 1 });
        };
        (*seen & bit == 0 && !name.iter().any(u8::is_ascii_uppercase)).then_some(())?;
        *seen |= bit;
        Some(match known {
            Key::Board => Hole::Board,
            Key::Side(side) => Hole::Side(side),
            Key::Field(field) if selection.keeps(field, 0).ok()? => Hole::Field(field),
            Key::Field(_) => Hole::Ignored,
        })
    }

    fn cut_into_steps(&mut self, line: &[u8]) {
        let mut at = 0;
        for (value, hole) in &self.holes {
            // Fixed text parts any two values, so every hole gets a step.
            for text in line[at..value.start].chunks(VECTOR) {
                at += text.len();
                let then = if at == value.start { *hole } else { Hole::None };
                let mut step =
                    Step { text: [0; VECTOR], len: text.len() as u8, mask: first_bits(text.len()), then };
                step.text[..text.len()].copy_from_slice(text);
                self.steps.push(step);
            }
            at = value.end;
        }
    }
}
