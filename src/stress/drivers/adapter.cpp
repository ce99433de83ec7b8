// Compiles a C++ solution as it is, and gives driver.cpp a way to call it.
//
// The solution may define any macro or global name. So nearly everything comes before it, and the
// system's headers, which declare names such as `link` and `read`, are left to driver.cpp.

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "entry.h"

namespace bitfall {

template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

// Keeps its memory from one board to the next.
template <class Row> std::vector<Row> &board(const unsigned char *cells, int rows, int cols) {
    static std::vector<Row> kept;
    using Cell = std::conditional_t<std::is_same<Row, std::string>::value, char, unsigned char>;
    auto next = reinterpret_cast<const Cell *>(cells);
    kept.resize(rows);
    for (Row &row : kept) {
        row.assign(next, next + cols);
        next += cols;
    }
    return kept;
}

template <class Call> Call *stored = nullptr;

template <class Call>
auto friends(Call call, Rank<1>) -> decltype(call(0, 0, board<std::string>(nullptr, 0, 0)) + 0, Solve()) {
    stored<Call> = new Call(call);
    return [](const unsigned char *cells, int rows, int cols) -> long double {
        return (*stored<Call>)(rows, cols, board<std::string>(cells, rows, cols));
    };
}
template <class Call> Solve friends(Call, Rank<0>) { return nullptr; }

template <class Cell, class Call>
auto blocks(Call call, Rank<1>) -> decltype(call(board<std::vector<Cell>>(nullptr, 0, 0)) + 0, Solve()) {
    stored<Call> = new Call(call);
    return [](const unsigned char *cells, int rows, int cols) -> long double {
        return (*stored<Call>)(board<std::vector<Cell>>(cells, rows, cols));
    };
}
template <class Cell, class Call> Solve blocks(Call, Rank<0>) { return nullptr; }

// A type that is looked into only once the arguments are known, so that it may be incomplete.
template <class Owner, class...> struct Later {
    using Type = Owner;
};

template <class Owner, class Function> Entry entry_of(Function function) {
    auto method = [](auto &&...parts) -> decltype(std::declval<typename Later<Owner, decltype(parts)...>::Type &>()
                                                      .solution(parts...)) {
        return typename Later<Owner, decltype(parts)...>::Type().solution(parts...);
    };
    auto entry = [](auto call, bool is_method) -> Entry {
        // `#define int long long` changes the board's type too.
        Solve of_int = blocks<int>(call, Rank<1>());
        return {friends(call, Rank<1>()), of_int ? of_int : blocks<long long>(call, Rank<1>()), is_method};
    };
    Entry plain = entry(function, false);
    return plain.friends || plain.blocks ? plain : entry(method, true);
}

}  // namespace bitfall

#define main bitfall_unused_main
#include "submission.cpp"

// This declares the class if the solution has none.
using BitfallOwner = class Solution;

bitfall::Entry bitfall::find_entry() {
    return entry_of<BitfallOwner>(
        [](auto &&...bitfall_parts) -> decltype(solution(bitfall_parts...)) { return solution(bitfall_parts...); });
}
