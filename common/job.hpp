// One rank's part in a run: its GPU, and the way all ranks stop together.
#pragma once

#include <cuda_runtime.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "errors.hpp"
#include "placement.hpp"
#include "world.hpp"

enum class Device { automatic, gpu, cpu };

// The options that every program takes.
struct JobSettings {
  Device device = Device::automatic;
  std::vector<int> gpu_map;
  int repeat = 1;
  bool json = false;
  bool help = false;
};

struct Seat {
  char host[MPI_MAX_PROCESSOR_NAME];
  char gpu_name[256];
  int gpu;  // -1 on the CPU.
};

// An error that every rank knows of, so that one reports it and all leave through MPI_Finalize.
struct SharedError {
  int status;
  std::string message;
};

inline int exit_status(const std::exception& error) {
  return dynamic_cast<const BadInput*>(&error) != nullptr ? 2 : 1;
}

class Job : public World {
 public:
  JobSettings settings;

  bool on_gpu() const { return !seats_.empty() && seats_[rank()].gpu >= 0; }
  const std::vector<Seat>& seats() const { return seats_; }

  // How many ranks share this one's host, or its GPU, this one included.
  int ranks_on_host() const { return ranks_on_host_; }
  int ranks_on_gpu() const {
    const Seat& mine = seats_[rank()];
    return std::count_if(seats_.begin(), seats_.end(), [&](const Seat& seat) {
      return seat.gpu == mine.gpu && std::strcmp(seat.host, mine.host) == 0;
    });
  }

  // Runs a step that may throw on some ranks only, such as reading a file. If it does, all ranks
  // stop with the first one's error. The step itself must not communicate.
  template <typename Step>
  void together(const Step& step) {
    SharedError mine{0, ""};
    try {
      step();
    } catch (const std::exception& error) {
      mine = {exit_status(error), error.what()};
    }
    const std::vector<int> statuses = all_gather(mine.status);
    for (int failed = 0; failed < ranks(); ++failed) {
      if (statuses[failed] == 0) continue;
      broadcast(mine.message, failed);
      throw SharedError{statuses[failed], mine.message};
    }
  }

  // Gives each rank its GPU, or leaves them all on the CPU.
  void take_seats() {
    MPI_Comm host;
    int local_rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &local_rank);
    MPI_Comm_size(host, &ranks_on_host_);
    MPI_Comm_free(&host);

    Seat mine{};
    together([&] { mine = find_seat(local_rank); });
    seats_ = all_gather(mine);

    const bool some_gpu = sum(on_gpu() ? 1 : 0) > 0;
    together([&] {
      if (on_gpu() || !(some_gpu || settings.device == Device::gpu)) return;
      throw std::runtime_error("rank " + std::to_string(rank()) + " on " + mine.host +
                               " has no CUDA driver or device; --device cpu runs without them");
    });
  }

 private:
  Seat find_seat(int local_rank) const {
    Seat seat{{}, {}, -1};
    int length = 0;
    MPI_Get_processor_name(seat.host, &length);
    const int gpus = settings.device == Device::cpu ? 0 : visible_gpus();
    if (gpus == 0) return seat;

    seat.gpu = choose_gpu(local_rank, gpus, settings.gpu_map);
    cudaDeviceProp properties{};
    CUDA_CHECK(cudaSetDevice(seat.gpu));
    CUDA_CHECK(cudaGetDeviceProperties(&properties, seat.gpu));
    std::snprintf(seat.gpu_name, sizeof seat.gpu_name, "%s", properties.name);
    return seat;
  }

  std::vector<Seat> seats_;
  int ranks_on_host_ = 1;
};
