//! The colours of tiles and pieces. They help the eye, but no view depends on them alone.

use super::frame::Frame;

/// A hue in two shades, each as a CSS colour and as one of a terminal's 256.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hue {
    /// Behind dark text, for what stays.
    pub(super) pale: (&'static str, u8),
    /// Behind white text, for what goes.
    pub(super) deep: (&'static str, u8),
}

pub(super) const HUES: [Hue; 10] = [
    Hue { pale: ("#bfdbfe", 153), deep: ("#1d63d8", 32) },
    Hue { pale: ("#fed7aa", 223), deep: ("#c2410c", 166) },
    Hue { pale: ("#bbf0c8", 157), deep: ("#15803d", 28) },
    Hue { pale: ("#e4d0fb", 183), deep: ("#7e3ad6", 98) },
    Hue { pale: ("#fdc5c5", 217), deep: ("#c81e2e", 160) },
    Hue { pale: ("#fbee9d", 229), deep: ("#8a6d00", 136) },
    Hue { pale: ("#a8ecec", 159), deep: ("#0e7686", 30) },
    Hue { pale: ("#fbcfec", 225), deep: ("#bb1f88", 162) },
    Hue { pale: ("#d9e6a8", 187), deep: ("#5a7311", 64) },
    Hue { pale: ("#cbd0e0", 146), deep: ("#525d80", 61) },
];

/// The place in [`HUES`] of each letter or id.
#[derive(Clone, Debug)]
pub(super) struct Palette(pub(super) [u8; 256]);

impl Palette {
    /// Hands the hues out in turn, passing over those of a value's neighbours while there are others.
    pub(super) fn new(start: &Frame) -> Self {
        let mut neighbours = vec![Vec::new(); 256];
        for (row, col, cell) in start.cells().filter(|(.., cell)| cell.is_solid()) {
            let around = start.rows[row.saturating_sub(1)..].iter().take(3);
            let around = around.flat_map(|cells| cells[col.saturating_sub(1)..].iter().take(3));
            neighbours[usize::from(cell.value)].extend(around.map(|cell| usize::from(cell.value)));
        }
        let mut hues = [None; 256];
        for (turn, value) in (0..256).filter(|&value| !neighbours[value].is_empty()).enumerate() {
            let nth = |skipped: usize| Some(((turn + skipped) % HUES.len()) as u8);
            let is_free = |hue: &Option<u8>| neighbours[value].iter().all(|&other| hues[other] != *hue);
            hues[value] = (0..HUES.len()).map(nth).find(is_free).unwrap_or(nth(0));
        }
        Self(hues.map(Option::unwrap_or_default))
    }

    pub(super) fn hue(&self, value: u8) -> Hue {
        HUES[usize::from(self.0[usize::from(value)])]
    }
}
