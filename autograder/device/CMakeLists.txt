warplab_component(device HOT USES warplab::analysis cuda_headers ${CMAKE_DL_LIBS})
set_source_files_properties(probes.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

# The GPU back end's own kernels ship as PTX, and are assembled for whichever GPU is there.
set(oldest_architecture $<IF:$<VERSION_LESS:${CUDAToolkit_VERSION},13>,70,75>)
foreach(kernels IN ITEMS gpu_tools probes)
  set(ptx "${PROJECT_BINARY_DIR}/lib/warplab/${kernels}.ptx")
  add_custom_command(
    OUTPUT "${ptx}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/lib/warplab"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++17
            -arch=compute_${oldest_architecture} -Wno-deprecated-gpu-targets -Werror all-warnings -ptx ${kernels}.cu -o "${ptx}"
    DEPENDS ${kernels}.cu comparison.hpp garbage.hpp layout.hpp probe_sums.hpp
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  add_custom_target(${kernels} DEPENDS "${ptx}")
  add_dependencies(warplab_device ${kernels})
  install(FILES "${ptx}" DESTINATION lib/warplab)
endforeach()
