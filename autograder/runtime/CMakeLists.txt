set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Every function of the toolkit's runtime and driver gets a weak definition that says it is missing,
# so a program may mention or look up any of them, and only a call is a finding.
foreach(folder IN LISTS CUDAToolkit_INCLUDE_DIRS)
  if(EXISTS "${folder}/cuda_runtime_api.h")
    file(READ "${folder}/cuda_runtime_api.h" runtime_header)
    file(READ "${folder}/cuda.h" driver_header)
  endif()
endforeach()
string(REGEX MATCHALL "CUDA(RT)?API +cu[A-Za-z0-9_]+" calls "${runtime_header}${driver_header}")
list(TRANSFORM calls REPLACE "[A-Z]+ +(.+)" "WARPLAB_MISSING(\\1)\n")
list(REMOVE_DUPLICATES calls)
list(JOIN calls "" calls)
file(CONFIGURE OUTPUT missing_calls.cpp CONTENT "#include \"runtime/missing.hpp\"\n${calls}")

# These run at each of the program's loads, stores and allocations, or over whole matrices.
set(loops runtime/host_accesses.cpp runtime/host_buffers.cpp runtime/blas/dense.cpp)
warplab_hot(runtime_loops)
warplab_unit(runtime_loops loops ${loops})

# It is loaded into a user's program, so it has its own copy of what it needs, and shows none of that.
add_library(stand_in_runtime SHARED ${shared_objects} $<TARGET_OBJECTS:runtime_loops>
            api_harmless.cpp "${CMAKE_CURRENT_BINARY_DIR}/missing_calls.cpp")
warplab_unit(stand_in_runtime runtime runtime EXCEPT ${loops} runtime/api_harmless.cpp)
target_link_libraries(stand_in_runtime PRIVATE fmt::fmt nlohmann_json::nlohmann_json cuda_headers ${CMAKE_DL_LIBS})
target_link_options(stand_in_runtime PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(stand_in_runtime PROPERTIES OUTPUT_NAME warplab_runtime)
warplab_install(stand_in_runtime lib/warplab)
