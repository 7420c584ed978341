#include "app/cli/command_line.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(squall::run_program({argv, argv + argc}));
}
