"""Calls a solution COUNT times on a file's square boards of one size, and prints the sum of the answers."""

import sys

from right import solution

with open(sys.argv[1], encoding="ascii") as file:
    lines = file.read().splitlines()
side = int(lines[0].split()[0])
boards = [lines[top : top + side] for top in range(1, len(lines), side + 1)]
print(sum(solution(side, side, boards[index % len(boards)]) for index in range(int(sys.argv[2]))))
