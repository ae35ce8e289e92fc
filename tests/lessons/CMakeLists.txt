warplab_lesson(91-sort "${CMAKE_CURRENT_SOURCE_DIR}/lessons/91-sort")
warplab_lesson(92-compaction "${CMAKE_CURRENT_SOURCE_DIR}/lessons/92-compaction")
warplab_lesson(93-drift "${CMAKE_CURRENT_SOURCE_DIR}/lessons/93-drift")

warplab_test(lessons SOURCES lessons_test.cpp)
add_dependencies(lessons_test 91-sort-suite 92-compaction-suite 93-drift-suite)
set_tests_properties(lessons PROPERTIES ENVIRONMENT
                     "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/classroom/mock;CUDA_VISIBLE_DEVICES=0")
