// Calls a C++ solution for `bitfall stress`. session.rs describes the protocol.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "entry.h"

namespace {

const int REQUESTS = 3, REPLIES = 4, BELL = 5;
// A child's exit status once it has answered every board.
const int FINISHED = 86;

// Not `write` or `read`, since a solution's global variable may have taken either name.
void send(const char *text, size_t length) {
    iovec line{const_cast<char *>(text), length};
    if (writev(REPLIES, &line, 1) < 0) _exit(1);
}

void ring(long peak_kib) {
    fflush(stdout);
    dprintf(BELL, "%ld\n", peak_kib);
}

void receive(void *bytes, size_t length) {
    for (size_t filled = 0; filled < length;) {
        iovec rest{static_cast<char *>(bytes) + filled, length - filled};
        ssize_t count = readv(REQUESTS, &rest, 1);
        if (count <= 0) _exit(0);
        filled += count;
    }
}

// By hand, since a new child would spend longer paging `printf` in than most solutions take.
void answer(long double value) {
    if (!(value >= 0 && value < 1e9) || value != static_cast<int>(value)) {
        dprintf(REPLIES, "%.19Lg\n", value);
        return;
    }
    char line[16], *end = line + sizeof line, *first = end;
    *--first = '\n';
    for (int rest = static_cast<int>(value); rest > 0 || first + 1 == end; rest /= 10) {
        *--first = static_cast<char>('0' + rest % 10);
    }
    send(first, end - first);
}

const unsigned char *after(const unsigned char *board) { return board + 2 + board[0] * board[1]; }

void play(bitfall::Solve solve, const unsigned char *board, const unsigned char *end) {
    for (; board < end; board = after(board)) answer(solve(board + 2, board[0], board[1]));
}

// Plays each run of `stride` boards in a child of its own. Returns the most memory that one took.
long play_apart(bitfall::Solve solve, const unsigned char *board, const unsigned char *end, uint32_t stride) {
    long peak_kib = 0;
    while (board < end) {
        const unsigned char *first = board;
        for (uint32_t count = 0; count < stride && board < end; count++) board = after(board);
        pid_t child = fork();
        if (child == 0) {
            play(solve, first, board);
            fflush(stdout);
            _exit(FINISHED);
        }
        int status = 0;
        rusage usage{};
        if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != FINISHED << 8) {
            send("!\n", 2);
            break;
        }
        if (usage.ru_maxrss > peak_kib) peak_kib = usage.ru_maxrss;
    }
    return peak_kib;
}

}  // namespace

int main(int, char **arguments) {
    auto is_wanted = [&](const char *puzzle) { return !strcmp(arguments[1], puzzle) || !strcmp(arguments[1], "any"); };
    const bitfall::Entry entry = bitfall::find_entry();
    const bool is_friends = entry.friends && is_wanted("friends");
    const bitfall::Solve solve = is_friends ? entry.friends : is_wanted("blocks") ? entry.blocks : nullptr;
    const char *puzzle = is_friends ? "friends" : "blocks";
    dprintf(REPLIES, "%s %s\n", solve ? puzzle : "missing", entry.is_method ? "Solution()." : "");
    ring(0);
    for (unsigned char *payload = nullptr; solve;) {
        unsigned char header[8];
        receive(header, sizeof header);
        auto word = [&](int at) -> uint32_t { return header[at] | header[at + 1] << 8 | header[at + 2] << 16; };
        const uint32_t length = word(0), stride = word(4);
        payload = static_cast<unsigned char *>(realloc(payload, length));
        receive(payload, length);
        if (stride == 0) {
            // What was printed before a crash is shown with it.
            setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
            play(solve, payload, payload + length);
        }
        ring(stride == 0 ? 0 : play_apart(solve, payload, payload + length, stride));
    }
}
