warplab_test(handout SOURCES assignment_test.cpp handout_test.cpp)
target_compile_definitions(handout_test PRIVATE
  CMAKE_PROGRAM="${CMAKE_COMMAND}" CXX_PROGRAM="${CMAKE_CXX_COMPILER}" PREFIX_PATH="${CMAKE_PREFIX_PATH}")

# The suite of the lesson that `new 99-trial` writes, which has these files as they are.
warplab_lesson(99-trial "${PROJECT_SOURCE_DIR}/templates/lesson/lessons/@lesson@")
add_dependencies(handout_test warplab commands 02-uchar4-shared-copy-suite 99-trial-suite)
set_tests_properties(handout PROPERTIES COST 60)
