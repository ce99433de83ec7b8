// What adapter.cpp offers to driver.cpp.
#pragma once

namespace bitfall {

using Solve = long double (*)(const unsigned char *cells, int rows, int cols);

// Each is null unless the solution has that puzzle's signature.
struct Entry {
    Solve friends, blocks;
    bool is_method;
};

Entry find_entry();

}  // namespace bitfall
