warplab_test(accuracy SOURCES accuracy_test.cpp choice_test.cpp
             GROUPS Shares Counts Ladder Profiles Choice)
add_dependencies(accuracy_test warplab commands suites)
set_tests_properties(accuracy.Shares accuracy.Counts PROPERTIES PROCESSORS 2)
