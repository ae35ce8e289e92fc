warplab_test(programs SOURCES programs_test.cpp)
add_dependencies(programs_test stand_in_runtime)
set_tests_properties(programs PROPERTIES COST 60)
