#include "io/case/fingerprint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "io/expression/operations.hpp"

namespace squall::input {
namespace {

// 64-bit FNV-1a, over words.
class Checksum {
 public:
  void add(std::string_view word) {
    for (const char c : word) mix(c);
    mix(' ');
  }
  [[nodiscard]] std::string text() const { return fmt::format("checksum {:016x}", state_); }

 private:
  void mix(char c) { state_ = (state_ ^ static_cast<unsigned char>(c)) * 0x100000001B3U; }

  std::uint64_t state_ = 0xCBF29CE484222325U;
};

std::string exact(double value) { return fmt::to_string(value == 0 ? 0.0 : value); }

// By its spelling, since the numbers of Op move when one is added.
std::string word(const Instruction& instruction) {
  if (instruction.op == Op::constant) return exact(instruction.value);
  if (instruction.op == Op::variable) return fmt::format("${}", instruction.variable);
  using Table = std::span<const Spelling>;
  for (const Table table : {Table(infix_operators), Table(functions), Table(special_operators)}) {
    for (const Spelling& spelling : table) {
      if (spelling.op == instruction.op) return std::string(spelling.text);
    }
  }
  throw std::logic_error("an operation has no spelling");
}

}  // namespace

std::string fingerprint(const Expression& expression) {
  if (expression.is_constant()) return exact(expression());
  Checksum checksum;
  for (const Instruction& instruction : expression.code()) checksum.add(word(instruction));
  return fmt::format("an expression ({})", checksum.text());
}

std::string fingerprint(std::span<const Expression> vector) {
  std::vector<std::string> components;
  for (const Expression& component : vector) components.push_back(fingerprint(component));
  return fmt::format("[{}]", fmt::join(components, ", "));
}

std::string fingerprint(const Mesh& mesh, int axis) {
  const std::vector<double>& faces = mesh.faces[axis];
  std::string text = fmt::format("{} cells from {} to {}", mesh.cells(axis), exact(faces.front()),
                                 exact(faces.back()));
  if (mesh.is_uniform(axis)) return text;
  // To 11 digits of the range: another node's maths library may round a stretching law otherwise.
  Checksum checksum;
  for (const double face : faces) {
    const double fraction = (face - faces.front()) / (faces.back() - faces.front());
    checksum.add(fmt::to_string(std::llround(std::ldexp(fraction, 36))));
  }
  return fmt::format("{}, stretched ({})", text, checksum.text());
}

std::string file_fingerprint(std::string_view content) {
  Checksum checksum;
  checksum.add(content);
  return fmt::format("a file of {} bytes ({})", content.size(), checksum.text());
}

}  // namespace squall::input
