// Files, folders and child processes.
#pragma once

#include <string>
#include <string_view>

#include "text.hpp"

namespace doctor {

bool path_exists(const std::string& path);
bool file_exists(const std::string& path);       // and is no folder or device
std::string real_path(const std::string& path);  // unchanged if there is no such file
std::string folder_of(std::string_view path);
std::string resolve(std::string_view folder, std::string_view path);      // by its spelling alone
std::string relative_to(std::string_view folder, std::string_view path);  // likewise
std::string find_on_path(const std::string& program);                     // "" if it is not there
std::string environment_variable(const char* name, std::string_view otherwise = "");

struct Outcome {
  bool passed() const { return status == 0; }

  int status;          // as a shell reports it: 127 for a missing program, 124 for a timeout
  std::string output;  // standard output and standard error together
};

// Runs a program in the C locale, without a shell and without input.
Outcome run_program(const Strings& words, int timeout_seconds, const std::string& folder = ".");

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  void write(std::string_view name, std::string_view content) const;

 private:
  std::string path_;
};

}  // namespace doctor
