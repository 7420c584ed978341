// The arrays of one slab: the fields that the features declare, and scratch that is lent by scope.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "solver/feature.hpp"

namespace squall {

// Zeroed, and pointing at cell (0, 0, 0).
template <class Real>
Real* allocate_field(Storage& storage, const Layout& layout) {
  return storage.allocate<Real>(layout.size) + layout.origin;
}

template <class Real>
struct DeclaredField : FieldDeclaration {
  std::vector<Real*> arrays;  // the copies; between steps the first holds the field
};

template <class Real>
class Fields {
 public:
  Fields(const std::vector<FieldDeclaration>& declared, const Layout& layout, Storage& storage) {
    for (const FieldDeclaration& declaration : declared) {
      if (std::max(declaration.halo.below, declaration.halo.above) > layout.ghosts) {
        throw std::logic_error("the layout has no room for the halo of " + declaration.name);
      }
      DeclaredField<Real>& field = all_.emplace_back(DeclaredField<Real>{declaration, {}});
      for (int n = 0; n < field.copies; ++n) {
        field.arrays.push_back(allocate_field<Real>(storage, layout));
      }
    }
  }

  [[nodiscard]] const std::vector<DeclaredField<Real>>& all() const { return all_; }
  const DeclaredField<Real>& operator[](const std::string& name) const {
    const auto found = std::ranges::find(all_, name, &DeclaredField<Real>::name);
    if (found == all_.end()) throw std::logic_error("no feature declares the field " + name);
    return *found;
  }

 private:
  std::vector<DeclaredField<Real>> all_;
};

// Lends arrays with any contents, until the loan goes out of scope. Equal requests in equal order
// get the same arrays, which a recorded step relies on.
template <class Real>
class Scratch {
 public:
  struct Return {
    Real** place = nullptr;
    void operator()(Real* array) const { *place = array; }
  };
  using Loan = std::unique_ptr<Real, Return>;

  // One array for each axis that the flow has.
  struct VectorLoan : std::array<Loan, 3> {
    [[nodiscard]] Components<Real> get() const {
      return {(*this)[0].get(), (*this)[1].get(), (*this)[2].get()};
    }
  };

  Scratch(const DeclaredField<Real>& pool, const Layout& layout)
      : idle_(pool.arrays), layout_(layout) {}

  [[nodiscard]] Loan borrow() {
    for (Real*& place : idle_) {
      if (place != nullptr) return {std::exchange(place, nullptr), Return{&place}};
    }
    throw std::logic_error("all scratch fields are in use");
  }
  [[nodiscard]] VectorLoan borrow_vector() {
    return {{borrow(), layout_.spans(1) ? borrow() : nullptr, borrow()}};
  }

  // The start of the array's whole allocation of Layout::size values, for use without ghosts.
  [[nodiscard]] Real* whole(Real* array) const { return array - layout_.origin; }

 private:
  std::vector<Real*> idle_;  // null while lent
  Layout layout_;
};

}  // namespace squall
