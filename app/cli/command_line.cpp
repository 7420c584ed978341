#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <type_traits>

#include "app/cli/command.hpp"
#include "app/cli/version.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  const auto add = [&]<class T>(T* target) {
    if constexpr (std::is_same_v<T, bool>) {
      parser.add_flag(option.names, *target, option.help);
    } else {
      CLI::Option* added = parser.add_option(option.names, *target, option.help);
      added->type_name(option.value_name)->required(option.required);
      // An unset shell variable must not stand for the default, such as another run's folder.
      added->check([](const std::string& value) { return value.empty() ? "is empty" : ""; });
      // Otherwise `--set a=1 cavity` would take the case for a second setting.
      if (!added->get_positional()) added->allow_extra_args(false);
    }
  };
  std::visit(add, option.target);
}

void refuse_unknown_command(std::string_view word, const std::vector<Command>& commands) {
  const input::Names names = input::names_of(commands);
  if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
  throw InputError("there is no command '" + std::string(word) + "'; " +
                   input::suggestion(word, names));
}

ExitCode dispatch(std::span<const char* const> arguments) {
  CLI::App parser("Incompressible flow on structured grids. Try: squall run cavity", "squall");
  parser.set_version_flag("--version", build_description, "Print the version and what is built in");
  parser.require_subcommand(0, 1);
  // In the order of the help.
  const std::vector commands{run_command(),   check_command(),  validate_command(), bench_command(),
                             sweep_command(), report_command(), cases_command()};
  for (const Command& command : commands) {
    CLI::App& subparser = *parser.add_subcommand(command.name, command.help);
    for (const Option& option : command.options) add_option(subparser, option);
  }

  if (arguments.size() > 1) refuse_unknown_command(arguments[1], commands);
  try {
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::Success& help_or_version) {
    parser.exit(help_or_version);
    return ExitCode::finished;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; --help shows the usage");
  }
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name)) return command.execute();
  }
  std::fputs(parser.help().c_str(), stderr);
  return ExitCode::bad_input;
}

}  // namespace

ExitCode run_program(std::span<const char* const> arguments) noexcept {
  return exit_code_of([&] { return dispatch(arguments); });
}

}  // namespace squall
