warplab_component(report USES warplab::model warplab::markdown PkgConfig::utf8proc)

# The templates go inside the program, so that it writes pages wherever it is copied to.
set(folder "${CMAKE_CURRENT_SOURCE_DIR}/templates")
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${folder}"
     templates/*.html templates/*.svg templates/*.css templates/*.js)
set(entries "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "templates/${name}")
  file(READ "${folder}/${name}" text)
  string(APPEND entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
configure_file(template_files.hpp.in template_files.hpp @ONLY)
target_include_directories(warplab_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
