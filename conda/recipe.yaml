# The course as a conda package, for rattler-build: see "A package" in docs/setup.md.
package:
  name: warplab
  version: 0.7.0

source:
  path: ..

build:
  number: 0
  skip: not (linux and x86_64)
  # The programs find all by relative paths. Rewriting a header's path in them would spoil the strings that share its end.
  prefix_detection:
    ignore: true
  script:
    - export CXX=clang++ CUDAToolkit_ROOT="$PREFIX"
    - unset CXXFLAGS LDFLAGS NVCC_PREPEND_FLAGS
    - >
      cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" -DWARPLAB_TESTS=OFF -DWARPLAB_SERVER=ON -DWARPLAB_AVX2=ON
      -DWARPLAB_HOST_CXX="$PREFIX/bin/g++" -DWARPLAB_INSTALLED_TOOLS=../../bin
      -DWARPLAB_CODEMIRROR="$(find "$BUILD_PREFIX" -type d -path '*/components/codemirror' -print -quit)"
    - cmake --build build --parallel "$CPU_COUNT"
    # Without the libraries that a bundle has, which conda provides.
    - cmake --install build --strip --component Unspecified --prefix "$PREFIX/opt/warplab"
    - ln -s ../opt/warplab/bin/warplab "$PREFIX/bin/warplab"

requirements:
  build:
    - clangxx 19.1.*
    - gxx 14.3.*
    - sysroot_linux-64 2.28.*
    - cmake 4.1.*
    - ninja
    - pkgconf
    - nbclassic 1.*  # For CodeMirror.
  host:
    - cuda-version 13.0.*
    - cuda-nvcc
    - cuda-cudart-dev
    - cuda-driver-dev
    - gxx 14.3.*
    - sysroot_linux-64 2.28.*
    - cli11 2.5.*
    - cmark-gfm 0.29.*
    - cpp-httplib 0.43.*
    - fmt 11.2.*
    - gmock 1.17.*
    - gtest 1.17.*
    - libarchive 3.8.*
    - libiconv 1.18.*
    - libseccomp 2.*
    - libutf8proc 2.*
    - nlohmann_json 3.12.*
    - openssl 3.*
    - pugixml 1.15.*
    - tomlplusplus 3.3.*
    - yaml-cpp 0.8.*
  run:
    - __glibc >=2.28
    - _x86_64-microarch-level >=3
    - bubblewrap
    - cuda-version 13.0.*
    - cuda-nvcc
    - cuda-nvdisasm
    - cuda-cudart-dev
    - cuda-driver-dev
    - cuda-profiler-api
    - gxx 14.3.*
    - cmark-gfm 0.29.*
    - gmock 1.17.*

tests:
  - script:
      - test "$(warplab --version)" = "$PKG_VERSION"
      - warplab init course
      - course/warplab doctor
      - course/warplab check --device sim | grep "^correct *FAIL"

about:
  summary: A C++ course on CUDA memory access, with a simulator that needs no GPU
  license: MIT
  license_file: LICENSE
