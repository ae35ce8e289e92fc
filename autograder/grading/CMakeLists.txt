warplab_component(grading USES warplab::process warplab::course)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS launch/buffers.cuh)
file(READ launch/buffers.cuh buffers_text)
configure_file(launch/buffers_text.hpp.in buffers_text.hpp @ONLY)
target_include_directories(warplab_grading PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
