# Runs at every build, so that the commit is never stale. OUTPUT changes only when its text does.
set(commit "$Format:%h$")  # `git archive` fills this in: see .gitattributes
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --exclude=*
    WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[0-9a-f]+")
  set(commit "unknown commit")
endif()
string(APPEND VERSION " (${commit})")
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.cpp.in ${OUTPUT} @ONLY)
