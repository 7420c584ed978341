// Cuts the text of an expression into numbers, names and symbols.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/text/text.hpp"

namespace squall::input {

struct Token {
  enum class Kind : std::uint8_t { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  // a part of the expression
  double value = 0;       // of a number
};

// The last token is Kind::end. A name may have dots, as y_min.shear_x does. Throws InputError.
std::vector<Token> tokenize(std::string_view expression);

// The names in an expression, other than those of the functions that it calls.
Names names_in(std::string_view expression);

// Throws InputError with the problem, and the expression with a mark under `part` of it.
[[noreturn]] void fail_at(std::string_view expression, std::string_view part,
                          std::string_view problem);

}  // namespace squall::input
