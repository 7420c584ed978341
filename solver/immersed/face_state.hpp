// How a body acts on the velocity on a face, which is taken as the mean over that face.
//
// Continuity needs the flux through a face that a wall cuts, and the value at its middle gives that
// only to first order. So where the wall is smooth, a face is solid only if all of it is covered.
// The wall coefficient makes the viscous stencil exact for the face means of a linear shear along
// the wall, which have no divergence either. At corners and thin parts the face's middle decides.
#pragma once

#include "solver/immersed/body_lines.hpp"

namespace squall {

struct FaceState : PointState {
  bool is_inside = false;   // its middle is in a body
  double middle_share = 1;  // the velocity at its middle, over the mean
};

// The state of the cell's lower face along `axis`. `lines` must cover the neighbouring cells too.
FaceState face_state(const Case& setup, const BodyLines& lines, int axis, const Index& cell);

}  // namespace squall
