# The unit tests, which lie beside their sources as *_test.cpp, and those of tests/, and the benchmarks.

# Each run of CTest starts with an empty cache of what the compilers make: see process/tool_cache.hpp.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/start_tool_cache.cmake" @ONLY CONTENT [[
set(ENV{WARPLAB_TOOL_CACHE} [=[@PROJECT_BINARY_DIR@/tool-cache]=])
file(REMOVE_RECURSE "$ENV{WARPLAB_TOOL_CACHE}")
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/start_tool_cache.cmake")

warplab_precompiled(test_headers
  HEADERS <algorithm> <chrono> <filesystem> <fstream> <functional> <map> <regex> <set> <fmt/ranges.h>
          <gmock/gmock.h> <nlohmann/json.hpp>
  USES fmt::fmt nlohmann_json::nlohmann_json GTest::gmock)

# warplab_test(NAME SOURCES files... [USES targets...] [GROUPS fixtures...])
# With GROUPS, each of those is a test of its own for CTest. Give a long one a COST, about its
# seconds, so that it starts early.
function(warplab_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;GROUPS")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE ${arg_USES} tools GTest::gmock_main rapidcheck)
  set_target_properties(${name}_test PROPERTIES POSITION_INDEPENDENT_CODE OFF LINK_DEPENDS_NO_SHARED ON)
  target_precompile_headers(${name}_test REUSE_FROM test_headers)
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name}_test PRIVATE WARPLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  foreach(group IN LISTS arg_GROUPS)
    add_test(NAME ${name}.${group} COMMAND ${name}_test --gtest_brief=1 --gtest_filter=${group}.*)
  endforeach()
  if(NOT arg_GROUPS)
    add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  endif()
endfunction()

file(GLOB folders RELATIVE "${PROJECT_SOURCE_DIR}/autograder" autograder/*)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS autograder/${folder}/*_test.cpp)
  if(tests)
    warplab_test(${folder} SOURCES ${tests} USES $<$<STREQUAL:${folder},server>:serving>)
  endif()
endforeach()

file(GLOB folders CONFIGURE_DEPENDS tests/*/CMakeLists.txt benchmarks/CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory("${folder}")
endforeach()
