"""A right solution to Friends 4 Block."""

from __future__ import annotations


def solution(m: int, n: int, board: list[str]) -> int:
    grid = [list(row) for row in board]
    removed = 0
    while True:
        matched = set()
        for row in range(m - 1):
            for col in range(n - 1):
                tile = grid[row][col]
                if tile and tile == grid[row][col + 1] == grid[row + 1][col] == grid[row + 1][col + 1]:
                    matched |= {(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)}
        if not matched:
            return removed
        removed += len(matched)
        for col in {col for _, col in matched}:
            kept = [grid[row][col] for row in range(m) if (row, col) not in matched]
            for row, tile in enumerate([""] * (m - len(kept)) + kept):
                grid[row][col] = tile
