warplab_test(platforms SOURCES platforms_test.cpp)
add_dependencies(platforms_test warplab commands 02-uchar4-shared-copy-suite 03-byte-array-access-suite)
set_tests_properties(platforms PROPERTIES COST 40)
