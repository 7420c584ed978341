# The command-line tests need a Python with pytest and h5py. SQUALL_DEVICE=gpu moves them to a GPU.
function(has_test_modules result candidate)
  execute_process(COMMAND ${candidate} -c "import h5py, pytest" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SQUALL_PYTHON python3 VALIDATOR has_test_modules)

if(SQUALL_PYTHON)
  set(pytest ${SQUALL_PYTHON} -m pytest -q -rs -p no:cacheprovider)
else()
  set(pytest sh -c "echo 'no python3 has pytest and h5py' && false")
endif()

# squall_pytest(NAME ARGUMENTS...): a CTest entry. conftest.py gives the program one thread.
function(squall_pytest name)
  add_test(NAME ${name} COMMAND ${pytest} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS cli ENVIRONMENT SQUALL=$<TARGET_FILE:squall>)
endfunction()

# An entry for each folder, and two for the built-in flows, which take the longest.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
set(flows tests/app/run/test_builtin_flows.py)
foreach(folder IN LISTS folders)
  squall_pytest(cli_tests_${folder} tests/app/${folder} --ignore=${flows})
endforeach()
squall_pytest(cli_tests_laminar_flows ${flows} -k "not turbulent")
squall_pytest(cli_tests_turbulent_flows ${flows} -k turbulent)
set_tests_properties(cli_tests_laminar_flows cli_tests_turbulent_flows PROPERTIES COST 100)  # first
# These start several ranks or workers at a time.
set_tests_properties(cli_tests_cluster cli_tests_sweep PROPERTIES PROCESSORS 4)

squall_pytest(cli_tests_gpu -m gpu)
squall_needs_gpu(cli_tests_gpu)

# Only `ctest -C slow` runs these.
squall_pytest(slurm_tests -m slurm CONFIGURATIONS slow)
set_tests_properties(slurm_tests PROPERTIES LABELS "slow;slurm" RUN_SERIAL ON)

# An installed program runs, in a folder of its own.
add_test(NAME install_test COMMAND sh -ec [[
  cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT
  "$0" --install "$1" --prefix "$PWD" >/dev/null
  bin/squall run cavity --set parameters.N=8 --device cpu
  test -f share/doc/squall/docs/tutorial.md
]] ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(install_test PROPERTIES LABELS cli ENVIRONMENT OMP_NUM_THREADS=1)
