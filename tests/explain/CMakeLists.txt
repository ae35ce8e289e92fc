warplab_test(explain SOURCES explain_test.cpp)
add_dependencies(explain_test stand_in_runtime)

warplab_test(explain_page SOURCES page_test.cpp)
target_compile_definitions(explain_page_test PRIVATE WARPLAB_PROGRAM="$<TARGET_FILE:warplab>")
add_dependencies(explain_page_test warplab commands)

warplab_test(explain_launch SOURCES launch_test.cpp)
add_dependencies(explain_launch_test stand_in_runtime)
set_tests_properties(explain PROPERTIES COST 200)
