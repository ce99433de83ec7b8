/**
 * A wrong solution to Block Game: it expects a piece for every id up to the largest.
 * @param {number[][]} board
 */
function solution(board) {
  /** @type {number[][][]} */
  const pieces = [];
  board.forEach((ids, row) => ids.forEach((id, col) => (pieces[id] ??= []).push([row, col])));

  /** @param {number} id */
  const canGo = (id) => {
    const [rows, cols] = [0, 1].map((axis) => pieces[id].map((cell) => cell[axis]));
    const isOpen = (row = 0, col = 0) => board.slice(0, row + 1).every((ids) => ids[col] === 0);
    return rows.length > 0 && rows.every((row) => cols.every((col) => board[row][col] === id || isOpen(row, col)));
  };

  let removed = 0;
  for (let id = 1; id < pieces.length; id++) {
    if (canGo(id)) {
      for (const [row, col] of pieces[id].splice(0)) board[row][col] = 0;
      removed++;
      id = 0;
    }
  }
  return removed;
}

module.exports = solution;
