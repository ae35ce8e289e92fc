warplab_test(bundle SOURCES bundle_test.cpp)
target_compile_definitions(bundle_test PRIVATE
  CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}" CMAKE_PROGRAM="${CMAKE_COMMAND}"
  READELF_PROGRAM="${CMAKE_READELF}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(bundle_test warplab commands server suites)
