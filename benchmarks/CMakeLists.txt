add_executable(simulator_benchmark simulator_benchmark.cpp)
target_link_libraries(simulator_benchmark PRIVATE tools benchmark::benchmark)
target_compile_definitions(simulator_benchmark PRIVATE WARPLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(simulator_benchmark stand_in_runtime)

add_executable(check_benchmark check_benchmark.cpp)
target_link_libraries(check_benchmark PRIVATE tools benchmark::benchmark)
add_dependencies(check_benchmark warplab commands suites)

add_executable(class_benchmark class_benchmark.cpp)
target_include_directories(class_benchmark PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(class_benchmark PRIVATE tools benchmark::benchmark)
add_dependencies(class_benchmark warplab commands suites)

add_executable(copies_benchmark copies_benchmark.cpp)
target_include_directories(copies_benchmark PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(copies_benchmark PRIVATE tools benchmark::benchmark)
target_compile_definitions(copies_benchmark PRIVATE WARPLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_executable(forecast_benchmark forecast_benchmark.cpp)
target_include_directories(forecast_benchmark PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(forecast_benchmark PRIVATE tools)
target_compile_definitions(forecast_benchmark PRIVATE WARPLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(forecast_benchmark suites)
