/**
 * A right solution to Friends 4 Block.
 * @param {number} m
 * @param {number} n
 * @param {string[]} board
 */
function solution(m, n, board) {
  // Each column runs from the floor up, so that tiles fall by being left out.
  let columns = Array.from({ length: n }, (_, col) => board.map((row) => row[col]).reverse());
  let removed = 0;
  for (;;) {
    const matched = new Set();
    for (let col = 0; col + 1 < n; col++) {
      const [left, right] = [columns[col], columns[col + 1]];
      for (let low = 0; low + 1 < left.length; low++) {
        const tile = left[low];
        if (tile === left[low + 1] && tile === right[low] && tile === right[low + 1]) {
          for (const offset of [0, 1, m, m + 1]) matched.add(col * m + low + offset);
        }
      }
    }
    if (matched.size === 0) return removed;
    removed += matched.size;
    columns = columns.map((column, col) => column.filter((_, height) => !matched.has(col * m + height)));
  }
}

module.exports = solution;
