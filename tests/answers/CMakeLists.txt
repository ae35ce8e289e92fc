warplab_test(answers SOURCES answers_test.cpp)
add_dependencies(answers_test suites)
set_tests_properties(answers PROPERTIES PROCESSORS 2 COST 270)
