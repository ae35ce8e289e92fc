warplab_component(markdown USES PkgConfig::cmark)

# Some releases of cmark-gfm include this header, only for `bool`, and do not install it.
file(CONFIGURE OUTPUT config.h CONTENT "")
target_include_directories(warplab_markdown PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
