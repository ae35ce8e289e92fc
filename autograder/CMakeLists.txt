# Most of a compiler's time goes on the same templates, once in each unit. So units are few and
# large, and are cut by when a user first needs them: see "Building" in docs/architecture.md.

include_directories("${CMAKE_CURRENT_BINARY_DIR}")

# Only code that touches every element is in a hot target.
function(warplab_hot target)
  add_library(${target} OBJECT)
  target_compile_options(${target} PRIVATE ${WARPLAB_HOT_OPTIONS})
  target_link_libraries(${target} PRIVATE fmt::fmt nlohmann_json::nlohmann_json cuda_headers ${ARGN})
endfunction()

# The simulator, and all that watches it.
warplab_hot(engine)
set(shared_objects $<TARGET_OBJECTS:engine>)
if(WARPLAB_OPTIMISE)
  foreach(folder IN ITEMS ptx simulator analysis forecast device)  # One unit would leave the other cores idle.
    warplab_unit(engine ${folder} ${folder} EXCEPT forecast/absent.cpp)
  endforeach()
  add_library(model OBJECT)
  warplab_unit(model model model)
  target_link_libraries(model PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
  list(APPEND shared_objects $<TARGET_OBJECTS:model>)
else()
  warplab_unit(engine engine model ptx simulator analysis forecast/sampling forecast/absent.cpp device)
endif()

set(loops harness/memory_checks.cpp harness/references.cpp harness/wrong/any_order.cpp
          harness/wrong/element_set.cpp harness/wrong/values.cpp)
warplab_hot(harness_loops GTest::gmock)
warplab_unit(harness_loops loops ${loops})

# libwarplab.so has all that `check` needs. The programs and the lessons' suites share it.
add_library(core SHARED ${shared_objects} $<TARGET_OBJECTS:harness_loops>)
warplab_unit(core core process course slurm harness grading report cli/common cli/check
             EXCEPT ${loops})
set_target_properties(core PROPERTIES OUTPUT_NAME warplab)
target_link_libraries(core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json GTest::gmock cuda_headers
         tomlplusplus::tomlplusplus PkgConfig::utf8proc
  PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
target_link_options(core PRIVATE LINKER:-Bsymbolic-functions,--no-undefined)
# The toolkit's own nvcc: looking behind a script on the PATH would cost each check a run of it.
set(paths "${CUDAToolkit_BIN_DIR}/nvcc" "${WARPLAB_HOST_CXX}" "${WARPLAB_ADDR2LINE}")
if(WARPLAB_INSTALLED_TOOLS)
  list(TRANSFORM paths REPLACE ".*/" "${WARPLAB_INSTALLED_TOOLS}/")
endif()
list(POP_FRONT paths nvcc cxx addr2line)
target_compile_definitions(core PRIVATE
  WARPLAB_NVCC="${nvcc}" WARPLAB_CXX="${cxx}" WARPLAB_ADDR2LINE="${addr2line}" WARPLAB_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
  WARPLAB_BUILT_FROM="${PROJECT_SOURCE_DIR}" WARPLAB_VERSION="${PROJECT_VERSION}")
warplab_install(core lib/warplab)

# The templates go inside the library, so that it writes pages wherever it is copied to.
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/report/templates"
     report/templates/*.html report/templates/*.svg report/templates/*.css report/templates/*.js)
set(entries "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "report/templates/${name}")
  file(READ "report/templates/${name}" text)
  string(APPEND entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
configure_file(report/template_files.hpp.in template_files.hpp @ONLY)

add_executable(warplab cli/warplab_main.cpp)
target_link_libraries(warplab PRIVATE core)
warplab_install(warplab bin)

add_library(suite_main STATIC harness/suite_main.cpp)
target_link_libraries(suite_main PUBLIC core)

# What the other commands need, and the program that has them.
add_library(tools STATIC)
warplab_unit(tools classroom classroom)
warplab_unit(tools rest markdown reading explain authoring packaging site)
warplab_hot(likeness)
warplab_unit(likeness likeness likeness)
target_sources(tools PRIVATE $<TARGET_OBJECTS:likeness>)
target_link_libraries(tools PUBLIC core LibArchive::LibArchive yaml-cpp::yaml-cpp PkgConfig::cmark
                      OpenSSL::Crypto pugixml::pugixml $<$<BOOL:${WARPLAB_ICONV}>:${WARPLAB_ICONV}>)
target_compile_definitions(tools PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")

# Some releases of cmark-gfm include this header, only for `bool`, and do not install it.
file(CONFIGURE OUTPUT config.h CONTENT "")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS explain/launch/buffers.cuh)
file(READ explain/launch/buffers.cuh buffers_text)
configure_file(explain/launch/buffers_text.hpp.in buffers_text.hpp @ONLY)

add_executable(commands cli/commands_main.cpp)
warplab_unit(commands commands cli/student cli/instructor cli/author cli/setup)
set_source_files_properties(cli/commands_main.cpp PROPERTIES UNITY_GROUP commands)
target_link_libraries(commands PRIVATE tools CLI11::CLI11)
warplab_install(commands lib/warplab)

file(GLOB assets CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/site/*")
file(GLOB headers harness/suite.hpp harness/holds.hpp harness/buffer.hpp)
warplab_assets(commands site ${assets} ${headers})

add_executable(confine confine/confine_main.cpp)
warplab_unit(confine confine confine)
set_source_files_properties(confine/confine_main.cpp PROPERTIES UNITY_GROUP confine)
target_link_libraries(confine PRIVATE PkgConfig::seccomp)
warplab_install(confine lib/warplab)

add_subdirectory(device)
add_subdirectory(runtime)
if(WARPLAB_SERVER OR WARPLAB_TESTS)
  add_subdirectory(server)
endif()

# `check` uses no sandbox, and a first verdict times nothing.
add_dependencies(warplab stand_in_runtime gpu_tools)
add_dependencies(commands confine)
if(WARPLAB_OPTIMISE)
  add_dependencies(warplab probes)
endif()
