warplab_test(check SOURCES answers_test.cpp commands_test.cpp excerpt_test.cpp findings_test.cpp
                           gpu_test.cpp sandbox_test.cpp
                           toolchain_test.cpp large_test.cpp)
add_dependencies(check_test warplab commands suites)

add_test(NAME verify COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/verify" $<TARGET_FILE:warplab>)
set_tests_properties(verify PROPERTIES PROCESSORS 2 COST 400)
set_tests_properties(check PROPERTIES COST 300)
