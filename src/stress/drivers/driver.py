"""Calls a Python solution for `bitfall stress`. session.rs describes the protocol."""

import builtins
import gc
import os
import sys

REQUESTS, REPLIES, BELL = 3, 4, 5
ARITIES = {"friends": 3, "blocks": 1}
#: A child's exit status once it has answered every board.
FINISHED = 86

# Importing `typing` would double the time that a fresh process takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Call = Callable[..., Any]


def reply(line: str) -> None:
    os.write(REPLIES, f"{line}\n".encode(errors="replace"))


def ring(peak_kib: int = 0) -> None:
    flush()
    os.write(BELL, b"%d\n" % peak_kib)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:  # noqa: SIM105
            stream.flush()
        except (AttributeError, OSError, ValueError):
            pass  # The solution has closed or replaced it.


def one_line(text: str) -> str:
    return text[:200].replace("\n", " ")


def show(error: BaseException) -> str:
    """Prints a traceback without the driver's frames, and sums the error up."""
    import traceback

    flush()
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, limit=-8)
    return one_line(traceback.format_exception_only(type(error), error)[-1].strip())


def new_module(path: str) -> "dict[str, Any]":
    module = sys.modules["submission"] = type(sys)("submission")
    vars(module).update(__file__=path, __builtins__=builtins)
    return vars(module)


def load(path: str, source: str) -> "dict[str, Any]":
    names = new_module(path)
    try:
        exec(compile(source, path, "exec"), names)
        return names
    except (Exception, SystemExit):
        pass  # Outside this block, the error that is shown has no other chained to it.
    return load_without_input(path, source)


def load_without_input(path: str, source: str) -> "dict[str, Any]":
    """Goes on past top-level code that fails for want of its author's input."""
    import ast

    names, may_have_read, is_excused = new_module(path), False, False
    for statement in ast.parse(source, path).body:
        # Reading nothing often succeeds, and it is a later statement that fails.
        used = (getattr(node, key, "") for node in ast.walk(statement) for key in ("id", "attr", "name"))
        may_have_read |= any(name and is_of_input(name) for name in used)
        try:
            exec(compile(ast.Module([statement], []), path, "exec"), names)
        except (EOFError, OSError, SystemExit):
            is_excused = True
        except Exception as error:
            is_excused |= may_have_read and not isinstance(error, ImportError)
            if not is_excused:
                raise
    return names


def is_of_input(name: str) -> bool:
    return name in ("open", "fdopen", "read") or any(word in name for word in ("input", "stdin", "argv"))


def find(names: "dict[str, Any]") -> "Callable[[], Call] | None":
    """How to get the function, or the method of a new `Solution`."""
    if callable(function := names.get("solution")):
        return lambda: function
    if hasattr(owner := names.get("Solution"), "solution") and callable(owner):
        return lambda: owner().solution
    return None


def takes(function: "Call", count: int) -> bool:
    inner = getattr(function, "__wrapped__", function)
    if code := getattr(inner, "__code__", None):
        most: int = code.co_argcount - hasattr(inner, "__self__")
        is_open = code.co_flags & 4  # It takes `*args`.
        return most - len(inner.__defaults__ or ()) <= count and (count <= most or bool(is_open))
    return True


def puzzles_of(function: "Call") -> "list[str]":
    """The puzzles that it can be called for, first the one that passes just what it requires."""
    fitting = (name for name, arity in ARITIES.items() if takes(function, arity))
    return sorted(fitting, key=lambda name: takes(function, ARITIES[name] - 1))


def spell(value: "Any") -> str:
    is_number = hasattr(value, "__int__") and not isinstance(value, bool)
    try:
        if is_number and int(value) == value:
            return str(int(value))
    except (OverflowError, TypeError, ValueError):
        pass
    return "?" + one_line(repr(value))


def play(get: "Callable[[], Call]", puzzle: str, boards: "list[bytes]") -> bool:
    for board in boards:
        rows, cols = board[0], board[1]
        starts = range(2, len(board), cols)
        try:
            if puzzle == "friends":
                text = board.decode("latin-1")
                value = get()(rows, cols, [text[start : start + cols] for start in starts])
            else:
                value = get()([list(board[start : start + cols]) for start in starts])
        except BaseException as error:
            reply("!" + show(error))
            return False
        reply(spell(value))
    return True


def serve(get: "Callable[[], Call]", puzzle: str) -> None:
    gc.freeze()  # A child's collector would otherwise touch, and so copy, every page.
    requests = os.fdopen(REQUESTS, "rb")
    while header := requests.read(8):
        length, stride = int.from_bytes(header[:4], "little"), int.from_bytes(header[4:], "little")
        payload, boards, start, peak_kib = requests.read(length), [], 0, 0
        while start < length:
            end = start + 2 + payload[start] * payload[start + 1]
            boards.append(payload[start:end])
            start = end
        if stride == 0:
            play(get, puzzle, boards)
        for first in range(0, len(boards), stride) if stride else ():
            if (child := os.fork()) == 0:
                has_finished = play(get, puzzle, boards[first : first + stride])
                flush()
                os._exit(FINISHED if has_finished else 1)
            _, status, usage = os.wait4(child, 0)
            peak_kib = max(peak_kib, usage.ru_maxrss)
            if status != FINISHED << 8:
                reply("!")
                break
        ring(peak_kib)


def main(path: str, wanted: str) -> None:
    del sys.argv[1:]
    with open(path, encoding="utf-8") as file:
        source = file.read()
    try:
        names = load(path, source)
    except SyntaxError as error:
        show(error.with_traceback(None))
        reply("refused")
        return
    except Exception as error:
        reply("!" + show(error))
        return
    get = find(names)
    puzzles = puzzles_of(get()) if get else []
    puzzle = next((name for name in puzzles if wanted in (name, "any")), "missing")
    reply(puzzle if callable(names.get("solution")) else f"{puzzle} Solution().")
    ring()
    if get:
        serve(get, puzzle)


if __name__ == "__main__":
    main(*sys.argv[1:])
