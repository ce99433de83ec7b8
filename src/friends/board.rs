//! What makes a Friends board valid.

use super::alphabet::CASE_BIT;
use crate::Cause;
use crate::grid::Grid;

/// Every cell is a letter, and no letter appears in both cases.
pub(super) fn check(grid: Grid<'_>) -> Result<(), Cause> {
    let mut seen = [false; 128];
    for (row, cells) in (1..).zip(grid.rows()) {
        for (col, &cell) in (1..).zip(cells) {
            if !cell.is_ascii_alphabetic() {
                return Err(Cause::NotATile { row, col, found: String::from_utf8_lossy(&[cell]).into() });
            }
            if seen[usize::from(cell ^ CASE_BIT)] {
                return Err(Cause::MixedCase { letter: cell.to_ascii_uppercase().into(), row, col });
            }
            seen[usize::from(cell)] = true;
        }
    }
    Ok(())
}
