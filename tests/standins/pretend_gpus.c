/* Preloaded in front of the CUDA runtime and MPI, this stands in for a node on which every rank
 * sees one GPU and calls it 0. It runs no kernel. As with a real GPU, the CPU crashes on its
 * memory, and so does the machine's MPI. The words in PRETEND say what else is so:
 *
 *   separate             each rank's GPU is its own
 *   hidden               and CUDA IPC cannot reach the others', which ends a CUDA-aware MPI's job
 *   small, kepler        the GPU has 200 MB free, or is a K40
 *   exclusive, watchdog  the GPU cannot be had for that reason
 *   claims               MPI says that it takes device pointers
 *   aware                MPI does take them; with `partly`, in short messages only
 *   unthreaded           MPI grants MPI_THREAD_SINGLE only */

#define _GNU_SOURCE
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* NOLINTBEGIN(readability-identifier-naming,misc-unused-parameters): others declare these */

static int pretending(const char* what) {
  const char* pretence = getenv("PRETEND");
  return pretence && strstr(pretence, what);
}

/* ---- The GPU */

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu) {
  if (pretending("exclusive")) return cudaErrorDevicesUnavailable;
  if (pretending("watchdog")) return cudaErrorLaunchTimeout;
  return gpu == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDevice(int* gpu) {
  *gpu = 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int gpu) {
  int started = 0;
  MPI_Initialized(&started);
  if (started && pretending("separate")) MPI_Comm_rank(MPI_COMM_WORLD, &gpu);
  properties->uuid.bytes[15] = (char)gpu;
  properties->major = pretending("kepler") ? 3 : 9;
  properties->multiProcessorCount = 15;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = pretending("small") ? 200000000 : 8000000000;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return cudaSuccess;
}

cudaError_t cudaGetLastError(void) {
  return cudaSuccess;
}

/* ---- Its memory: addresses that must not be touched, whose contents lie GPU_BYTES further on */

enum { GPU_BYTES = 1 << 30, GPU_PAGE = 2 << 20 };
static char* addresses;
static size_t used;

static void* contents(const void* pointer) {
  char* at = (char*)pointer;
  return addresses && at >= addresses && at < addresses + GPU_BYTES ? at + GPU_BYTES : at;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (!addresses) {
    addresses = mmap(NULL, 2UL * GPU_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(addresses + GPU_BYTES, GPU_BYTES, PROT_READ | PROT_WRITE);
  }
  *memory = addresses + used;
  used += (bytes / GPU_PAGE + 1) * GPU_PAGE;
  return used <= GPU_BYTES ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* memory) {
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) {
  *memory = malloc(bytes);
  return cudaSuccess;
}

/* In C++, cudaMallocHost of a typed pointer comes here. */
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags) {
  return cudaMallocHost(memory, bytes);
}

cudaError_t cudaFreeHost(void* memory) {
  free(memory);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int byte, size_t bytes) {
  memset(contents(memory), byte, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind) {
  if (bytes > 0) memcpy(contents(to), contents(from), bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind) {
  memset(to, 0, bytes);
  return cudaSuccess;
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* memory) {
  return cudaSuccess;
}

cudaError_t cudaIpcOpenMemHandle(void** memory, cudaIpcMemHandle_t handle, unsigned flags) {
  return pretending("hidden") ? cudaErrorInvalidValue : cudaSuccess;
}

cudaError_t cudaIpcCloseMemHandle(void* memory) {
  return cudaSuccess;
}

/* ---- MPI */

int MPIX_Query_cuda_support(void) {
  return pretending("claims");
}

int MPIX_GPU_query_support(int kind, int* answer) {
  *answer = pretending("claims");
  return MPI_SUCCESS;
}

int MPI_Query_thread(int* level) {
  *level = pretending("unthreaded") ? MPI_THREAD_SINGLE : MPI_THREAD_FUNNELED;
  return MPI_SUCCESS;
}

static void* as_mpi_sees(const void* buffer, int items) {
  if (!pretending("aware") || (pretending("partly") && items > 1000)) return (void*)buffer;
  if (pretending("hidden") && contents(buffer) != buffer) abort();
  return contents(buffer);
}

int MPI_Sendrecv(const void* out, int sent, MPI_Datatype out_type, int to, int out_tag, void* in,
                 int room, MPI_Datatype in_type, int from, int in_tag, MPI_Comm ranks,
                 MPI_Status* status) {
  return PMPI_Sendrecv(as_mpi_sees(out, sent), sent, out_type, to, out_tag, as_mpi_sees(in, room),
                       room, in_type, from, in_tag, ranks, status);
}

int MPI_Alltoallv(const void* out, const int* sent, const int* out_offsets, MPI_Datatype out_type,
                  void* in, const int* room, const int* in_offsets, MPI_Datatype in_type,
                  MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  int size = 0;
  MPI_Comm_size(ranks, &size);
  const int items = sent[(rank + 1) % size];
  return PMPI_Alltoallv(as_mpi_sees(out, items), sent, out_offsets, out_type,
                        as_mpi_sees(in, items), room, in_offsets, in_type, ranks);
}

/* NOLINTEND(readability-identifier-naming,misc-unused-parameters) */
