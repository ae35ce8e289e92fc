cmake_minimum_required(VERSION 3.25)
include(cmake/compiler.cmake)
# Raise the version with any change to how answers are judged: `grade` then checks a class again.
project(warplab VERSION 0.7.0 LANGUAGES CXX)

option(WARPLAB_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Build many files as one unit: quicker from scratch, slower after an edit" ON)
option(WARPLAB_OPTIMISE "Optimise the simulator, as all but a first verdict needs" ON)
option(WARPLAB_TESTS "Build the project's tests and benchmarks, which students do not need" ON)
option(WARPLAB_SERVER "Build the program behind `serve` and `check --remote`, as the tests always do" OFF)
set(WARPLAB_INSTALLED_TOOLS "" CACHE STRING "For a package: the way from the installed copy to nvcc, g++ and addr2line")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The linker's own list of inputs splits a path at a space, and then every build would link again.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/private.cmake)

add_subdirectory(autograder)
add_subdirectory(lessons)
include(cmake/package.cmake)

if(WARPLAB_TESTS)
  include(cmake/tests.cmake)
endif()
