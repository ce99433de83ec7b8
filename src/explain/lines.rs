//! Lines of coloured text, set side by side.

/// The spaces between rounds, and between columns of notes.
pub(super) const GUTTER: usize = 3;

/// A line, and the columns that it takes on the screen.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) width: usize,
}

impl Line {
    pub(super) fn append(&mut self, other: &Self) {
        self.text += &other.text;
        self.width += other.width;
    }

    fn pad_to(&mut self, width: usize) {
        self.text += &" ".repeat(width.saturating_sub(self.width));
        self.width = self.width.max(width);
    }
}

pub(super) fn side_by_side(columns: &[impl AsRef<[Line]>], width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for (place, column) in columns.iter().map(AsRef::as_ref).enumerate() {
        lines.resize_with(lines.len().max(column.len()), Line::default);
        for (line, part) in lines.iter_mut().zip(column) {
            line.pad_to(place * (width + GUTTER));
            line.append(part);
        }
    }
    lines
}

/// How many things of one width go side by side in `room`, and one if none does.
pub(super) fn how_many_fit(width: usize, room: usize) -> usize {
    (room.saturating_add(GUTTER) / (width + GUTTER)).max(1)
}
