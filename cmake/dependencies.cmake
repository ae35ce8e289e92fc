find_package(CUDAToolkit 12.8 REQUIRED)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(WARPLAB_HOST_CXX "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "")
endif()
find_program(WARPLAB_HOST_CXX g++ REQUIRED DOC "The compiler that nvcc gives host code to")
find_program(WARPLAB_ADDR2LINE NAMES addr2line ${CMAKE_ADDR2LINE} REQUIRED)
execute_process(COMMAND "${WARPLAB_HOST_CXX}" -dumpversion OUTPUT_VARIABLE gcc_version)
if(gcc_version VERSION_LESS 12)
  message(FATAL_ERROR "warplab needs GCC 12 or later")
endif()
if(NOT WARPLAB_NVCC_WORKS)
  execute_process(
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${WARPLAB_HOST_CXX}" -std=c++17 -x cu -ptx /dev/null
            -o "${PROJECT_BINARY_DIR}/empty.ptx"
    COMMAND_ERROR_IS_FATAL ANY)
  set(WARPLAB_NVCC_WORKS ON CACHE INTERNAL "nvcc accepts the host compiler")
endif()
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(LibArchive 3.6 REQUIRED)
# Where there is a libiconv, its header hides the C library's, which FindIconv does not notice.
find_library(WARPLAB_ICONV iconv)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(pugixml 1.13 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Before 0.8.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(cmark REQUIRED IMPORTED_TARGET libcmark-gfm)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
find_package(GTest 1.12 CONFIG REQUIRED)
if(NOT TARGET GTest::gmock)
  message(FATAL_ERROR "GoogleMock is missing (Debian: libgmock-dev)")
endif()
if(WARPLAB_SERVER OR WARPLAB_TESTS)
  find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto SSL)
  find_package(httplib CONFIG QUIET COMPONENTS OpenSSL)
  if(NOT TARGET httplib::httplib)  # Debian 12 describes it only to pkg-config.
    pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET cpp-httplib>=0.11)
    add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
  endif()
  # CodeMirror 5: Debian's libjs-codemirror, or what the launcher has fetched in its place.
  find_path(WARPLAB_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror NO_DEFAULT_PATH REQUIRED)
endif()
if(WARPLAB_TESTS)
  find_package(rapidcheck REQUIRED)
  find_package(benchmark REQUIRED)
  enable_testing()
endif()

# The toolkit's headers with none of its libraries: the driver is loaded at run time, and the
# runtime is our stand-in.
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

# A small toolkit has no cuBLAS or cuRAND. This tells the launcher which version's headers to fetch.
file(REMOVE "${PROJECT_BINARY_DIR}/lacks-library-headers")
foreach(header IN ITEMS cublasLt.h curand_kernel.h)
  unset(folder)
  find_path(folder ${header} PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
  if(NOT folder)
    file(WRITE "${PROJECT_BINARY_DIR}/lacks-library-headers"
         "${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")
  endif()
endforeach()
