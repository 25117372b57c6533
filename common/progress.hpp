// Shows on a terminal what a long run is doing.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <string>
#include <thread>
#include <utility>

#include "job.hpp"

// While it lives, and from its first second on, the root rewrites one line with the activity, the
// time taken and, if there is a `total`, the part done. Files and pipes get nothing.
class Progress {
 public:
  Progress(const Job& job, std::string activity, std::int64_t total = 0)
      : activity_(std::move(activity)), total_(total) {
    if (job.is_root() && on_terminal()) {
      ticker_ = std::thread(&Progress::tick, this, stop_.get_future());
    }
  }

  ~Progress() {
    stop_.set_value();
    if (ticker_.joinable()) ticker_.join();
  }

  // Safe from any thread.
  void advance(std::int64_t steps = 1) { done_ += steps; }

 private:
  // A launcher stands between its ranks and the terminal, so it is the launcher's standard error
  // that matters: Open MPI's hands each rank a pipe there, whatever it has itself.
  static bool on_terminal() {
    if (isatty(STDERR_FILENO) != 0) return true;
    std::error_code unreadable;
    const std::string launchers =
        std::filesystem::read_symlink("/proc/" + std::to_string(getppid()) + "/fd/2", unreadable);
    const bool launched = std::getenv("PMIX_RANK") != nullptr;
    return launched && (launchers.find("/dev/pts/") == 0 || launchers.find("/dev/tty") == 0);
  }

  void tick(const std::future<void>& stopped) {
    int seconds = 0;
    while (stopped.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) {
      std::fprintf(stderr, "\r%s: %d s", activity_.c_str(), ++seconds);
      if (total_ > 0) std::fprintf(stderr, ", %.0f%%", 100.0 * done_ / total_);
    }
    if (seconds > 0) std::fputs("\r\033[K", stderr);
  }

  std::string activity_;
  std::int64_t total_;
  std::atomic<std::int64_t> done_{0};
  std::promise<void> stop_;
  std::thread ticker_;
};
