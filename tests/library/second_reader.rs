//! A reader of packed files that follows `docs/packed.md` and uses nothing of the crate.

use serde_json::{Map, Value};

pub fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number * 256 + usize::from(byte))
}

struct Cursor<'a> {
    block: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn bytes(&mut self, len: usize) -> &'a [u8] {
        self.at += len;
        &self.block[self.at - len..self.at]
    }

    fn number(&mut self, width: usize) -> usize {
        number(self.bytes(width))
    }

    fn counted(&mut self, width: usize) -> &'a [u8] {
        let len = self.number(width);
        self.bytes(len)
    }
}

/// The block at `offset`, just past its frame; and its first board, its boards and its strips.
fn open(file: &[u8], offset: usize) -> (Cursor<'_>, usize, usize, usize) {
    let mut cursor = Cursor { block: &file[offset..][..number(&file[offset + 4..offset + 8])], at: 0 };
    assert_eq!(cursor.number(4), crc32fast::hash(&cursor.block[4..]) as usize);
    let (_len, first, boards, strips) =
        (cursor.number(4), cursor.number(8), cursor.number(2), cursor.number(2));
    (cursor, first, boards, strips)
}

/// The record with this index, without `m` and `n`.
pub fn record(file: &[u8], index: usize) -> Map<String, Value> {
    assert_eq!(file[..10], *b"\x89BFB\r\n\x1a\n\x01\x00");
    let (mut last, ..) = open(file, number(&file[file.len() - 8..]));
    let (_digest, entries) = (last.number(4), last.number(8));
    let entries = (0..entries).map(|_| (last.number(8), last.number(8)));
    let mut offset = entries.take_while(|&(first, _)| first <= index).last().unwrap().1;
    let (mut block, place, boards, strips) = loop {
        let (block, first, boards, strips) = open(file, offset);
        if index < first + boards {
            break (block, index - first, boards, strips);
        }
        offset += block.block.len();
    };
    let mut record = Map::new();
    for _ in 0..strips {
        let strip = Strip::read(&mut block);
        if let Some(board) = strip.places.iter().position(|&found| found == place) {
            record.insert(
                "board".into(),
                if file[10] == 1 { strip.friends(board) } else { strip.blocks(board) },
            );
        }
    }
    for name in ["id", "answer", "rounds"] {
        let (encoding, bytes) = (block.number(1), block.counted(4));
        let mut values = Cursor { block: bytes, at: 0 };
        let value = match encoding {
            0 => None,
            1 => Some((number(bytes) + place).into()),
            2 => bytes.chunks(bytes.len() / boards).nth(place).map(|bytes| number(bytes).into()),
            _ => {
                let texts: Vec<_> = (0..boards).map(|_| values.counted(2)).collect();
                (!texts[place].is_empty()).then(|| serde_json::from_slice(texts[place]).unwrap())
            }
        };
        record.extend(value.map(|value| (name.into(), value)));
    }
    record
}

struct Strip<'a> {
    word: usize,
    places: Vec<usize>,
    sizes: Vec<(usize, usize)>,
    labels: &'a [u8],
    planes: Vec<&'a [u8]>,
}

impl<'a> Strip<'a> {
    fn read(block: &mut Cursor<'a>) -> Self {
        let (boards, word, depth) = (block.number(2), block.number(1), block.number(1));
        let (places, sizes, labels, plane_len) =
            (block.counted(4), block.counted(4), block.counted(4), block.number(4));
        let plane = |_| {
            block.at = block.at.next_multiple_of(64);
            block.bytes(plane_len)
        };
        Self {
            word,
            places: if places.is_empty() {
                (0..boards).collect()
            } else {
                places.chunks(2).map(number).collect()
            },
            sizes: sizes
                .chunks(2)
                .map(|size| (size[0].into(), size[1].into()))
                .cycle()
                .take(boards)
                .collect(),
            labels,
            planes: (0..depth).map(plane).collect(),
        }
    }

    fn bit(&self, plane: usize, word: usize, bit: usize) -> bool {
        number(&self.planes[plane][word * self.word..][..self.word]) >> bit & 1 == 1
    }

    fn friends(&self, board: usize) -> Value {
        let mut words = self.labels.chunks(4).map(number).cycle();
        let label = |_| {
            let first = words.next().unwrap();
            (first, if first >> 31 == 1 { words.next().unwrap() } else { first * (first >> 30) })
        };
        let (letters, lower) = (0..=board).map(label).collect::<Vec<_>>()[board];
        let spell = |letter: u8| char::from(letter + if lower >> letter & 1 == 1 { b'a' } else { b'A' });
        let alphabet: Vec<char> = (0..26).filter(|letter| letters >> letter & 1 == 1).map(spell).collect();
        let first: usize = self.sizes[..board].iter().map(|size| size.1).sum();
        let (rows, cols) = self.sizes[board];
        let code = |col, height| {
            (0..self.planes.len())
                .map(|plane| usize::from(self.bit(plane, first + col, height)) << plane)
                .sum::<usize>()
        };
        (0..rows)
            .rev()
            .map(|height| (0..cols).map(|col| alphabet[code(col, height)]).collect::<String>())
            .collect()
    }

    fn blocks(&self, board: usize) -> Value {
        let lanes = 64 / self.word;
        let groups = self.sizes.chunks(lanes).take(board / lanes);
        let top: usize = groups.map(|group| group.iter().map(|size| size.0).max().unwrap()).sum();
        let (rows, cols) = self.sizes[board];
        let is_linked = |plane, (row, col)| self.bit(plane, (top + row) * lanes + board % lanes, col);
        let neighbours = |(row, col): (usize, usize)| {
            let mut found = Vec::new();
            found.extend(is_linked(0, (row, col)).then_some((row, col + 1)));
            found.extend(is_linked(1, (row, col)).then_some((row + 1, col)));
            found.extend((col > 0 && is_linked(0, (row, col - 1))).then(|| (row, col - 1)));
            found.extend((row > 0 && is_linked(1, (row - 1, col))).then(|| (row - 1, col)));
            found
        };
        let start = (0..board).fold(0, |at, _| at + 1 + usize::from(self.labels[at]));
        let (mut ids, mut cells) = (self.labels[start + 1..].iter(), vec![vec![0; cols]; rows]);
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let near = neighbours((row, col));
            if near.iter().filter(|cell| cell.0 == row).count() == 2
                || near.iter().filter(|cell| cell.1 == col).count() == 2
            {
                let id = *ids.next().unwrap();
                near.iter()
                    .flat_map(|&cell| neighbours(cell))
                    .chain(near.clone())
                    .for_each(|(row, col)| cells[row][col] = id);
            }
        }
        cells.into()
    }
}
