// The C interface: checks the arguments, and turns exceptions into statuses.

#include "../include/dfs.h"

#include <climits>
#include <cstdio>
#include <optional>
#include <string>

#include "common/placement.hpp"
#include "cpu.hpp"
#include "gpu.hpp"
#include "openings.hpp"

struct dfs_solver {
  std::optional<Gpu> gpu;
};

namespace {

// Not a string, so that reporting a lack of memory needs none.
thread_local char last_error[512];

// An exception that reached a C caller would end its process.
template <typename Call>
dfs_status guarded(const Call& call) noexcept {
  try {
    call();
    return DFS_OK;
  } catch (const std::exception& error) {
    std::snprintf(last_error, sizeof last_error, "%s", error.what());
    return dynamic_cast<const BadInput*>(&error) != nullptr ? DFS_BAD_ARGUMENT : DFS_FAILED;
  }
}

template <typename T>
void require_pointer(const std::string& name, T* pointer) {
  if (pointer == nullptr) throw BadInput(name + " is NULL");
}

void require_range(const std::string& name, int value, int low, int high) {
  if (value >= low && value <= high) return;
  throw BadInput(name + " is " + std::to_string(value) + ", not from " + std::to_string(low) +
                 " to " + std::to_string(high));
}

}  // namespace

dfs_status dfs_count_gpus(int* gpus) {
  return guarded([&] {
    require_pointer("gpus", gpus);
    *gpus = visible_gpus();
  });
}

dfs_status dfs_open(int gpu, dfs_solver** solver) {
  return guarded([&] {
    require_pointer("solver", solver);
    if (gpu == DFS_CPU) {
      *solver = new dfs_solver{};
      return;
    }
    if (gpu < 0) throw BadInput("gpu is " + std::to_string(gpu) + ", not DFS_CPU or a GPU");
    const int gpus = visible_gpus();
    if (gpus == 0) throw std::runtime_error("there is no CUDA driver or device");
    require_range("gpu", gpu, 0, gpus - 1);
    *solver = new dfs_solver{Gpu(gpu)};
  });
}

void dfs_close(dfs_solver* solver) {
  delete solver;
}

dfs_status dfs_count_queens(dfs_solver* solver, dfs_variant variant, int n, int part, int parts,
                            uint64_t* solutions) {
  return guarded([&] {
    require_pointer("solver", solver);
    require_pointer("solutions", solutions);
    require_range("variant", variant, DFS_TUNED, DFS_FLAT);
    require_range("n", n, 1, DFS_MAX_N);
    require_range("parts", parts, 1, INT_MAX);
    require_range("part", part, 0, parts - 1);
    const std::vector<Opening> openings = deal_openings(n, part, parts);
    *solutions = solver->gpu ? solver->gpu->count(variant, n, openings) : count_on_cpu(openings);
  });
}

dfs_status dfs_device_name(const dfs_solver* solver, const char** name) {
  return guarded([&] {
    require_pointer("solver", solver);
    require_pointer("name", name);
    *name = solver->gpu ? solver->gpu->name() : "CPU";
  });
}

dfs_status dfs_device_bytes(const dfs_solver* solver, uint64_t* bytes) {
  return guarded([&] {
    require_pointer("solver", solver);
    require_pointer("bytes", bytes);
    *bytes = solver->gpu ? solver->gpu->bytes_in_use() : 0;
  });
}

const char* dfs_last_error(void) {
  return last_error;
}
