// Reads a test case strictly. A validator exits with 42 to accept its input, and with 43 to reject it.
#pragma once

#include <cctype>
#include <cstdlib>
#include <iostream>

inline void require(bool condition, const char* rule) {
    if (!condition) {
        std::cerr << "expected " << rule << '\n';
        std::exit(43);
    }
}

inline void readSeparator(char separator) {
    require(std::cin.get() == separator, separator == ' ' ? "one space" : "the end of the line");
}

inline int readNumber(int least, int most) {
    require(std::isdigit(std::cin.peek()), "a number");
    int number = std::cin.get() - '0';
    // A digit after a leading zero, or past the limit, is left for the next read to reject.
    while (number > 0 && number <= most && std::isdigit(std::cin.peek())) {
        number = 10 * number + std::cin.get() - '0';
    }
    require(least <= number && number <= most, "a number within the limits");
    return number;
}

inline int accept() {
    require(std::cin.get() == EOF, "the end of the input");
    return 42;
}
