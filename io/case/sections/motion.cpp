// [body.NAME.motion]: how a body moves.
#include <fmt/format.h>

#include <algorithm>

#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"
#include "kernels/motion/placement.hpp"
#include "solver/geometry/complement.hpp"

namespace squall::input {
namespace {

class MotionReader {
 public:
  MotionReader(Setting& table, const Body& body, CaseReader& reader)
      : table_(table), body_(body), reader_(reader), is_2d_(reader.dimensions() == 2) {}

  Motion read() && {
    Names keys = dynamic_keys();
    keys.insert(keys.begin(), {"translate", "rotate", "pivot", "free"});
    table_.allow_only(keys);
    const std::array translation = reader_.vector(table_, "translate", "t");
    std::ranges::copy(translation, motion_.shift.begin());
    if (const Setting* rotate = table_.find("rotate")) read_rotation(*rotate);
    for (Expression& position : motion_.shift) position = position.smoothed();
    const Setting* pivot = table_.find("pivot");
    motion_.pivot = pivot != nullptr ? reader_.point(*pivot) : body_.center;
    if (const Setting* free = table_.find("free")) read_freedoms(*free);
    if (motion_.any_free()) {
      read_dynamics();
    } else {
      for (const std::string_view key : dynamic_keys()) {
        if (const Setting* given = table_.find(key))
          given->fail(
              R"(is for a body that the flow moves; name its freedoms, as in free = ["x", "y"])");
      }
    }
    return std::move(motion_);
  }

 private:
  static Names dynamic_keys() {
    return {"density", "mass", "inertia", "gravity", "stiffness", "damping", "velocity"};
  }

  [[nodiscard]] Names freedoms() const {
    return is_2d_ ? Names{"x", "y", "rotate_z"} : Names(freedom_names.begin(), freedom_names.end());
  }
  static int freedom_of(std::string_view name) {
    return static_cast<int>(std::ranges::find(freedom_names, name) - freedom_names.begin());
  }

  // In 2D it is one angle, about z.
  void read_rotation(const Setting& rotate) {
    const auto angle = [&](const Setting& given) {
      return reader_.expression(given, reader_.field_variables("t")).over(1 / radians_per_degree);
    };
    if (rotate.type != Setting::Type::list && is_2d_) {
      motion_.shift[5] = angle(rotate);
    } else if (rotate.type == Setting::Type::list && rotate.items.size() == 3) {
      std::ranges::transform(rotate.items, motion_.shift.begin() + 3, angle);
    } else {
      rotate.fail_expecting(is_2d_ ? "an angle, in degrees about z"
                                   : "a list of 3 angles, in degrees about x, y and z");
    }
    if (is_2d_ && motion_.turns(2)) rotate.fail("the mesh is 2D, so a body can turn only about z");
    rotate.resolved = fingerprint(std::span(motion_.shift).subspan(3));
  }

  void read_freedoms(const Setting& free) {
    if (free.type != Setting::Type::list)
      free.fail_expecting(R"(a list of freedoms, as in ["x", "rotate_z"])");
    const Names names = freedoms();
    const bool is_turned = motion_.turns(0) || motion_.turns(1);
    for (const Setting& item : free.items) {
      const int freedom = freedom_of(names[item.choice(names)]);
      if (freedom < 3 ? motion_.shift[freedom] != Expression{} : is_turned) {
        item.fail(freedom < 3
                      ? fmt::format("{} is both free and given by translate; make that entry 0",
                                    freedom_names[freedom])
                      : "a body cannot both turn freely and be turned by rotate; to tilt it at the "
                        "start, rotate its form");
      }
      motion_.is_free[freedom] = true;
    }
    free.resolved =
        fingerprint(std::vector<Expression>(motion_.is_free.begin(), motion_.is_free.end()));
  }

  void read_dynamics() {
    const Setting* weight = table_.latest({"density", "mass"});
    if (weight == nullptr) table_.fail("a free body needs a density or a mass, as in density = 2");
    table_.rule_out({weight->name == "mass" ? "density" : "mass"}, *weight,
                    "give a density or a mass, not both");
    (weight->name == "mass" ? motion_.mass : motion_.density) = reader_.number(*weight, positive);
    if (const Setting* inertia = table_.find("inertia")) read_inertia(*inertia);
    if (const Setting* gravity = table_.find("gravity")) motion_.gravity = reader_.point(*gravity);
    motion_.stiffness = by_freedom("stiffness", not_negative);
    motion_.damping = by_freedom("damping", not_negative);
    motion_.velocity = by_freedom("velocity", {});
    for (int n = 3; n < 6; ++n) motion_.velocity[n] *= radians_per_degree;
    refuse_without_weight(*weight);
  }

  void read_inertia(const Setting& inertia) {
    Point moments{};
    if (inertia.type != Setting::Type::list) {
      moments.fill(reader_.number(inertia, positive));
    } else if (inertia.items.size() == 3) {
      std::ranges::transform(inertia.items, moments.begin(),
                             [&](const Setting& item) { return reader_.number(item, positive); });
    } else {
      inertia.fail_expecting("a moment of inertia, or a list of 3 about x, y and z");
    }
    motion_.inertia = moments;
  }

  std::array<double, 6> by_freedom(std::string_view key, Bounds bounds) {
    std::array<double, 6> values{};
    Setting* given = table_.find(key);
    if (given == nullptr) return values;
    if (given->type != Setting::Type::table)
      given->fail_expecting("a value for each freedom by name, as in { y = 4 }");
    given->allow_only(freedoms());
    for (const Setting* entry : given->entries()) {
      const int freedom = freedom_of(entry->name);
      if (!motion_.is_free[freedom])
        entry->fail(fmt::format("{} is not among the body's free freedoms", entry->name));
      values[freedom] = reader_.number(*entry, bounds);
    }
    return values;
  }

  // A sheet has no volume to spread a mass over, and a vessel's walls are not known.
  void refuse_without_weight(const Setting& weight) const {
    const bool is_vessel = dynamic_cast<const Complement*>(body_.shape.get()) != nullptr;
    if (!is_vessel && has_volume(*body_.shape, reader_.dimensions())) return;
    const bool turns_freely = std::ranges::count(std::span(motion_.is_free).subspan(3), true) > 0;
    if (motion_.mass && (motion_.inertia || !turns_freely)) return;
    weight.fail(fmt::format("{}, so give its mass{}",
                            is_vessel ? "the body holds the fluid" : "the body has no volume",
                            turns_freely ? " and inertia" : ""));
  }

  Setting& table_;
  const Body& body_;
  CaseReader& reader_;
  bool is_2d_;
  Motion motion_;
};

}  // namespace

std::shared_ptr<const Motion> read_motion(Setting& table, const Body& body, CaseReader& reader) {
  const Motion motion = MotionReader(table, body, reader).read();
  if (motion.keeps(0) && motion.keeps(1) && motion.keeps(2)) return nullptr;
  const auto moves = [](const Body& other) { return other.motion != nullptr; };
  if (std::ranges::count_if(reader.setup().bodies, moves) == most_moving_bodies)
    table.fail(fmt::format("at most {} bodies may move; parts that move as one can be one body",
                           most_moving_bodies));
  return std::make_shared<const Motion>(motion);
}

}  // namespace squall::input
