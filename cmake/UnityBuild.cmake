# Most of the time that a file of host code takes to compile goes into the standard library's headers
# and templates. The files of a folder are therefore compiled as one unit, and must not give the
# same private name to different things.

# squall_unity_build(): does so for each library defined so far in this CMakeLists.txt.
function(squall_unity_build)
  if(NOT SQUALL_UNITY)
    return()
  endif()
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[^/].*\\.cpp$")  # not the generated ones
    list(LENGTH sources count)
    if(NOT type STREQUAL STATIC_LIBRARY OR count LESS 2)
      continue()
    endif()

    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
      cmake_path(GET path PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

    # This twin is never built. It lists each file in compile_commands.json, so that clang-tidy and
    # editors read the file alone, and notice an #include that only its neighbour has.
    add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${sources})
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
      get_property(value TARGET ${target} PROPERTY ${property})
      set_property(TARGET ${target}_files PROPERTY ${property} ${value})
    endforeach()

    # GCC takes an included .cpp file for a header, where a private type would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endforeach()
endfunction()
