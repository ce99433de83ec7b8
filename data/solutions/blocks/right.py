"""A right solution to Block Game."""

from __future__ import annotations


def solution(board: list[list[int]]) -> int:
    pieces: dict[int, list[tuple[int, int]]] = {}
    for row, ids in enumerate(board):
        for col, piece in enumerate(ids):
            if piece:
                pieces.setdefault(piece, []).append((row, col))

    def can_go(cells: list[tuple[int, int]]) -> bool:
        rows, cols = ({cell[axis] for cell in cells} for axis in (0, 1))
        holes = [(row, col) for row in rows for col in cols if (row, col) not in cells]
        return all(board[above][col] == 0 for row, col in holes for above in range(row + 1))

    removed = 0
    while free := [piece for piece, cells in pieces.items() if can_go(cells)]:
        removed += len(free)
        for piece in free:
            for row, col in pieces.pop(piece):
                board[row][col] = 0
    return removed
