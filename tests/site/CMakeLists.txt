# Debian's packages of selenium and nbformat are for Debian's own Python.
find_program(WARPLAB_SITE_PYTHON python3 HINTS /usr/bin)

foreach(name IN ITEMS site read notebook)
  if(WARPLAB_SITE_PYTHON)
    add_test(NAME ${name} COMMAND "${WARPLAB_SITE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  else()
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: it needs python3")
  endif()
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "WARPLAB_PROGRAM=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warplab;CXX=${WARPLAB_HOST_CXX}"
    SKIP_REGULAR_EXPRESSION "^Skipped: ")
endforeach()
set_tests_properties(read PROPERTIES DEPENDS verify)
set_tests_properties(site PROPERTIES COST 100 DEPENDS verify)  # It cannot use a second core, so it starts early.
