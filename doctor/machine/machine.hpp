// Examines this machine's tools, and tries each step of the recipe with them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "../report.hpp"
#include "../system.hpp"

namespace doctor {

using ShowLine = std::function<void(const std::string&)>;

// Shows one line for each thing examined, as soon as that is done. Like the samples' Makefiles, it
// obeys NVCC, MPICXX, MPIRUN, MPIRUN_FLAGS and ARCH.
Report examine_machine(const ShowLine& show);

class Checklist {
 public:
  explicit Checklist(ShowLine show) : show_(std::move(show)) {}

  void ok(const std::string& subject, const std::string& detail = "") const;
  void note(const std::string& subject, const std::string& detail) const;
  void skip(const std::string& subject) const;
  void fail(const std::string& subject, const std::vector<Finding>& findings);

  Report report;

 private:
  void line(std::string status, std::string subject, const std::string& detail) const;

  ShowLine show_;
};

// Each tool is a command of one word or more, and is empty if it does not work.
struct Tools {
  Strings nvcc;
  Strings mpicxx;
  Strings mpirun;
  std::string libraries;  // the toolkit's folder
  std::string architecture_flag;
};

Tools find_tools(Checklist& checklist, const TemporaryFolder& folder);
void try_steps(Checklist& checklist, const Tools& tools, const TemporaryFolder& folder);

Strings with_arguments(Strings command, const Strings& arguments);
std::string first_line_with(std::string_view text, Choices parts);  // or else the first line

}  // namespace doctor
