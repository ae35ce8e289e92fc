# The options of every target, and the functions that make targets.

include(CheckCXXSourceRuns)

# The build tree has the layout of the installed package, so programs find each other the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(WARPLAB_LIBRARY_FOLDER "${PROJECT_BINARY_DIR}/lib/warplab")
include_directories("${PROJECT_SOURCE_DIR}/autograder")

if(WARPLAB_TESTS OR WARPLAB_WERROR)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                      $<$<BOOL:${WARPLAB_WERROR}>:-Werror>)
else()
  # A student would wait for warnings and for fmt's checks of our text, and never read them.
  add_compile_options(-w -DFMT_USE_CONSTEVAL=0 $<$<VERSION_LESS:${fmt_VERSION},11>:-DFMT_CONSTEVAL=>)
endif()
add_compile_options(-fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # With the optimiser on, GCC sees these in std::string's own code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  # A large unit otherwise spends a fifteenth of its time on collecting garbage.
  add_compile_options(--param=ggc-min-heapsize=600000 -ffold-simple-inlines)
else()
  # Clang sees these in GCC 12's std::stable_sort, in lanes that call a function, and in elided braces.
  add_compile_options(-Wno-deprecated-declarations -Wno-pass-failed -Wno-missing-braces)
  add_compile_options(-fno-unique-section-names)  # The linker then takes half as long.
endif()

# Only code that touches every element is worth optimising; the rest builds much faster without.
add_compile_options(-O0)
set(WARPLAB_HOT_OPTIONS $<$<BOOL:${WARPLAB_OPTIMISE}>:-O3> -fno-strict-aliasing -fno-math-errno
                        -fno-trapping-math -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # It would unroll a loop over 32 lanes before it had made vectors of it.
  list(APPEND WARPLAB_HOT_OPTIONS "SHELL:-mllvm -unroll-full-max-count=16")
endif()

check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("avx2") ||
                                            !__builtin_cpu_supports("bmi2"); }]] WARPLAB_AVX2)
if(WARPLAB_AVX2)
  list(APPEND WARPLAB_HOT_OPTIONS -march=x86-64-v3 -mtune=skylake)  # Plain tuning copies 16 bytes at a time.
endif()

# warplab_unit(TARGET UNIT folders and files... [EXCEPT files...])
# Adds the sources there, without tests and mains, to be compiled as one unit. Paths start from autograder/.
function(warplab_unit target unit)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "EXCEPT")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND "/*.cpp" REGEX "^[^.]*$" OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/autograder/")
  list(TRANSFORM arg_EXCEPT PREPEND "${PROJECT_SOURCE_DIR}/autograder/")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "_(test|main)\\.cpp$")
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
endfunction()

# warplab_precompiled(NAME HEADERS headers... USES targets...)
# Headers that are compiled once, for targets with the same options to reuse.
function(warplab_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;USES")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cpp")
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE OFF)
  target_link_libraries(${name} PRIVATE ${arg_USES})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

# warplab_install(TARGET bin|lib/warplab [OPTIONAL])
# Puts a program or shared library there, in the build and in the bundle. It is linked with its final search
# path at once: otherwise CMake pads the path with empty entries, which the loader takes for the working folder.
function(warplab_install target destination)
  set(search_path "$ORIGIN;$ORIGIN/..")
  if(destination STREQUAL "bin")
    set(search_path "$ORIGIN/../lib/warplab;$ORIGIN/../lib")
  endif()
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${destination}"
    INSTALL_RPATH "${search_path}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON
    LINK_DEPENDS_NO_SHARED ON)
  if("OPTIONAL" IN_LIST ARGN)  # It may not have been built, and needs no libraries of its own.
    install(TARGETS ${target} DESTINATION ${destination} OPTIONAL)
  else()
    install(TARGETS ${target} RUNTIME_DEPENDENCY_SET libraries DESTINATION ${destination})
  endif()
endfunction()

# Copies files to a folder of lib/warplab, in the build and in the bundle, which has no sources to read them from.
function(warplab_assets target folder)
  set(destination "${WARPLAB_LIBRARY_FOLDER}/${folder}")
  list(GET ARGN 0 first)
  cmake_path(GET first FILENAME first)
  add_custom_command(
    OUTPUT "${destination}/${first}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${destination}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${destination}"
    COMMAND "${CMAKE_COMMAND}" -E copy ${ARGN} "${destination}"
    DEPENDS ${ARGN}
    VERBATIM)
  add_custom_target(${folder}_assets DEPENDS "${destination}/${first}")
  add_dependencies(${target} ${folder}_assets)
  install(DIRECTORY "${destination}" DESTINATION lib/warplab)
endfunction()
