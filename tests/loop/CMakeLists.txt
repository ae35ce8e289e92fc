warplab_test(loop SOURCES loop_test.cpp)
add_dependencies(loop_test warplab commands 02-uchar4-shared-copy-suite 03-byte-array-access-suite)
