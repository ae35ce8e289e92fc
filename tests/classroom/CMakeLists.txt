add_library(mock_driver SHARED mock_driver.cpp)
target_link_libraries(mock_driver PRIVATE core)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mock")

# Run by hand, this one uses the machine's own driver.
warplab_test(gpu_tools SOURCES gpu_tools_test.cpp)
add_dependencies(gpu_tools_test mock_driver stand_in_runtime)
set_tests_properties(gpu_tools PROPERTIES ENVIRONMENT
                     "LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/mock;CUDA_VISIBLE_DEVICES=0")

warplab_test(grade SOURCES faults_test.cpp grade_test.cpp mock_gpu_test.cpp real_gpu_test.cpp slurm_test.cpp GROUPS Faults Grade MockGpu RealGpu Slurm)
target_compile_definitions(grade_test PRIVATE MOCK_DRIVER_FOLDER="$<TARGET_FILE_DIR:mock_driver>")
add_dependencies(grade_test warplab commands server mock_driver 02-uchar4-shared-copy-suite 10-reduction-suite)
set_tests_properties(grade.Slurm PROPERTIES SKIP_REGULAR_EXPRESSION "it needs Slurm")
set_tests_properties(grade.RealGpu PROPERTIES SKIP_REGULAR_EXPRESSION "this needs a GPU")
set_tests_properties(grade.MockGpu grade.Grade PROPERTIES COST 70)
