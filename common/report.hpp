// The verdict, for people or as JSON.
#pragma once

#include <cstdio>
#include <string>

#include "job.hpp"
#include "json.hpp"
#include "timing.hpp"

// What a sample's work comes to. The root's result is printed; any rank can veto `verified`.
struct Outcome {
  bool verified = false;
  Timing timing;
  Fields result;
};

inline const char* verdict(const Job& job, const Outcome& outcome) {
  if (!outcome.verified) return "FAIL";
  return job.on_gpu() ? "PASS" : "CPU-ONLY";
}

inline Fields spread(const Job& job, const Timing& timing) {
  return Fields()
      .add("device", job.on_gpu() ? job.seats()[0].gpu_name : "CPU")
      .add("runs", job.settings.repeat)
      .add("fastest", timing.fastest)
      .add("slowest", timing.slowest)
      .add("mpi_share", timing.mpi_share)
      .add("gpu_bytes", timing.gpu_bytes);
}

inline std::string json_report(const std::string& sample, const Job& job, const Outcome& outcome) {
  Fields report;
  report.add("sample", sample)
      .add("backend", job.on_gpu() ? "gpu" : "cpu")
      .add("ranks", job.ranks())
      .add("verdict", verdict(job, outcome))
      .add("seconds", outcome.timing.median)
      .add("result", outcome.result);
  if (job.settings.repeat > 1) report.add("timing", spread(job, outcome.timing));
  return report.json() + "\n";
}

inline std::string text_report(const Job& job, const Outcome& outcome) {
  std::string text = outcome.result.lines();
  text += "seconds: " + std::to_string(outcome.timing.median) + "\n";
  if (job.settings.repeat > 1) text += spread(job, outcome.timing).lines();
  if (!job.on_gpu()) text += "no kernel ran: the ranks used the CPU reference\n";
  return text + verdict(job, outcome) + "\n";
}

inline std::string seating_plan(const Job& job) {
  std::string text;
  for (int rank = 0; rank < job.ranks(); ++rank) {
    const Seat& seat = job.seats()[rank];
    text +=
        "rank " + std::to_string(rank) + " of " + std::to_string(job.ranks()) + " on " + seat.host;
    text += seat.gpu < 0 ? ": CPU\n"
                         : ": GPU " + std::to_string(seat.gpu) + ", " + seat.gpu_name + "\n";
  }
  return text;
}

// Flushed at once, since a job may be aborted at any time.
inline void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}
