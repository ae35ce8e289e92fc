add_custom_target(suites)
add_custom_target(without_private_lessons)
add_dependencies(without_private_lessons warplab confine)

function(warplab_suite_options target)
  # A reference runs over hundreds of megabytes when an answer is timed.
  target_compile_options(${target} PRIVATE -O1)
  # GoogleTest keeps a case's size in a template's static, which the harness must share.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET default POSITION_INDEPENDENT_CODE OFF)
endfunction()

warplab_precompiled(suite_headers HEADERS <harness/suite.hpp> <algorithm> <numeric> USES suite_main)
warplab_suite_options(suite_headers)

# A lesson gives two things: its suite, and the caller that a submission is linked with.
function(warplab_lesson lesson folder)
  set(destination "${PROJECT_BINARY_DIR}/lib/warplab")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/lesson.toml")
  file(STRINGS "${folder}/lesson.toml" function REGEX "^function *=")
  string(REGEX REPLACE "^function *= *[\"']([A-Za-z0-9_]+).*" "\\1" function "${function}")

  add_library(${lesson}-caller OBJECT "${PROJECT_SOURCE_DIR}/autograder/runtime/caller_main.cpp")
  target_include_directories(${lesson}-caller PRIVATE "${folder}" "${PROJECT_SOURCE_DIR}/autograder")
  target_compile_definitions(${lesson}-caller PRIVATE WARPLAB_FUNCTION=${function})
  target_link_libraries(${lesson}-caller PRIVATE cuda_headers)
  set(caller "${destination}/${lesson}-caller.o")
  add_custom_command(
    OUTPUT "${caller}"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_OBJECTS:${lesson}-caller>" "${caller}"
    DEPENDS ${lesson}-caller "$<TARGET_OBJECTS:${lesson}-caller>"
    VERBATIM)
  add_custom_target(${lesson}-caller-copy DEPENDS "${caller}")

  add_executable(${lesson}-suite "${folder}/suite.cpp")
  warplab_suite_options(${lesson}-suite)
  target_precompile_headers(${lesson}-suite REUSE_FROM suite_headers)
  target_link_libraries(${lesson}-suite PRIVATE suite_main)
  set_target_properties(${lesson}-suite PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${destination}"
                        LINK_DEPENDS_NO_SHARED ON)
  add_dependencies(${lesson}-suite ${lesson}-caller-copy stand_in_runtime)
endfunction()

file(GLOB manifests CONFIGURE_DEPENDS */lesson.toml)
set(newest_first ${WARPLAB_PRIVATE_FOLDERS})
list(REVERSE newest_first)
foreach(private IN LISTS newest_first)
  file(GLOB private_manifests CONFIGURE_DEPENDS "${private}/lessons/*/lesson.toml")
  list(APPEND private_lessons ${private_manifests})
  file(GLOB sources CONFIGURE_DEPENDS "${private}/lessons/*/suite.cpp")
  list(APPEND private_sources ${sources})
endforeach()

set(seen "")
set(private_suites "")
foreach(manifest IN LISTS manifests private_lessons)
  cmake_path(GET manifest PARENT_PATH folder)
  cmake_path(GET folder FILENAME lesson)
  if(lesson IN_LIST seen)  # An older copy of a private lesson.
    continue()
  endif()
  list(APPEND seen "${lesson}")
  set(suite "${PROJECT_BINARY_DIR}/lib/warplab/${lesson}-suite")
  if(manifest IN_LIST private_lessons AND
     NOT ("${folder}/suite.cpp" IN_LIST private_sources AND lesson MATCHES "^[A-Za-z0-9_.+-]+$"))
    file(REMOVE "${suite}")  # The program says what is wrong, to whoever asks for this lesson.
    continue()
  endif()
  warplab_lesson(${lesson} "${folder}")
  add_dependencies(suites ${lesson}-suite)
  if(manifest IN_LIST private_lessons)
    string(APPEND private_suites "${lesson}-suite\n")
    set(if_built OPTIONAL)
    # So that warplab can tell which copy the suite was built from.
    configure_file("${folder}/suite.cpp" "${suite}.cpp" COPYONLY)
    install(FILES "${folder}/suite.cpp" DESTINATION lib/warplab RENAME ${lesson}-suite.cpp)
  else()
    add_dependencies(without_private_lessons ${lesson}-suite)
    set(if_built "")
    file(REMOVE "${suite}.cpp")
  endif()
  warplab_install(${lesson}-suite lib/warplab "$ORIGIN;$ORIGIN/.." ${if_built})
  install(FILES "${PROJECT_BINARY_DIR}/lib/warplab/${lesson}-caller.o" DESTINATION lib/warplab ${if_built})

  if(WARPLAB_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/solutions/${lesson}.cu")
    add_test(NAME ${lesson} COMMAND ${lesson}-suite --gtest_brief=1 --seed 1 --file "${PROJECT_SOURCE_DIR}/solutions/${lesson}.cu")
  endif()
endforeach()

# The launcher builds these one by one if the whole build fails.
file(WRITE "${PROJECT_BINARY_DIR}/private-suites" "${private_suites}")
