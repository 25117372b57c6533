// Finds the toolkit, the GPUs and MPI, and asks each what it is.
#include <unistd.h>

#include <algorithm>

#include "../rules/build.hpp"
#include "machine.hpp"

namespace doctor {
namespace {

constexpr int kSecondsToAnswer = 30;
constexpr int kOldestWithCdp = 35;

// A tool as the user names it, with the full path of its program if there is one.
Strings named_tool(const char* variable, const std::string& otherwise) {
  const std::string setting = environment_variable(variable, otherwise);
  Strings words = file_exists(setting) ? Strings{setting} : split(setting, ' ');
  if (words.empty()) words = {otherwise};
  const std::string path = find_on_path(words[0]);
  if (!path.empty()) words[0] = resolve(real_path("."), path);
  return words;
}

// Chosen as the samples' Makefiles choose it.
Strings named_nvcc() {
  const std::string in_toolkit = environment_variable("CUDA_HOME", "/usr/local/cuda") + "/bin/nvcc";
  const bool off_path = find_on_path("nvcc").empty() && file_exists(in_toolkit);
  Strings nvcc = named_tool("NVCC", off_path ? in_toolkit : "nvcc");
  // nvcc looks for its toolkit beside the name that it is called by.
  if (ends_with(real_path(nvcc[0]), "/nvcc")) nvcc[0] = real_path(nvcc[0]);
  return nvcc;
}

Strings named_mpirun() {
  const std::string wrapper = environment_variable("MPICXX");
  const bool has_sibling = contains(base_name(wrapper), "mpicxx");
  const std::string sibling = has_sibling ? replace_all(wrapper, "mpicxx", "mpirun") : "";
  return named_tool("MPIRUN", find_on_path(sibling).empty() ? "mpirun" : sibling);
}

class Survey {
 public:
  Survey(Checklist& checklist, const TemporaryFolder& folder)
      : checklist_(checklist), folder_(folder) {}

  Tools run() {
    examine_nvcc();
    const int gpu_architecture = examine_gpus();
    if (!tools_.nvcc.empty()) choose_architecture(gpu_architecture);
    examine_wrapper();
    examine_launcher();
    return tools_;
  }

 private:
  Outcome ask(const Strings& tool, const Strings& question) const {
    return run_program(with_arguments(tool, question), kSecondsToAnswer, folder_.path());
  }

  void fail(const std::string& subject, std::string_view id, const Strings& tool,
            const Outcome& outcome) {
    const std::string status =
        join(tool, " ") + " --version ends with status " + std::to_string(outcome.status);
    Finding finding{&cause_named(id), true, {{0, status}}, "", {}};
    for (const std::string& line : split(outcome.output, '\n')) {
      if (finding.evidence.size() < kMaxEvidence) finding.evidence.push_back(excerpt(0, line));
    }
    checklist_.fail(subject, {finding});
  }

  void examine_nvcc() {
    const Strings nvcc = named_nvcc();
    const Outcome version = ask(nvcc, {"--version"});
    if (!version.passed()) return fail("nvcc", "nvcc-not-found", nvcc, version);
    tools_.nvcc = nvcc;
    const std::string release = first_line_with(version.output, {"release "});
    checklist_.ok("nvcc", nvcc[0] + ", " + std::string(after(release, "tools, ")));

    const std::string plan = ask(nvcc, {"-dryrun", "-c", "kernel.cu"}).output;
    examine_libraries(first_line_with(plan, {"LIBRARIES="}));
    examine_host_compiler(first_line_with(plan, {" -E "}), first_line_with(plan, {"#$ PATH="}));
  }

  void examine_libraries(const std::string& setting) {
    for (const Words& words : split_shell_line(after(setting, "LIBRARIES="))) {
      for (const Word& word : words) {
        const std::string folder(after(word.text, "-L"));
        if (!file_exists(folder + "/libcudadevrt.a")) continue;
        tools_.libraries = real_path(folder);
        return checklist_.ok("CUDA libraries", tools_.libraries);
      }
    }
    checklist_.note("CUDA libraries", "nvcc names no folder with libcudadevrt.a");
  }

  // nvcc looks for it on a PATH of its own.
  void examine_host_compiler(const std::string& preprocess_step, const std::string& path_setting) {
    const std::vector<Words> commands = split_shell_line(after(preprocess_step, "#$ "));
    if (commands.empty()) return checklist_.note("host compiler", preprocess_step);
    Strings compiler = {commands[0][0].text};
    if (starts_with(path_setting, "#$ PATH=")) {
      compiler = with_arguments({"env", std::string(after(path_setting, "#$ "))}, compiler);
    }
    const Outcome version = ask(compiler, {"--version"});
    const std::string name(before(version.output, "\n"));
    if (!version.passed()) return checklist_.note("host compiler", name);
    checklist_.ok("host compiler", name);
  }

  // Returns the first GPU's architecture, or 0.
  int examine_gpus() {
    const Outcome gpus = ask(
        {"nvidia-smi"}, {"--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"});
    int first = 0;
    for (const std::string& row : split(gpus.output, '\n')) {
      const Strings fields = split(row, ',');
      if (!gpus.passed() || fields.size() != 3) continue;
      const int architecture = leading_number(replace_all(trim(fields[1]), ".", ""));
      if (first == 0) first = architecture;
      checklist_.ok("driver and GPUs",
                    fields[0] + ", sm_" + std::to_string(architecture) + ", driver" + fields[2]);
    }
    if (first == 0) {
      checklist_.note("driver and GPUs",
                      "no GPU found (" + std::string(before(gpus.output, "\n")) + ")");
    }
    return first;
  }

  // ARCH, or else the GPU's, or else the toolkit's oldest. A GPU that is newer than the toolkit
  // runs the PTX of the toolkit's newest.
  void choose_architecture(int of_gpu) {
    std::set<int> known = architectures(ask(tools_.nvcc, {"--list-gpu-code"}).output);
    known.erase(known.begin(), known.lower_bound(kOldestWithCdp));
    Strings names;
    for (const int number : known) names.push_back(std::to_string(number));

    int chosen = std::max(of_gpu, kOldestWithCdp);
    if (!known.empty()) chosen = of_gpu == 0 ? *known.begin() : std::min(chosen, *known.rbegin());
    const Strings asked = split(replace_all(environment_variable("ARCH"), "sm_", ""), ' ');
    const bool obey = !asked.empty() && is_digit(asked[0].front());  // others set ARCH=x86_64
    tools_.architecture_flag = "-arch=sm_" + (obey ? asked[0] : std::to_string(chosen));
    checklist_.ok("architectures", join(names, " ") + "; trying " + tools_.architecture_flag);
  }

  void examine_wrapper() {
    const Strings mpicxx = named_tool("MPICXX", "mpicxx");
    const Outcome version = ask(mpicxx, {"--version"});
    if (!version.passed()) return fail("MPI wrapper", "mpi-not-found", mpicxx, version);
    tools_.mpicxx = mpicxx;
    checklist_.ok("MPI wrapper", mpicxx[0] + ", over " + std::string(before(version.output, "\n")));
  }

  // Not every launcher knows --version, so only a missing one fails here.
  void examine_launcher() {
    const Strings mpirun = named_mpirun();
    const Outcome version = ask({mpirun[0]}, {"--version"});
    if (!starts_with(mpirun[0], "/") || !file_exists(mpirun[0])) {
      return fail("MPI launcher", "mpi-not-found", mpirun, version);
    }
    tools_.mpirun = with_arguments(mpirun, split(environment_variable("MPIRUN_FLAGS"), ' '));

    const std::string name = first_line_with(version.output, {"Open MPI", "OpenRTE", "Version:"});
    const std::string family = contains(version.output, "HYDRA") ? "Hydra " : "";
    checklist_.ok("MPI launcher", mpirun[0] + ", " + family + join(split(name, ' '), " "));
    if (geteuid() == 0 && contains_any(name, {"Open MPI", "OpenRTE"})) {
      checklist_.note("MPI launcher", "you are root, so your own runs need --allow-run-as-root");
    }
  }

  Checklist& checklist_;
  const TemporaryFolder& folder_;
  Tools tools_;
};

}  // namespace

Tools find_tools(Checklist& checklist, const TemporaryFolder& folder) {
  return Survey(checklist, folder).run();
}

}  // namespace doctor
