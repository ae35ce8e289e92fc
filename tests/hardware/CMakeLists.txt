warplab_test(hardware SOURCES forms_test.cpp counts_test.cpp outputs_test.cpp)
add_dependencies(hardware_test stand_in_runtime)
# It takes checksums of 80 MB of results.
set_source_files_properties(forms_test.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
set_tests_properties(hardware PROPERTIES COST 120)
