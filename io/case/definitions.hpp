// Tables in which the user names values that may refer to one another, in any order.
#pragma once

#include <vector>

#include "io/case/setting.hpp"

namespace squall::input {

// The variables of expressions, and the datasets of a snapshot.
Names built_in_names();

// Fails if an expression could not use the entry's name, or if it is `reserved`. What passes is
// also safe in HDF5, XML and CSV.
void check_name(const Setting& entry, const Names& reserved);

// The entries of `table`, each after those that it refers to and otherwise as written. Checks
// their names, and fails on a circle.
std::vector<const Setting*> ordered_definitions(Setting& table, const Names& reserved);

}  // namespace squall::input
