warplab_test(accuracy SOURCES accuracy_test.cpp choice_test.cpp USES warplab::grading
             GROUPS Shares Counts Ladder Profiles Choice)
add_dependencies(accuracy_test warplab suites)
set_tests_properties(accuracy.Shares accuracy.Counts PROPERTIES PROCESSORS 2)
