warplab_component(classroom
  USES warplab::grading warplab::likeness warplab::report LibArchive::LibArchive yaml-cpp::yaml-cpp
       PkgConfig::utf8proc OpenSSL::Crypto pugixml::pugixml $<$<BOOL:${WARPLAB_ICONV}>:${WARPLAB_ICONV}>
  TESTS_USE rapidcheck)
target_compile_definitions(warplab_classroom PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")
