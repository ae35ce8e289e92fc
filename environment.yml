# The toolchain that ./warplab creates when the machine's own is incomplete.
name: warplab
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The launcher changes this line to 12.9 under a 12.x driver, where 13 cannot use the GPU.
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-nvdisasm
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-profiler-api
  - gxx=14.3
  - clangxx=19.1
  - cmake=4.1
  - ninja=1.13
  - pkgconf=2
  - bubblewrap=0.11
  - doxygen=1.18
  - cli11=2.5
  - cmark-gfm=0.29
  - cpp-httplib=0.43
  - fmt=11.2
  - libarchive=3.8
  - libiconv=1.18
  - libseccomp=2
  - libutf8proc=2
  - openssl=3
  - pugixml=1.15
  - yaml-cpp=0.8
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - gtest=1.17
  - gmock=1.17
  - rapidcheck=2023.4.13
  - benchmark=1.9
