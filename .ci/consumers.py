"""Hands what bitfall writes to the tools that it is written for.

usage: consumers.py BITFALL
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import datasets
import pyarrow.csv
import pyarrow.parquet

BITFALL = Path(sys.argv[1]).resolve()
TOOLS = Path(sys.executable).parent

# `oj`, less its check for a newer version.
OJ = "from onlinejudge_command import main; main.update_checking.run = lambda: True; main.main()"


def run(*command: str | Path, cwd: Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, text=True, check=False)


def succeed(*command: str | Path, cwd: Path) -> str:
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def check_tables(puzzle: str, folder: Path) -> None:
    generate = [str(BITFALL), "gen", puzzle, "--count", "3000"]
    expected = [json.loads(line) for line in succeed(*generate, "--prompts", cwd=folder).splitlines()]

    succeed(*generate, "--prompts", "-o", "all.parquet", cwd=folder)
    assert pyarrow.parquet.read_table(folder / "all.parquet").to_pylist() == expected

    succeed(*generate, "-o", "all.csv.gz", cwd=folder)
    rows = pyarrow.csv.read_csv(folder / "all.csv.gz").to_pylist()
    assert [json.loads(row["board"]) for row in rows] == [record["board"] for record in expected]

    for shards in ["parquet", "jsonl"]:
        succeed(
            *generate, "--layout", "huggingface", "--prompts", "--format", shards, "-o", shards, cwd=folder
        )
        splits = datasets.load_dataset(str(folder / shards), cache_dir=str(folder / "cache"))
        assert list(splits) == ["train", "validation", "test"]
        assert (
            sorted((row for split in splits.values() for row in split), key=lambda row: row["id"]) == expected
        )
        boards = [{str(board) for board in split["board"]} for split in splits.values()]
        assert len(set.union(*boards)) == sum(map(len, boards))


def check_judges(puzzle: str, sizes: list[str], folder: Path) -> None:
    generate = [str(BITFALL), "gen", puzzle, *sizes, "--count", "30", "--unique"]
    succeed(*generate, "--layout", "kattis", "-o", "problem", cwd=folder)
    parts = ["config", "data", "validators", "submissions"]
    report = succeed(TOOLS / "verifyproblem", "problem", "-p", *parts, cwd=folder)
    assert "tested: 0 errors" in report, report

    succeed(*generate, "--layout", "oj", "-o", "cases", cwd=folder)
    judge = [sys.executable, "-c", OJ, "test", "--gnu-time", "false", "--command"]
    assert "test success: 30 cases" in succeed(*judge, f"{BITFALL} solve", cwd=folder / "cases")
    assert run(*judge, "echo 0", cwd=folder / "cases").returncode != 0


def check_validator(puzzle: str, good: str, bad: list[str], folder: Path) -> None:
    succeed(BITFALL, "gen", puzzle, "--layout", "kattis", "-o", "problem", cwd=folder)
    succeed("g++", "-o", "validate", "problem/input_validators/validate/validate.cpp", cwd=folder)
    statuses = [run("./validate", cwd=folder, stdin=case).returncode for case in [good, *bad]]
    assert statuses == [42] + [43] * len(bad), statuses


def main() -> None:
    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as scratch:

        def fresh() -> Path:
            return Path(tempfile.mkdtemp(dir=scratch))

        for puzzle, sizes in [("friends", []), ("blocks", ["--side", "2..64", "--pieces", "0..255"])]:
            check_tables(puzzle, fresh())
            check_judges(puzzle, sizes, fresh())
        check_validator("friends", "2 2\nAB\nAB\n", ["1 2\nAB\n", "2 2\nab\nab\n", "2 2\nAB\nA\n"], fresh())
        top = "4\n0 0 0 0\n0 0 0 0\n"
        broken = [
            "1 1 0 0\n0 1 1 0\n",
            "1 0 0 0\n1 1 0 0\n",
            "0 0 0 1\n1 1 1 0\n",
            "201 0 0 0\n201 201 201 0\n",
        ]
        check_validator("blocks", top + "1 0 0 0\n1 1 1 0\n", [top + rows for rows in broken], fresh())
    print("datasets, pyarrow, verifyproblem and oj take every layout")


main()
