add_custom_target(suites)
add_dependencies(suites warplab)
add_custom_target(without_private_lessons)
add_dependencies(without_private_lessons warplab commands)

# A reference runs over hundreds of megabytes when an answer is timed.
warplab_precompiled(suite_headers HEADERS <harness/suite.hpp> <algorithm> <numeric>
                    USES fmt::fmt nlohmann_json::nlohmann_json GTest::gmock cuda_headers)
target_compile_options(suite_headers PRIVATE -O1)

# A lesson gives two things: its suite, and the caller that a submission is linked with.
function(warplab_lesson lesson folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/lesson.toml")
  file(STRINGS "${folder}/lesson.toml" function REGEX "^function *=")
  string(REGEX REPLACE "^function *= *[\"']([A-Za-z0-9_]+).*" "\\1" function "${function}")

  add_library(${lesson}-caller OBJECT "${PROJECT_SOURCE_DIR}/autograder/runtime/caller_main.cpp")
  target_include_directories(${lesson}-caller PRIVATE "${folder}")
  target_compile_definitions(${lesson}-caller PRIVATE WARPLAB_FUNCTION=${function})
  target_link_libraries(${lesson}-caller PRIVATE cuda_headers)
  set(caller "${WARPLAB_LIBRARY_FOLDER}/${lesson}-caller.o")
  add_custom_command(
    OUTPUT "${caller}"
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_OBJECTS:${lesson}-caller>" "${caller}"
    DEPENDS ${lesson}-caller "$<TARGET_OBJECTS:${lesson}-caller>"
    VERBATIM)
  add_custom_target(${lesson}-caller-copy DEPENDS "${caller}")

  add_executable(${lesson}-suite "${folder}/suite.cpp")
  target_compile_options(${lesson}-suite PRIVATE -O1)
  target_precompile_headers(${lesson}-suite REUSE_FROM suite_headers)
  target_link_libraries(${lesson}-suite PRIVATE suite_main)
  set_target_properties(${lesson}-suite PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WARPLAB_LIBRARY_FOLDER}"
                        POSITION_INDEPENDENT_CODE OFF)
  add_dependencies(${lesson}-suite ${lesson}-caller-copy)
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
foreach(manifest IN LISTS manifests private_lessons)
  cmake_path(GET manifest PARENT_PATH folder)
  cmake_path(GET folder FILENAME lesson)
  if(lesson IN_LIST seen)  # An older copy of a private lesson.
    continue()
  endif()
  list(APPEND seen "${lesson}")
  set(suite "${WARPLAB_LIBRARY_FOLDER}/${lesson}-suite")
  if(manifest IN_LIST private_lessons AND
     NOT ("${folder}/suite.cpp" IN_LIST private_sources AND lesson MATCHES "^[A-Za-z0-9_.+-]+$"))
    file(REMOVE "${suite}")  # The program says what is wrong, to whoever asks for this lesson.
    continue()
  endif()
  warplab_lesson(${lesson} "${folder}")
  add_dependencies(suites ${lesson}-suite)
  if(manifest IN_LIST private_lessons)
    set(if_built OPTIONAL)
    # So that warplab can tell which copy the suite was built from.
    add_custom_command(TARGET ${lesson}-suite POST_BUILD VERBATIM
                       COMMAND "${CMAKE_COMMAND}" -E copy "${folder}/suite.cpp" "${suite}.cpp")
    install(FILES "${folder}/suite.cpp" DESTINATION lib/warplab RENAME ${lesson}-suite.cpp)
  else()
    add_dependencies(without_private_lessons ${lesson}-suite)
    set(if_built "")
    file(REMOVE "${suite}.cpp")
  endif()
  warplab_install(${lesson}-suite lib/warplab ${if_built})
  install(FILES "${WARPLAB_LIBRARY_FOLDER}/${lesson}-caller.o" DESTINATION lib/warplab ${if_built})

  if(WARPLAB_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/solutions/${lesson}.cu")
    add_test(NAME ${lesson} COMMAND ${lesson}-suite --gtest_brief=1 --seed 1 --file "${PROJECT_SOURCE_DIR}/solutions/${lesson}.cu")
  endif()
endforeach()

# What the launcher builds. The program asks for the rest when it needs it.
add_custom_target(first_verdict)
add_dependencies(first_verdict warplab)
if(manifests)
  list(GET seen 0 first)
  add_dependencies(first_verdict ${first}-suite)
endif()
