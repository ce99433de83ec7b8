//! Random boards in the text format.

use bitfall::PuzzleKind;

/// Cells as (row, column); the five removable shapes come first.
const SHAPES: [[(usize, usize); 4]; 12] = [
    [(0, 0), (1, 0), (1, 1), (1, 2)],
    [(0, 1), (1, 0), (1, 1), (1, 2)],
    [(0, 2), (1, 0), (1, 1), (1, 2)],
    [(0, 0), (1, 0), (2, 0), (2, 1)],
    [(0, 1), (1, 1), (2, 0), (2, 1)],
    [(0, 0), (0, 1), (0, 2), (1, 0)],
    [(0, 0), (0, 1), (0, 2), (1, 1)],
    [(0, 0), (0, 1), (0, 2), (1, 2)],
    [(0, 0), (0, 1), (1, 0), (2, 0)],
    [(0, 0), (0, 1), (1, 1), (2, 1)],
    [(0, 0), (1, 0), (1, 1), (2, 0)],
    [(0, 1), (1, 0), (1, 1), (2, 1)],
];

struct SplitMix(u64);

impl SplitMix {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((z ^ (z >> 31)) >> 32) as usize * bound) >> 32
    }

    fn within(&mut self, (low, high): (usize, usize)) -> usize {
        low + self.below(high - low + 1)
    }

    /// Moves a random choice of `count` items to the front.
    fn choose<T>(&mut self, items: &mut [T], count: usize) {
        for i in 0..count {
            items.swap(i, i + self.below(items.len() - i));
        }
    }
}

fn range(text: &str) -> (usize, usize) {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    (low.parse().expect("a number"), high.parse().expect("a number"))
}

fn friends(rng: &mut SplitMix, sizes: &[(usize, usize)], out: &mut Vec<u8>) {
    let (rows, cols, tiles) = (rng.within(sizes[0]), rng.within(sizes[1]), rng.within(sizes[2]));
    let mut letters = *b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    rng.choose(&mut letters, tiles);
    out.extend(format!("{rows} {cols}\n").bytes());
    for _ in 0..rows {
        out.extend((0..cols).map(|_| letters[rng.below(tiles)]));
        out.push(b'\n');
    }
}

fn blocks(rng: &mut SplitMix, sizes: &[(usize, usize)], out: &mut Vec<u8>) {
    let (side, pieces, shapes) = (rng.within(sizes[0]), rng.within(sizes[1]), rng.within(sizes[2]));
    let mut ids: [u8; 200] = std::array::from_fn(|i| i as u8 + 1);
    rng.choose(&mut ids, pieces);
    let mut grid = vec![0u8; side * side];
    for &id in &ids[..pieces] {
        for _attempt in 0..8 {
            let (top, left) = (rng.below(side - 1), rng.below(side - 1));
            let cells = SHAPES[rng.below(shapes)].map(|(r, c)| (top + r, left + c));
            if cells.iter().all(|&(r, c)| r < side && c < side && grid[r * side + c] == 0) {
                for &(r, c) in &cells {
                    grid[r * side + c] = id;
                }
                break;
            }
        }
    }
    out.extend(format!("{side}\n").bytes());
    for row in grid.chunks(side) {
        for &id in row {
            out.extend(
                [100, 10, 1]
                    .iter()
                    .filter(|&&unit| id >= unit || unit == 1)
                    .map(|unit| b'0' + id / unit % 10),
            );
            out.push(b' ');
        }
        *out.last_mut().expect("a row has cells") = b'\n';
    }
}

/// About `bytes` of boards, for `friends ROWS COLS TILES` or `blocks SIDE PIECES SHAPES`.
///
/// Each size is a number or a range such as `2..30`, drawn anew for each board. `SHAPES` runs from
/// the 5 removable ones to all 12.
pub fn draw(workload: &str, bytes: usize) -> (PuzzleKind, Vec<u8>) {
    let (name, sizes) = workload.split_once(' ').expect("a puzzle and its sizes");
    let sizes: Vec<_> = sizes.split(' ').map(range).collect();
    let puzzle = if name == "friends" { PuzzleKind::Friends } else { PuzzleKind::Blocks };
    let draw = if puzzle == PuzzleKind::Friends { friends } else { blocks };
    let (mut rng, mut text) = (SplitMix(1), Vec::new());
    while text.len() < bytes {
        draw(&mut rng, &sizes, &mut text);
    }
    (puzzle, text)
}
