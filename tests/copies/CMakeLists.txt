warplab_test(copies SOURCES copies_test.cpp)
