#include "app/cli/command.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(squall::run_program({argv, argv + argc}));
}
