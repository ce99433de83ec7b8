"""Calls a solution COUNT times on the 30x30 boards of a file, and prints the sum of the answers."""

import sys

from right import solution

with open(sys.argv[1], encoding="ascii") as file:
    lines = file.read().splitlines()
boards = [lines[start + 1 : start + 31] for start in range(0, len(lines), 31)]
print(sum(solution(30, 30, boards[index % len(boards)]) for index in range(int(sys.argv[2]))))
