add_library(serving STATIC)
warplab_unit(serving server server)
target_link_libraries(serving PUBLIC tools httplib::httplib OpenSSL::SSL anl)  # httplib needs that before glibc 2.34.

add_executable(server server_main.cpp)
target_link_libraries(server PRIVATE serving)
warplab_install(server lib/warplab)

file(GLOB assets CONFIGURE_DEPENDS page/*)
foreach(file IN ITEMS lib/codemirror.js lib/codemirror.css mode/clike/clike.js addon/edit/matchbrackets.js)
  list(APPEND assets "${WARPLAB_CODEMIRROR}/${file}")
endforeach()
warplab_assets(server page ${assets})
