// Tries each step of the recipe on the probes. A step that fails is diagnosed like any other log.
#include "../rules/rules.hpp"
#include "machine.hpp"

namespace doctor {
namespace {

constexpr int kSecondsToBuild = 300;
constexpr int kSecondsToRun = 60;

class Trial {
 public:
  Trial(Checklist& checklist, const Tools& tools, const TemporaryFolder& folder)
      : checklist_(checklist), tools_(tools), folder_(folder) {}

  void run() {
    const bool has_wrapper = !tools_.mpicxx.empty();
    const bool compiled =
        step("compile", !tools_.nvcc.empty(), nvcc({"-dc", "kernel.cu", "-o", "kernel.o"}));
    const bool device_linked =
        step("device link", compiled, nvcc({"-dlink", "kernel.o", "-o", "dlink.o"}));
    const bool linked = step("host link", device_linked && has_wrapper, host_link());
    if (can_try("device LTO", device_linked)) try_lto();
    if (can_try("two ranks", has_wrapper && !tools_.mpirun.empty())) try_two_ranks();
    if (can_try("child launch", linked)) try_child_launch();
  }

 private:
  Strings nvcc(const Strings& arguments) const {
    return with_arguments(with_arguments(tools_.nvcc, {tools_.architecture_flag}), arguments);
  }

  Strings host_link() const {
    Strings command = with_arguments(tools_.mpicxx, {"main.cpp", "kernel.o", "dlink.o"});
    // Naming a system folder would put the system's MPI ahead of the wrapper's own.
    const std::string& folder = tools_.libraries;
    if (!folder.empty() && !starts_with(folder, "/usr/lib")) {
      append(command, {"-L" + folder, "-Wl,-rpath," + folder});
    }
    return with_arguments(command, {"-lcudadevrt", "-lcudart", "-o", "probe"});
  }

  bool passes(const Strings& command, int seconds = kSecondsToBuild) {
    last_ = run_program(command, seconds, folder_.path());
    transcript_ = shell_join(Words(command.begin(), command.end())) + "\n" + last_.output;
    return last_.passed();
  }

  std::vector<Finding> explain_last_command() const {
    std::vector<Finding> findings = diagnose_log(scan_log(transcript_)).findings;
    for (Finding& finding : findings) {  // the probe's files are gone when the report is read
      finding.commands.clear();
      for (Evidence& evidence : finding.evidence) evidence.line = 0;
    }
    if (!findings.empty()) return findings;

    Finding unknown{&cause_named("probe-failed"), true, {}, "", {}};
    for (const std::string& line : split(transcript_, '\n')) {
      if (unknown.evidence.size() < kMaxEvidence) unknown.evidence.push_back(excerpt(0, line));
    }
    unknown.evidence.push_back({0, "(exit status " + std::to_string(last_.status) + ")"});
    return {unknown};
  }

  bool can_try(const std::string& subject, bool possible) const {
    if (!possible) checklist_.skip(subject);
    return possible;
  }

  bool record(const std::string& subject, bool passed) {
    if (passed) {
      checklist_.ok(subject);
    } else {
      checklist_.fail(subject, explain_last_command());
    }
    return passed;
  }

  bool step(const std::string& subject, bool possible, const Strings& command) {
    return can_try(subject, possible) && record(subject, passes(command));
  }

  // Only one recipe needs this, so a failure is a note.
  void try_lto() {
    if (passes(nvcc({"-dlto", "-dc", "kernel.cu", "-o", "lto.o"})) &&
        passes(nvcc({"-dlto", "-dlink", "lto.o", "-o", "lto_dlink.o"}))) {
      return checklist_.ok("device LTO");
    }
    checklist_.note("device LTO", "fails: " + first_line_with(last_.output, {"fatal", "error"}));
    const Cause& cause = *explain_last_command().front().cause;
    checklist_.report.notes.push_back("Only builds with -dlto will fail. " +
                                      std::string(cause.meaning) + " " + std::string(cause.fix));
  }

  // Open MPI's refusals to run as root or on too few cores are policy, not faults.
  void try_two_ranks() {
    Strings launch = {"env", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                      "OMPI_MCA_rmaps_base_oversubscribe=1",
                      "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe"};
    append(launch, with_arguments(tools_.mpirun, {"-n", "2", "./ranks"}));
    const bool ran = passes(with_arguments(tools_.mpicxx, {"ranks.cpp", "-o", "ranks"})) &&
                     passes(launch, kSecondsToRun);
    record("two ranks",
           ran && contains(last_.output, "rank 0 of 2") && contains(last_.output, "rank 1 of 2"));
  }

  void try_child_launch() {
    if (!passes({"./probe"}, kSecondsToRun)) {
      return checklist_.fail("child launch", explain_last_command());
    }
    const std::string said = first_line_with(last_.output, {"not tried", "child kernel"});
    if (!contains(said, "child kernel ran")) return checklist_.note("child launch", said);
    checklist_.ok("child launch", said);
  }

  Checklist& checklist_;
  const Tools& tools_;
  const TemporaryFolder& folder_;
  Outcome last_{};
  std::string transcript_;  // the last command and its output
};

}  // namespace

void try_steps(Checklist& checklist, const Tools& tools, const TemporaryFolder& folder) {
  Trial(checklist, tools, folder).run();
}

}  // namespace doctor
