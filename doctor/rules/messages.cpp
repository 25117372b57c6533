// The table of causes says what these messages mean. The functions here add the failing command
// and its correction; a cause without one is reported as the table has it.
#include <limits>
#include <utility>

#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

// Every toolkit from CUDA 10 to 13 builds for the first, and from 11 on for the second.
constexpr int kSafeOldArchitecture = 75;
constexpr int kSafeNewArchitecture = 80;
constexpr int kFirstWithoutLegacyCdp = 90;

struct Case {
  Verdict& verdict() const {
    const bool certain = sighting.sign->weight == Sign::Weight::kProof;
    return diagnosis.conclude(sighting.cause->id, certain).shown_by(sighting.evidence);
  }
  const Build& build() const { return diagnosis.build(); }
  const Command* compile() const { return build().compile_behind(sighting.evidence); }
  const Command* device_link() const { return build().link_before(sighting.evidence.line, true); }
  const Command* host_link() const { return build().link_before(sighting.evidence.line, false); }
  bool says(std::string_view text) const { return contains(sighting.sign->pattern, text); }

  const Command* launcher() const {
    const Command* last = build().last_before(sighting.evidence.line);
    return last != nullptr && last->tool() == Tool::kLauncher ? last : nullptr;
  }

  Diagnosis& diagnosis;
  const Sighting& sighting;
};

void missing_rdc(const Case& c) {
  const Command* compile = c.compile();
  Verdict& verdict = c.verdict().shown_by(compile);
  if (compile == nullptr || compile->tool() != Tool::kNvcc) return;

  verdict.repair(compile_relocatable, compile);
  if (c.says("Unresolved extern")) {  // the file that defines the function needs it too
    for (const Command* other : c.build().nvcc_commands()) {
      if (other->step() == Step::kCompile) verdict.repair(compile_relocatable, other);
    }
  }
  if (compile->step() == Step::kCompile) verdict.repair(ensure_device_link, compile);
}

void unsupported_arch(const Case& c) {
  const std::set<int> named = architectures(c.sighting.evidence.text);
  if (named.empty()) return;  // a misspelling
  const int refused = *named.begin();
  const bool too_old = refused < kSafeOldArchitecture;
  const int lowest = too_old ? 0 : refused;
  const int highest = too_old ? kSafeOldArchitecture - 1 : std::numeric_limits<int>::max();
  const int fallback = refused > kSafeNewArchitecture ? kSafeNewArchitecture : kSafeOldArchitecture;

  Verdict& verdict = c.verdict().shown_by(c.compile());
  for (const Command* nvcc : c.build().nvcc_commands()) {
    verdict.repair(drop_architectures, nvcc, lowest, highest, fallback);
  }
}

void device_sync(const Case& c) {
  const Command* compile = c.compile();
  if (compile == nullptr) {
    c.verdict();
    c.diagnosis.suspect("cdp1-unavailable-on-sm90").shown_by(c.sighting.evidence);
    return;
  }
  const bool legacy = compile->mentions({"CUDA_FORCE_CDP1_IF_SUPPORTED"}) ||
                      contains_any(compile->program(), {"/11.", "-11.", "_11."});
  const std::set<int> targets = architectures(*compile);
  if (legacy && (targets.empty() || *targets.rbegin() >= kFirstWithoutLegacyCdp)) {
    c.diagnosis.confirm("cdp1-unavailable-on-sm90").shown_by(c.sighting.evidence).shown_by(compile);
  } else {
    c.verdict().shown_by(compile);
  }
}

void cuda_source_to_host_compiler(const Case& c) {
  c.verdict().shown_by(c.compile()).repair(compile_as_cuda, c.compile());
}

void mpi_header_not_found(const Case& c) {
  c.verdict().shown_by(c.compile()).repair(use_mpi_wrapper, c.compile());
}

void cuda_header_not_found(const Case& c) {
  c.verdict().shown_by(c.compile()).repair(add_toolkit_headers, c.compile());
}

void host_flag_to_nvcc(const Case& c) {
  const std::string& option = c.sighting.captures.back();
  const std::string flag = starts_with(option, "-") ? option : "-" + option;  // old nvcc drops it
  if (!starts_with_any(flag, {"-W", "-f", "-m", "-g", "-p", "-rdynamic", "-ansi", "-static",
                              "-no-pie", "-nostd", "-iquote", "-idirafter", "-B", "--coverage",
                              "--param", "--sysroot", "-stdlib", "-qopenmp"})) {
    return;
  }
  Verdict& verdict = c.verdict();
  for (const Command* nvcc : c.build().nvcc_commands()) {
    if (!nvcc->mentions({flag, "showme"})) continue;
    verdict.shown_by(nvcc).repair(add_flags, nvcc, Words{"-forward-unknown-to-host-compiler"});
  }
}

void unsupported_host_compiler(const Case& c) {
  Verdict& verdict = c.verdict().shown_by(c.compile());
  if (!c.says("later than")) return;
  constexpr int kMaxVersion = 99;
  const int newest = leading_number(c.sighting.captures[0]);
  if (newest <= 0 || newest > kMaxVersion) return;
  for (const Command* nvcc : c.build().nvcc_commands()) {
    verdict.repair(use_host_compiler, nvcc, newest);
  }
}

void regcount_mismatch(const Case& c) {
  const int registers = leading_number(c.sighting.captures[1]);
  c.verdict().shown_by(c.device_link()).repair(cap_registers, c.device_link(), registers);
}

void device_lto_mismatch(const Case& c) {
  if (c.says("conflicts")) {
    const Command* compile = c.compile();
    c.verdict()
        .shown_by(compile)
        .repair(remove_dlto, compile)
        .repair(respell, compile, "sm_", "lto_");
  } else {
    c.verdict().shown_by(c.device_link()).repair(add_flags, c.device_link(), Words{"-dlto"});
  }
}

void device_lto_unavailable(const Case& c) {
  Verdict& verdict = c.verdict().shown_by(c.device_link());
  for (const Command* nvcc : c.build().nvcc_commands()) {
    if (!nvcc->mentions({"-dlto", "--dlink-time-opt", "lto_"})) continue;
    verdict.repair(remove_dlto, nvcc).repair(respell, nvcc, "lto_", "sm_");
  }
}

void host_lto_fatbin_clash(const Case& c) {
  Verdict& verdict = c.verdict();
  for (const Command* nvcc : c.build().nvcc_commands()) {
    if (!nvcc->mentions({"-flto"})) continue;
    verdict.shown_by(nvcc).repair(add_flags, nvcc, Words{"-Xcompiler", "-fno-lto"});
  }
}

void mixed_toolkits(const Case& c) {
  Verdict& verdict = c.verdict();
  if (!c.says("Input file")) return;
  const bool in_library = contains(c.sighting.evidence.text, "libcudadevrt.a");
  verdict.shown_by(c.device_link())
      .repair(in_library ? use_toolkit_libraries : use_nvcc_of, c.device_link());
}

void cublas_device_removed(const Case& c) {
  Verdict& verdict = c.verdict();
  for (const Command* command : c.build().commands()) {
    if (command->last_library({"cublas_device"}) == nullptr) continue;
    verdict.shown_by(command).repair(remove_library, command, "cublas_device");
  }
}

void cuda_lib_dir_missing(const Case& c) {
  c.verdict().shown_by(c.host_link()).repair(use_toolkit_libraries, c.host_link());
}

void c_cxx_linkage(const Case& c) {
  const bool from_fortran = c.diagnosis.has("fortran-name-mangling");
  c.diagnosis.confirm(from_fortran ? "fortran-name-mangling" : "c-cxx-linkage")
      .shown_by(c.sighting.evidence);
}

void cudart_not_on_loader_path(const Case& c) {
  Verdict& verdict = c.verdict();
  for (const Command* link : c.build().commands()) {
    const bool shares_cudart =
        link->last_library({"cudart"}) != nullptr ||
        includes(link->values({"-cudart", "--cudart"}), std::string("shared"));
    if (link->step() == Step::kLink && shares_cudart) {
      verdict.shown_by(link).repair(add_runtime_path, link);
    }
  }
}

void mpirun_as_root(const Case& c) {
  c.verdict().shown_by(c.launcher()).repair(add_launcher_flag, c.launcher(), "--allow-run-as-root");
}

void mpirun_no_slots(const Case& c) {
  c.verdict().shown_by(c.launcher()).repair(add_launcher_flag, c.launcher(), "--oversubscribe");
}

constexpr std::pair<std::string_view, void (*)(const Case&)> kHandlers[] = {
    {"missing-rdc", missing_rdc},
    {"unsupported-arch", unsupported_arch},
    {"cdp2-device-sync-removed", device_sync},
    {"cuda-source-to-host-compiler", cuda_source_to_host_compiler},
    {"mpi-header-not-found", mpi_header_not_found},
    {"cuda-header-not-found", cuda_header_not_found},
    {"host-flag-to-nvcc", host_flag_to_nvcc},
    {"unsupported-host-compiler", unsupported_host_compiler},
    {"regcount-mismatch", regcount_mismatch},
    {"device-lto-mismatch", device_lto_mismatch},
    {"device-lto-unavailable", device_lto_unavailable},
    {"host-lto-fatbin-clash", host_lto_fatbin_clash},
    {"mixed-toolkits", mixed_toolkits},
    {"cublas-device-removed", cublas_device_removed},
    {"cuda-lib-dir-missing", cuda_lib_dir_missing},
    {"c-cxx-linkage", c_cxx_linkage},
    {"cudart-not-on-loader-path", cudart_not_on_loader_path},
    {"mpirun-as-root", mpirun_as_root},
    {"mpirun-no-slots", mpirun_no_slots},
};

}  // namespace

void explain_message(Diagnosis& diagnosis, const Sighting& sighting) {
  const Case found{diagnosis, sighting};
  for (const auto& [id, handler] : kHandlers) {
    if (id == sighting.cause->id) return handler(found);
  }
  found.verdict();
}

}  // namespace doctor
