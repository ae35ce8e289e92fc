# The bundle: one folder that can be moved anywhere, and needs only nvcc and a driver there.

install(DIRECTORY lessons exercises DESTINATION .)
install(DIRECTORY solutions profiles docs DESTINATION . OPTIONAL)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION . OPTIONAL)
install(CODE [[file(CREATE_LINK bin/warplab "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/warplab" SYMBOLIC)]])

# What `handout`, `init` and `export` make their copies from.
install(DIRECTORY autograder cmake scripts templates colab .devcontainer DESTINATION share/warplab OPTIONAL
        PATTERN "*_test.cpp" EXCLUDE)
install(FILES CMakeLists.txt warplab environment.yml .clang-format .gitattributes .gitignore
        DESTINATION share/warplab OPTIONAL)

set(bundled "[]")
foreach(private IN LISTS WARPLAB_PRIVATE_FOLDERS)
  string(JSON index LENGTH "${bundled}")
  string(JSON bundled SET "${bundled}" ${index} "\"private/${index}\"")
  install(DIRECTORY "${private}/lessons" "${private}/exercises" "${private}/solutions" "${private}/profiles"
          DESTINATION private/${index} OPTIONAL)
endforeach()
if(WARPLAB_PRIVATE_FOLDERS)
  file(WRITE "${PROJECT_BINARY_DIR}/private.json" "{\"format\": 1, \"folders\": ${bundled}}\n")
  install(FILES "${PROJECT_BINARY_DIR}/private.json" DESTINATION .warplab)
endif()

# The C library stays the target machine's, since it cannot be moved. So does the system's C++
# library, which a submission that is compiled there must use too.
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so"
  POST_EXCLUDE_REGEXES "^/(usr/)?lib.*/lib(stdc\\+\\+|gcc_s)\\.so")

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME warplab-bundle)
include(CPack)
