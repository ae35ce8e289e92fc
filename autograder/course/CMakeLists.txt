warplab_component(course USES warplab::model warplab::markdown warplab::process tomlplusplus::tomlplusplus)
target_compile_definitions(warplab_course PRIVATE WARPLAB_BUILT_FROM="${PROJECT_SOURCE_DIR}")
