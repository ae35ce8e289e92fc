// Calls that have nothing to do on a simulator: hints to the hardware and to profilers. They take
// no notice of their arguments, which differ between toolkits, so this file does not include the
// toolkit's declarations.
#include "runtime/missing.hpp"

#define WARPLAB_HARMLESS(name)                           \
  extern "C" [[gnu::visibility("default")]] int name() { \
    return warplab::runtime::harmless_call();            \
  }

WARPLAB_HARMLESS(cudaStreamSetAttribute)
WARPLAB_HARMLESS(cudaStreamAttachMemAsync)
WARPLAB_HARMLESS(cudaMemPrefetchAsync)
WARPLAB_HARMLESS(cudaMemPrefetchAsync_v2)
WARPLAB_HARMLESS(cudaMemAdvise)
WARPLAB_HARMLESS(cudaMemAdvise_v2)
WARPLAB_HARMLESS(cudaMemPoolSetAttribute)
WARPLAB_HARMLESS(cudaMemPoolTrimTo)
WARPLAB_HARMLESS(cudaCtxResetPersistingL2Cache)
WARPLAB_HARMLESS(cudaDeviceSetSharedMemConfig)
WARPLAB_HARMLESS(cudaFuncSetCacheConfig)
WARPLAB_HARMLESS(cudaFuncSetSharedMemConfig)
WARPLAB_HARMLESS(cudaProfilerStart)
WARPLAB_HARMLESS(cudaProfilerStop)
