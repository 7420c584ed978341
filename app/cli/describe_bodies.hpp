// What the mesh sees of the bodies, in words for their user.
#pragma once

#include <string>
#include <vector>

#include "app/cli/log.hpp"
#include "solver/immersed/body_summary.hpp"

namespace squall {

struct Fact {
  std::string label;
  std::string text;
};

// Warns of whatever makes the gridded body differ from the one that was given.
std::vector<Fact> describe_body(const Case& setup, const Body& body, const BodySummary& summary,
                                Log& log);

// The same warnings alone, for a run.
void warn_of_bodies(const Case& setup, Log& log);

}  // namespace squall
