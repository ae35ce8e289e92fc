# Clang 19 builds warplab in half of GCC's time, and 22 takes a third longer than 19. Answers are
# compiled by nvcc and GCC either way.

# Clang may have found an older C++ library than the GCC on the PATH has, or none.
function(warplab_has_library accepted compiler)
  execute_process(COMMAND "${compiler}" -x c++ -E -dM -include version /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  if(NOT macros MATCHES "_GLIBCXX_RELEASE ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++-20 clang++-21 clang++-22 g++
               VALIDATOR warplab_has_library REQUIRED)
endif()
