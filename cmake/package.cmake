# The bundle: one folder that can be moved anywhere, and needs only nvcc and a driver there.

install(DIRECTORY lessons exercises DESTINATION .)
install(DIRECTORY solutions profiles docs DESTINATION . OPTIONAL)
install(FILES README.md CHANGELOG.md LICENSE assignment.toml DESTINATION . OPTIONAL)
install(CODE [[file(CREATE_LINK bin/warplab "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/warplab" SYMBOLIC)]])

# What `handout`, `init` and `export` make their copies from.
install(DIRECTORY autograder cmake conda scripts templates colab .devcontainer DESTINATION share/warplab OPTIONAL
        PATTERN "*_test.cpp" EXCLUDE)
install(FILES CMakeLists.txt warplab environment.yml .clang-format .gitattributes .gitignore
        DESTINATION share/warplab OPTIONAL)

set(bundled "[]")
foreach(private IN LISTS WARPLAB_PRIVATE_FOLDERS)
  string(JSON index LENGTH "${bundled}")
  string(JSON bundled SET "${bundled}" ${index} "\"private/${index}\"")
  install(DIRECTORY "${private}/lessons" "${private}/profiles"
          DESTINATION private/${index} COMPONENT private OPTIONAL)
  # An author's own exercises may be solved, so the stubs go in their place.
  string(CONFIGURE [[
    set(copy "${CMAKE_INSTALL_PREFIX}/private/@index@")
    file(GLOB stubs [=[@private@/lessons/*/stub.cu]=])
    foreach(stub IN LISTS stubs)
      get_filename_component(lesson "${stub}" DIRECTORY)
      get_filename_component(lesson "${lesson}" NAME)
      file(INSTALL "${stub}" DESTINATION "${copy}/exercises" RENAME "${lesson}.cu")
    endforeach()
    if("$ENV{WARPLAB_PRIVATE_SOLUTIONS}" STREQUAL "ON" AND EXISTS [=[@private@/solutions]=])
      file(INSTALL [=[@private@/solutions]=] DESTINATION "${copy}")
    endif()]] install_answers @ONLY)
  install(CODE "${install_answers}" COMPONENT private)
endforeach()
if(WARPLAB_PRIVATE_FOLDERS)
  file(WRITE "${PROJECT_BINARY_DIR}/private.json" "{\"format\": 1, \"folders\": ${bundled}}\n")
  install(FILES "${PROJECT_BINARY_DIR}/private.json" DESTINATION .warplab)
endif()

# The C library stays the target machine's, since it cannot be moved. So does the system's C++
# library, which a submission that is compiled there must use too.
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib COMPONENT libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^/(usr/)?lib.*/lib(stdc\\+\\+|gcc_s)\\.so")

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME warplab-bundle)
include(CPack)
