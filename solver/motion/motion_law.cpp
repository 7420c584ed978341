#include "solver/motion/motion_law.hpp"

#include <cmath>

#include "solver/case/device_case.hpp"
#include "solver/motion/body_frame.hpp"

namespace squall {
namespace {

double handedness_of(const Axes& axes) { return (axes.user[0] + 1) % 3 == axes.user[1] ? 1 : -1; }

// Entry d of the result is entry from[d].
Screw permuted(const Screw& screw, const Index& from, double handedness) {
  Screw result{};
  for (int d = 0; d < 3; ++d) {
    result[d] = screw[from[d]];
    result[3 + d] = handedness * screw[3 + from[d]];
  }
  return result;
}

BodyState permuted(const BodyState& state, const Index& from, double handedness) {
  const Point axis = permuted(Screw::of({}, state.turn.vector()), from, handedness).about();
  return {permuted(state.shift, from, handedness), Quaternion::of(state.turn[0], axis),
          permuted(state.velocity, from, handedness),
          permuted(state.acceleration, from, handedness)};
}

void add_dynamics(const Case& setup, const Body& body, const Axes& axes, Storage& storage,
                  MotionLaw& law) {
  const Motion& motion = *body.motion;
  const auto frame = frame_of(setup, body);
  const MassProperties solid = frame->mass_properties();
  law.volume = frame->holds_fluid() ? -solid.volume : solid.volume;
  law.mass = motion.mass_of(solid.volume) / setup.density;
  law.centroid = to_internal(axes, difference(solid.centroid, motion.pivot));
  law.gravity = to_internal(axes, motion.gravity);
  for (int d = 0; d < 3; ++d) {
    const int axis = axes.user[d];
    if (motion.inertia) {
      law.inertia[d][d] = (*motion.inertia)[axis] / setup.density;
    } else if (solid.volume > 0) {
      add_to(law.inertia[d], to_internal(axes, solid.inertia[axis]), law.mass / solid.volume);
    }
    const Expression& forcing = setup.forcing.acceleration[axis];
    const bool is_drag = forcing.uses(velocity_variable + axis);
    if (!is_drag && !forcing.uses_scalars())
      law.forcing[d] = upload_formula(forcing, axes, storage);
    law.domain_start[d] = setup.mesh.faces[axis].front();
    for (const int part : {0, 3}) {
      law.stiffness[part + d] = motion.stiffness[part + axis] / setup.density;
      law.damping[part + d] = motion.damping[part + axis] / setup.density;
    }
  }
}

}  // namespace

std::vector<int> moving_bodies_of(const Case& setup) {
  std::vector<int> moving;
  for (int n = 0; n < std::ssize(setup.bodies); ++n) {
    if (setup.bodies[n].motion) moving.push_back(n);
  }
  return moving;
}

Point to_internal(const Axes& axes, const Point& by_user_axis) {
  return permuted(Screw::of(by_user_axis, {}), axes.user, 1).along();
}

Screw to_internal(const Axes& axes, const Screw& by_user_axis) {
  return permuted(by_user_axis, axes.user, handedness_of(axes));
}

BodyState to_internal(const Axes& axes, const BodyState& by_user_axis) {
  return permuted(by_user_axis, axes.user, handedness_of(axes));
}

Screw to_user(const Axes& axes, const Screw& by_internal_axis) {
  return permuted(by_internal_axis, axes.internal, handedness_of(axes));
}

BodyState to_user(const Axes& axes, const BodyState& by_internal_axis) {
  return permuted(by_internal_axis, axes.internal, handedness_of(axes));
}

MotionLaw make_motion_law(const Case& setup, int body, const Axes& axes, Storage& storage) {
  const Body& own = setup.bodies[body];
  const Motion& motion = *own.motion;
  const auto frame = frame_of(setup, own);
  MotionLaw law;
  law.at_rest = {.body = body,
                 .travels = frame->travels(),
                 .pivot = to_internal(axes, motion.pivot),
                 .middle = to_internal(axes, frame->middle()),
                 .rotation = BodyState{}.turn.matrix()};
  law.turning_order = {axes.internal[2], axes.internal[1], axes.internal[0]};
  for (int d = 0; d < 3; ++d) {
    const int axis = axes.user[d];
    if (axis < setup.mesh.dimensions && setup.is_periodic(axis))
      law.at_rest.period[d] = setup.mesh.length(axis);
    law.shift[d] = upload_formula(motion.shift[axis], storage);
    law.shift[3 + d] = upload_formula(motion.shift[3 + axis].over(handedness_of(axes)), storage);
    for (const int part : {0, 3}) law.is_free[part + d] = motion.is_free[part + axis];
  }
  if (motion.any_free()) add_dynamics(setup, own, axes, storage, law);
  return law;
}

Point within_periods(const Case& setup, Point at) {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    const double period = setup.mesh.length(axis);
    if (setup.is_periodic(axis))
      at[axis] -= period * std::floor((at[axis] - setup.mesh.faces[axis][0]) / period);
  }
  return at;
}

Displacement displacement_of(const Motion& motion, const Quaternion& turn, const Point& shift) {
  Displacement made{turn.matrix(), shift};
  add_to(made.shift, difference(motion.pivot, made.rotation.times(motion.pivot)));
  return made;
}

Displacement prescribed_displacement(const Motion& motion, double time) {
  Variables variables{};
  variables[time_variable] = time;
  Quaternion turn = BodyState{}.turn;
  Point shift{};
  for (int axis = 0; axis < 3; ++axis) {
    turn = Quaternion::about(axis, motion.shift[3 + axis](variables)).after(turn);
    shift[axis] = motion.shift[axis](variables);
  }
  return displacement_of(motion, turn, shift);
}

// A prescribed motion is sampled at times that grow by a factor, until it has crossed the body's
// own size some times. A falling body is given its terminal speed, roughly.
Point first_speeds(const Case& setup, const Body& body) {
  const Motion& motion = *body.motion;
  const Extent bounds = body.shape->bounds().within(extent_of(setup.mesh));
  const double start = setup.initial.time.value_or(0);
  const double size = bounds.longest();
  Point speeds{};
  for (int side = 0; side < 2 * setup.mesh.dimensions && size > 0; ++side) {
    Point at = bounds.middle();
    at[side / 2] = (side % 2 == 0 ? bounds.min : bounds.max)[side / 2];
    double way = 0;
    for (int n = 0; n < 230 && way < 4 * size; ++n) {  // up to about 1e9
      const double since = 1e-9 * std::max(std::abs(start), 1.0) * std::pow(1.2, n);
      const double lapse = since / 100;
      const Point step = difference(prescribed_displacement(motion, start + since + lapse)(at),
                                    prescribed_displacement(motion, start + since)(at));
      for (int axis = 0; axis < 3; ++axis)
        speeds[axis] = std::fmax(speeds[axis], std::abs(step[axis]) / lapse);
      way += 20 * norm(step);
    }
  }
  const double excess = std::abs(motion.density.value_or(2 * setup.density) / setup.density - 1);
  for (int axis = 0; axis < 3; ++axis) {
    const double weight = motion.is_free[axis] ? excess * std::abs(motion.gravity[axis]) : 0;
    const double falling =
        std::fmin(std::sqrt(2 * weight * size), weight * size * size / (18 * setup.viscosity));
    speeds[axis] += falling + std::abs(motion.velocity[axis]);
  }
  return speeds;
}

}  // namespace squall
