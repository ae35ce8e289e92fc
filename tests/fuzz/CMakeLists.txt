warplab_test(fuzz SOURCES mutation_test.cpp read_ptx.cpp)
