// One rank's slab of the flow: its fields, and the parts of a stage that act on the velocity.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "kernels/core/backend.hpp"
#include "solver/boundary/outlets.hpp"
#include "solver/boundary/pressure_faces.hpp"
#include "solver/boundary/turbulent_inflow.hpp"
#include "solver/case/device_case.hpp"
#include "solver/fields.hpp"
#include "solver/forcing/tabulation.hpp"
#include "solver/immersed/bodies.hpp"
#include "solver/immersed/cut_faces.hpp"
#include "solver/immersed/cut_projection.hpp"
#include "solver/motion/body_motion.hpp"
#include "solver/physics/implicit_diffusion.hpp"
#include "solver/pressure/pressure_solver.hpp"

namespace squall {

template <class Real>
struct State {
  Device& device;
  Storage storage;
  const Axes axes;
  const Needs needs;
  Grid<Real> grid;
  const DiffusionPlan plan;
  const TimeScheme* scheme;
  const std::unique_ptr<Backend<Real>> backend;
  Communicator communicator;
  const Bodies<Real> fixed_bodies;
  const std::unique_ptr<const MovingWalls<Real>> moving_walls;  // if a body moves
  const Bodies<Real>& bodies;                                   // all of them
  DeviceCase<Real> given;
  const PressureFaces<Real> pressure_faces;
  BulkFlow bulk;
  TurbulentInflows<Real> inflows;
  PressureSolver<Real> pressure;
  ImplicitDiffusion<Real> implicit;

  // The velocity is  u = velocity - grad(potential) + control->bulk_correction.
  const Fields<Real> fields;
  Scratch<Real> scratch;
  Components<Real> velocity{};
  Real* potential;
  Control* control;
  Tabulation<Real> forcing;
  std::unique_ptr<CutProjection<Real>> projection;  // these two exist if there are bodies
  std::unique_ptr<CutFaces<Real>> cut_faces;
  std::unique_ptr<BodyMotion<Real>> motion;  // if one moves
  std::unique_ptr<Outlets<Real>> outlets;

  State(const Subdomain& local, Device& place, Ranks& ranks);

  [[nodiscard]] Unprojected<Real> unprojected() const {
    return {read_only(velocity), potential, control};
  }
  // A stage with all that does not depend on the time scheme filled in.
  [[nodiscard]] Stage<Real> blank_stage() const;

  // As in Stepper. A wider stencil's ghosts are then still to be filled.
  void use_schemes(const Case& in_force);

  // The parts of a stage, in their order:

  // The explicit terms of the flow and of the scalars, and the velocity on open faces. The stage is
  // left with no potential if its current velocity has been projected in place. If nothing
  // will amend the result, its ghost planes set off while the rest is computed.
  void advance(Stage<Real>& stage, std::span<const ScalarStage<Real>> scalars,
               const StageInterval& interval);
  // The impulse of the carried pressure that goes with the stage. Without bodies it has only a
  // duration.
  [[nodiscard]] PressureImpulse<Real> impulse_of(const Stage<Real>& stage,
                                                 const StageInterval& interval) const;
  // An implicit drag and, unless the stage only finds du/dt, implicit diffusion.
  void constrain(const Stage<Real>& stage, const StageInterval& interval);
  // Their velocity follows that of the faces inside them, so it comes last.
  void impose_pressure_faces(const Stage<Real>& stage, const StageInterval& interval);
  // The result stays on the device.
  template <class Reduction>
  void reduce_on_all_ranks(Reduction::Accumulator* result, const Reduction& reduction) {
    backend->reduce_into(result, reduction);
    communicator.all_reduce(result);
  }
  // Less what moving walls push out. Also sums the momentum and, without bodies, sends any ghost
  // planes that are left off to travel during the pressure solve.
  Unfinished<Real> take_divergence(const Stage<Real>& stage, const StageInterval& interval);
  // Overwrites the field `spare`. With several outlets it amends `unprojected`, which is optional.
  // It sends the result's halo, so fill_sent_ghosts() must follow.
  void solve_pressure(const Unfinished<Real>& divergence, const Components<Real>& unprojected,
                      Real* spare, Real* result, const PotentialWeights& weights);
  // Of a potential, and of the velocity that goes with it unless that is empty.
  void fill_ghosts(const Components<Real>& unprojected, Real* its_potential, double fraction,
                   bool beyond_rows = true);
  void fill_sent_ghosts(const Components<Real>& unprojected, Real* its_potential, double fraction,
                        bool beyond_rows = true);
  // The part of that which needs no other rank, and leaves out the outlets.
  void fill_own_ghosts(const Components<Real>& unprojected, Real* its_potential, double fraction,
                       bool beyond_rows = true);

  // Sends the ghost planes of a stage's result that the divergence did not need.
  void start_velocity_exchange(const Components<Real>& next);
  // Sends and fills all ghosts of a velocity that goes with the state's potential.
  void exchange_and_fill_ghosts(const Components<Real>& u, double fraction);
  // For a state that no stage has produced.
  void fill_ghosts_of_state();

 private:
  void sum_momentum(const Stage<Real>& stage);
  void send_whole_halo(const Components<Real>& u);
  [[nodiscard]] Halo first_potential_halo() const;

  bool has_thin_slabs_;              // thinner than the widest halo
  DiffusingFields<Real> diffusing_;  // the velocity's components
};

}  // namespace squall
