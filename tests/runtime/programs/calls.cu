// The runtime's calls, one group for each word that the program may be given.
#include <cstring>
#include <map>
#include <string>

#include "expect.cuh"

constexpr int count = 64;
constexpr size_t bytes = count * sizeof(int);

__device__ int table[count];

__global__ void add(int* values, int amount) {
  values[threadIdx.x] += amount;
}

__global__ void twice(int* values) {
  values[threadIdx.x] *= 2;
}

void copies() {
  const int* source = counting<int>(count);
  const auto identity = [](int i) { return i; };

  constexpr size_t row = 8 * sizeof(int);
  int* back = counting<int>(count);
  cudaPitchedPtr volume{};
  const cudaExtent extent = make_cudaExtent(row, 4, 2);
  EXPECT(cudaMalloc3D(&volume, extent) == cudaSuccess && volume.pitch % 512 == 0);
  cudaMemset3DAsync(volume, 0, extent);
  cudaMemcpy2D(volume.ptr, volume.pitch, source, row, row, 5, cudaMemcpyDefault);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = volume;
  copy.dstPtr = make_cudaPitchedPtr(back, row, row, 4);
  copy.extent = extent;
  copy.kind = cudaMemcpyDefault;
  EXPECT(cudaMemcpy3DAsync(&copy) == cudaSuccess);
  EXPECT(holds(back, count, [](int i) { return i < 40 ? i : 0; }));

  // Only the last row is written, and the rest is a border that may stay as it is.
  cudaMalloc3D(&copy.srcPtr, extent);
  cudaMemset(static_cast<char*>(copy.srcPtr.ptr) + 7 * copy.srcPtr.pitch, 0xff, row);
  int host[count];
  copy.dstPtr.ptr = host;
  EXPECT(cudaMemcpy3D(&copy) == cudaSuccess && host[count - 1] == -1);

  int* on_device = nullptr;
  cudaMemcpyToSymbol(table, source, bytes, 0, cudaMemcpyDefault);
  cudaGetSymbolAddress(reinterpret_cast<void**>(&on_device), table);
  EXPECT(holds(on_device, count, identity));

  int* pooled = nullptr;
  cudaMemPool_t pool = nullptr;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMallocFromPoolAsync(&pooled, bytes, pool, nullptr);
  EXPECT(cudaMemcpyPeer(pooled, 0, on_device, 0, bytes) == cudaSuccess);
  EXPECT(holds(pooled, count, identity));
  EXPECT(cudaFreeAsync(pooled, nullptr) == cudaSuccess);

  static int registered[count];
  cudaHostRegister(registered, bytes, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&on_device, registered, 0);
  add<<<1, count>>>(on_device, 3);
  EXPECT(holds(registered, count, [](int) { return 3; }));
  EXPECT(cudaHostUnregister(registered) == cudaSuccess);
}

/// The array is large enough for a mapping of its own, which lies wherever the libraries do.
void large_copy() {
  std::vector<int> host(1 << 18, 1);
  int* values = nullptr;
  cudaMalloc(&values, host.size() * sizeof(int));
  EXPECT(cudaMemcpy(values, host.data(), host.size() * sizeof(int), cudaMemcpyDefault) == 0);
  int* shared = counting<int>(count);
  cudaMemcpy(shared, values, bytes, cudaMemcpyDeviceToDevice);
  twice<<<1, count>>>(shared);
  EXPECT(holds(shared, count, [](int) { return 2; }));
  EXPECT(cudaFree(shared) == cudaSuccess);
}

void followed() {
  int* value = nullptr;
  cudaMalloc(&value, sizeof *value);
  *value = 1;
}

void graphs() {
  int* values = counting<int>(count);
  int* saved = counting<int>(count);
  int host_calls = 0;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t fork = nullptr;
  cudaEvent_t join = nullptr;
  for (cudaStream_t* stream : {&first, &second}) cudaStreamCreate(stream);
  for (cudaEvent_t* event : {&fork, &join}) cudaEventCreate(event);

  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  add<<<1, count, 0, first>>>(values, 1);
  cudaEventRecord(fork, first);
  cudaStreamWaitEvent(second, fork);
  cudaMemcpyAsync(saved, values, bytes, cudaMemcpyDefault, second);
  cudaEventRecord(join, second);
  cudaStreamWaitEvent(first, join);
  twice<<<1, count, 0, first>>>(values);
  cudaLaunchHostFunc(
      first, [](void* calls) { ++*static_cast<int*>(calls); }, &host_calls);
  cudaGraph_t graph = nullptr;
  EXPECT(cudaStreamEndCapture(first, &graph) == cudaSuccess);
  EXPECT(holds(values, count, [](int i) { return i; }) && host_calls == 0);

  size_t nodes = 0;
  EXPECT(cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess && nodes == 4);
  cudaGraphExec_t instance = nullptr;
  cudaGraph_t clone = nullptr;
  cudaGraphClone(&clone, graph);
  cudaGraphDestroy(graph);
  cudaGraphInstantiate(&instance, clone, nullptr, nullptr, 0);
  cudaGraphDestroy(clone);
  cudaGraphLaunch(instance, first);
  cudaGraphLaunch(instance, first);
  EXPECT(holds(values, count, [](int i) { return 4 * i + 6; }) && host_calls == 2);
  EXPECT(holds(saved, count, [](int i) { return 2 * i + 3; }));

  add<<<1, count, 0, second>>>(saved, -3);  // The capture is over for this stream too.
  EXPECT(holds(saved, count, [](int i) { return 2 * i; }));
  EXPECT(cudaGraphExecDestroy(instance) == cudaSuccess);
}

void settings() {
  size_t limit = 0;
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  EXPECT(cudaDeviceGetLimit(&limit, cudaLimitStackSize) == cudaSuccess && limit == 4096);
  cudaDeviceReset();
  EXPECT(cudaDeviceGetLimit(&limit, cudaLimitStackSize) == cudaSuccess && limit == 1024);

  cudaSharedMemConfig banks{};
  cudaDeviceGetSharedMemConfig(&banks);
  EXPECT(banks == cudaSharedMemBankSizeFourByte);

  cudaStream_t stream = nullptr;
  unsigned flags = 0;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  EXPECT(cudaStreamGetFlags(stream, &flags) == cudaSuccess && flags == cudaStreamNonBlocking);

  size_t shared = 0;
  int blocks = 0;
  cudaOccupancyAvailableDynamicSMemPerBlock(&shared, twice, 8, count);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, twice, count, shared);
  EXPECT(blocks == 8);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, twice, count, shared + 1);
  EXPECT(blocks == 7);
}

/// Errors that a program may well provoke and handle, and so are no finding.
void errors() {
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  EXPECT(std::strcmp(cudaGetErrorString(cudaGetLastError()), "invalid device ordinal") == 0);
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(cudaFree(nullptr) == cudaSuccess);

  cudaEvent_t timed = nullptr;
  cudaEvent_t untimed = nullptr;
  float milliseconds = 0;
  cudaEventCreate(&timed);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  EXPECT(cudaEventElapsedTime(&milliseconds, timed, timed) == cudaErrorInvalidResourceHandle);
  cudaEventRecord(timed);
  cudaEventRecord(untimed);
  EXPECT(cudaEventElapsedTime(&milliseconds, timed, untimed) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaEventElapsedTime(&milliseconds, timed, timed) == cudaSuccess);

  EXPECT(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) ==
         cudaErrorStreamCaptureUnsupported);
  int* values = counting<int>(count);
  EXPECT(cudaMemcpy2D(values, 4, values + 8, 8, 8, 2, cudaMemcpyDefault) ==
         cudaErrorInvalidPitchValue);
}

void mistakes() {
  int host[count + 1] = {};
  int* values = nullptr;
  cudaMalloc(&values, bytes);
  cudaError_t error = cudaMemcpy(values, host, sizeof host, cudaMemcpyDefault);  // <-- mistakes
  EXPECT(error == cudaErrorInvalidValue);
  error = cudaMemcpy(host, values, bytes, cudaMemcpyHostToDevice);  // <-- mistakes
  EXPECT(error == cudaErrorInvalidValue);
  cudaFree(values);
  error = cudaMemcpy(host, values, bytes, cudaMemcpyDefault);  // <-- mistakes
  EXPECT(error == cudaErrorInvalidValue);
  EXPECT(cudaFree(values) == cudaErrorInvalidValue);  // <-- mistakes
}

__global__ void follow(int* pointer) {
  *pointer = 1;  // <-- aborted
}

void aborted() {
  void* memory = nullptr;
  follow<<<1, 1>>>(nullptr);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  cudaGetLastError();
  EXPECT(cudaMalloc(&memory, bytes) == cudaErrorIllegalAddress);
  cudaDeviceReset();
  follow<<<1, 1>>>(counting<int>(1));
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}

__global__ void take(void** pointer) {
  *pointer = malloc(bytes);
}

__global__ void give_back(void** pointer) {
  free(*pointer);  // <-- freed_by_two
}

void freed_by_two() {
  void** pointer = nullptr;
  cudaMalloc(&pointer, sizeof *pointer);
  take<<<1, 1>>>(pointer);
  give_back<<<1, 2>>>(pointer);
}

void texture() {
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  cudaMallocArray(&array, &format, count);  // <-- texture
}

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> groups{
      {"copies", copies},     {"large_copy", large_copy}, {"followed", followed},
      {"graphs", graphs},     {"settings", settings},     {"errors", errors},
      {"mistakes", mistakes}, {"aborted", aborted},       {"freed_by_two", freed_by_two},
      {"texture", texture}};
  groups.at(argv[1])();
  puts("done");
}
