// A text file with the positions of the faces along one axis.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace squall::input {

// Increasing numbers in one column or one row, below any headings. `source` names the text in
// messages. Throws InputError.
std::vector<double> parse_face_list(std::string_view text, const std::string& source);

}  // namespace squall::input
