#include "system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <system_error>

namespace doctor {
namespace {

namespace fs = std::filesystem;

constexpr int kTimedOut = 124;
constexpr int kNotFound = 127;
constexpr int kKilledBySignal = 128;
constexpr int kSecondsToStop = 3;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

[[noreturn]] void become(Strings words, const std::string& folder, int output) {
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  setenv("LC_ALL", "C", 1);
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  std::fprintf(stderr, "%s: %s\n", arguments[0], std::strerror(errno));
  _exit(kNotFound);
}

// False if the time ran out first.
bool read_to_end(int input, int seconds, std::string& text) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(seconds);
  while (Clock::now() < deadline) {
    pollfd waiting{input, POLLIN, 0};
    if (poll(&waiting, 1, 200) <= 0) continue;
    char buffer[1 << 16];
    const ssize_t count = read(input, buffer, sizeof buffer);
    if (count <= 0) return true;
    text.append(buffer, count);
  }
  return false;
}

}  // namespace

bool path_exists(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

bool file_exists(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  return error ? path : real.string();
}

std::string folder_of(std::string_view path) {
  return contains(path, "/") ? fs::path(path).parent_path().string() : ".";
}

std::string resolve(std::string_view folder, std::string_view path) {
  return (fs::path(folder) / path).lexically_normal().string();
}

std::string relative_to(std::string_view folder, std::string_view path) {
  if (folder.empty() || starts_with(path, "/")) return std::string(path);
  const fs::path relative = fs::path(path).lexically_relative(fs::path(folder).lexically_normal());
  return relative.empty() ? std::string(path) : relative.string();
}

std::string find_on_path(const std::string& program) {
  if (contains(program, "/")) return file_exists(program) ? program : "";
  for (const std::string& folder : split(environment_variable("PATH"), ':')) {
    std::string path = folder + "/" + program;
    if (file_exists(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

std::string environment_variable(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return std::string(value != nullptr && *value != '\0' ? value : otherwise);
}

Outcome run_program(const Strings& words, int timeout_seconds, const std::string& folder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail("cannot make a pipe");
  const pid_t child = fork();
  if (child < 0) fail("cannot start " + words.front());
  if (child == 0) become(words, folder, ends[1]);
  close(ends[1]);

  Outcome outcome{kTimedOut, ""};
  const bool in_time = read_to_end(ends[0], timeout_seconds, outcome.output);
  if (!in_time) {
    kill(child, SIGTERM);  // which lets a launcher stop its ranks
    read_to_end(ends[0], kSecondsToStop, outcome.output);
    kill(child, SIGKILL);
    outcome.output += "\n(stopped after " + std::to_string(timeout_seconds) + " seconds)\n";
  }
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (in_time) {
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : kKilledBySignal + WTERMSIG(status);
  }
  return outcome;
}

TemporaryFolder::TemporaryFolder()
    : path_(real_path(environment_variable("TMPDIR", "/tmp")) + "/doctor-XXXXXX") {
  const std::string parent = folder_of(path_);
  if (mkdtemp(path_.data()) == nullptr) fail("cannot make a folder in " + parent);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::write(std::string_view name, std::string_view content) const {
  const std::string path = resolve(path_, name);
  std::FILE* file = std::fopen(path.c_str(), "w");
  if (file == nullptr) fail("cannot write " + path);
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) != 0 || !written) fail("cannot write " + path);
}

}  // namespace doctor
