# shellcheck shell=bash disable=SC2154
# For the launcher: the conda-forge environment of environment.yml.

# Sets $cache. nvcc cannot run from a path with a space, so it is not in the checkout.
find_cache() {
  cache=${XDG_CACHE_HOME:-${HOME:-}/.cache}/warplab
  if [[ $cache =~ ^[A-Za-z0-9_./@+-]+$ ]] && mkdir -p "$cache" 2>/dev/null; then return; fi
  cache=/var/tmp/warplab-$(id -u)
  [[ -d $cache ]] || mkdir -m 700 "$cache" || true
  [[ -O $cache && ! -L $cache ]] || die "set XDG_CACHE_HOME to a folder of yours with no space in its path"
}

# CUDA 13 cannot use the GPU under a 12.x driver. Only the first answer of nvidia-smi is kept, since
# it is slow, and so that a cluster's login and compute nodes agree.
specification() {
  local choice=$root/.warplab/cuda-version
  if [[ ! -f $choice ]]; then
    if [[ $(nvidia-smi 2>/dev/null) == *"CUDA Version: 12."* ]]; then echo 12.9; else echo; fi >"$choice"
  fi
  if [[ -n $(<"$choice") ]]; then
    sed "s/cuda-version=.*/cuda-version=$(<"$choice")/" "$root/environment.yml"
  else
    cat "$root/environment.yml"
  fi
}

# Named by its specification, so that checkouts share one, and a change makes a new one.
environment_folder() {
  printf '%s/environment-%s\n' "$cache" "$(specification | cksum | cut -d' ' -f1)"
}

fetch_micromamba() {
  local target=$1 platform=linux-64 sum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
  if [[ $(uname -m) == aarch64 ]]; then
    platform=linux-aarch64 sum=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7
  fi
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-$platform
  say "Fetching micromamba, a package manager in one file of about 20 MB, from $url"
  if command -v curl >/dev/null; then
    curl --fail --location --silent --show-error --output "$target.part" "$url" >&2
  else
    wget --output-document "$target.part" "$url" >&2
  fi || die "cannot fetch micromamba. Check the network, or install micromamba, mamba or conda"
  if [[ $(sha256sum <"$target.part") != "$sum"* ]]; then
    rm "$target.part"
    die "the micromamba that was fetched has the wrong checksum, and was not run. Install micromamba, mamba or conda"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# Runs one of micromamba, mamba and conda. It is told of no driver: it would refuse every toolkit
# under an old one, and the simulator needs none.
manage_packages() {
  local manager
  manager=$(type -P micromamba mamba conda "$cache/micromamba" | head -n 1 || true)
  if [[ -z $manager ]]; then
    manager=$cache/micromamba
    fetch_micromamba "$manager"
  fi
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache/mamba} CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    CONDA_OVERRIDE_CUDA='' "$manager" "$@" </dev/null >&2
}

# Without its dependencies, which a program that needs only the C library has no use for.
fetch_disassembler() {
  exec 8>"$cache/lock"
  flock 8
  [[ -x $1/bin/nvdisasm ]] ||
    manage_packages create --prefix "$1" --override-channels --channel conda-forge --no-deps cuda-nvdisasm=13
}

# Without the libraries themselves, which are hundreds of megabytes, and which the runtime stands in for.
fetch_library_headers() {
  exec 8>"$cache/lock"
  flock 8
  [[ -f $1/complete ]] && return
  manage_packages create --prefix "$1" --override-channels --channel conda-forge --no-deps \
    libcublas-dev libcurand-dev "cuda-version=$2" && touch "$1/complete"
}

# On conda-forge, CodeMirror is a part of nbclassic. It does without the Python that the rest needs.
fetch_editor() {
  exec 8>"$cache/lock"
  flock 8
  [[ -f $1/complete ]] && return
  rm -rf "$1"
  manage_packages create --prefix "$1" --override-channels --channel conda-forge --no-deps nbclassic=1 &&
    touch "$1/complete"
}

fetch_environment() {
  exec 8>"$cache/lock"
  flock 8
  [[ -f $1/complete ]] && return
  rm -rf "$1"
  specification >"$cache/environment.yml"
  manage_packages env create --prefix "$1" --file "$cache/environment.yml" && touch "$1/complete"
}

use_environment() {
  export PATH=$1/bin:$PATH CXX=$1/bin/clang++ CUDAToolkit_ROOT=$1
  unset CUDA_PATH CUDA_HOME CXXFLAGS LDFLAGS
}
