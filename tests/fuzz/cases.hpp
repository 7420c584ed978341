// What the fuzzers of cases share.
#pragma once

#include <string>
#include <vector>

#include "io/case/case_file.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace squall::fuzz {

// The files that a case names have fuzzers of their own, and this one is to open none.
inline bool may_name_a_file(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("faces", at)) != std::string_view::npos; ++at) {
    if (!text.substr(at).starts_with("faces=[")) return true;
  }
  return text.find("stl") != std::string_view::npos;
}

// A case that is accepted is saved as one of the same physics.
inline void try_case(std::string_view text, const std::vector<std::string>& overrides) {
  // Bodies rightly take long on a large mesh.
  std::vector<std::string> without_bodies = overrides;
  without_bodies.emplace_back("body=none");
  without_bodies.emplace_back("monitor=none");
  if (parse_case(text, "fuzz", without_bodies).setup.mesh.cell_count() > 2000) return;

  const LoadedCase loaded = parse_case(text, "fuzz", overrides);
  const LoadedCase again = never_refused([&] { return parse_case(loaded.text, "again"); });
  require(again.physics == loaded.physics, "the saved case is the same physics");
}

}  // namespace squall::fuzz
