add_test(NAME setup COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" $<TARGET_FILE:warplab>)
add_test(NAME first_use COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/first_use" "${PROJECT_BINARY_DIR}")
