# The GPU back end's own kernels ship as PTX, and are assembled for whichever GPU is there.
add_custom_target(gpu_tools)
add_custom_target(probes)

function(warplab_ptx target name kernels architecture)
  set(ptx "${WARPLAB_LIBRARY_FOLDER}/${name}.ptx")
  add_custom_command(
    OUTPUT "${ptx}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${WARPLAB_LIBRARY_FOLDER}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${WARPLAB_HOST_CXX}" -std=c++17
            -arch=compute_${architecture} -Wno-deprecated-gpu-targets -Werror all-warnings -ptx ${kernels}.cu -o "${ptx}"
    DEPENDS ${kernels}.cu clock_watch.hpp comparison.hpp garbage.hpp layout.hpp probe_sums.hpp
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    VERBATIM)
  target_sources(${target} PRIVATE "${ptx}")
  install(FILES "${ptx}" DESTINATION lib/warplab)
endfunction()

foreach(kernels IN ITEMS gpu_tools probes)
  warplab_ptx(${kernels} ${kernels} ${kernels} $<IF:$<VERSION_LESS:${CUDAToolkit_VERSION},13>,70,75>)
endforeach()
foreach(architecture IN ITEMS 75 80 90a)
  warplab_ptx(probes tensor_probes_${architecture} tensor_probes ${architecture})
endforeach()
