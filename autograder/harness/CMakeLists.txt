warplab_component(harness EXPORTED USES warplab::device warplab::forecast warplab::process warplab::course GTest::gmock)
set_source_files_properties(memory_checks.cpp references.cpp wrong/any_order.cpp wrong/element_set.cpp wrong/values.cpp
                            PROPERTIES COMPILE_OPTIONS "${WARPLAB_HOT_OPTIONS}" SKIP_UNITY_BUILD_INCLUSION ON)

# All suites share one copy of the harness and the simulator, and of `main`.
add_library(suite_main SHARED suite_main.cpp $<TARGET_OBJECTS:warplab_harness>)
set_target_properties(suite_main PROPERTIES OUTPUT_NAME warplab_suite
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/warplab")
warplab_install(suite_main lib/warplab "$ORIGIN/..")
target_link_libraries(suite_main PUBLIC warplab::harness PRIVATE CLI11::CLI11)
