// Writes --output whole or not at all.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "errors.hpp"

// Where the file really is, so that writing replaces a link's target and not the link.
inline std::filesystem::path real_path(const std::string& path) {
  std::error_code error;
  auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) throw BadInput("cannot write " + path + ": " + error.message());
  return real;
}

// Call this before the work, so that a bad path costs the user no time.
inline void check_output_path(const std::string& path, const std::string& input = "") {
  namespace fs = std::filesystem;
  const auto refuse = [&](const std::string& why) {
    throw BadInput("cannot write " + path + ": " + why);
  };
  const fs::path real = real_path(path);
  if (access((real.parent_path() / ".").c_str(), W_OK) != 0) refuse(std::strerror(errno));
  if (!fs::exists(real)) return;
  if (!fs::is_regular_file(real)) refuse("it is not a regular file");
  if (access(real.c_str(), W_OK) != 0) refuse(std::strerror(errno));
  if (fs::exists(input) && fs::equivalent(input, real)) refuse("it is the input file");
}

// Calls write(std::ostream&) on a draft beside `path`, and renames the finished draft to `path`.
template <typename Write>
void write_whole_file(const std::string& path, const Write& write) {
  namespace fs = std::filesystem;
  const fs::path real = real_path(path);
  const fs::path draft = real.parent_path() / (".draft-" + std::to_string(getpid()));
  try {
    std::ofstream out(draft, std::ios::binary);
    write(out);
    out.close();
    if (!out) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
    if (fs::exists(real)) fs::permissions(draft, fs::status(real).permissions());
    fs::rename(draft, real);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}
