// What a body makes of the velocity on a face, which is a mean over that face.
//
// Continuity needs the flux through a face that a wall cuts, and the value at its middle gives that
// only to first order. So where the wall is smooth, a face is solid only if all of it is covered.
// Its wall_coefficient makes the viscous stencil exact for the face means of a linear shear along
// the wall, which have no divergence either. At corners and thin parts the middle has to decide.
#pragma once

#include "solver/immersed/body_lines.hpp"

namespace squall {

struct FaceState : PointState {
  bool is_inside = false;   // its middle is in a body
  double middle_share = 1;  // the velocity at its middle, over the mean
};

// Of the cell's lower face along `axis`. It reads the lines through the next cells too.
FaceState face_state(const Case& setup, const BodyLines& lines, int axis, const Index& cell);

}  // namespace squall
