// A library's symbols are undefined: the link lacks that library, has it too early, or has the
// wrong one.
#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

using Kind = LinkError::Kind;

enum class Placement { kUnknown, kAbsent, kTooEarly, kInPlace };

Placement placement(const FailedLink& link, Choices libraries, const LinkErrors& errors) {
  if (link.command == nullptr) return Placement::kUnknown;
  const Input* library = link.command->last_library(libraries);
  if (library == nullptr) return link.shows_all_inputs() ? Placement::kAbsent : Placement::kUnknown;

  const auto is_too_early = [&](const LinkError& error) {
    if (!error.order_matters) return false;
    if (const Member* user = link.members->find(error.place)) {
      return user->position > library->position;
    }
    return any(link.command->inputs(), [&](const Input& input) {
      return input.position > library->position && library_name(input.name).empty();
    });
  };
  return any(errors, is_too_early) ? Placement::kTooEarly : Placement::kInPlace;
}

// Functions that only newer runtimes have. An older libcudart lacks these and nothing else.
bool is_new_in_runtime(const LinkError& error) {
  return is_one_of(error.name, {"__cudaLaunchKernel", "__cudaLaunchKernel_ptsz", "__cudaGetKernel",
                                "__cudaRegisterFatBinaryEnd", "__cudaPushCallConfiguration",
                                "__cudaPopCallConfiguration", "cudaSetupArgument",
                                "cudaConfigureCall", "cudaLaunch"}) ||
         ends_with_any(error.name, {"_v2", "_v3"});
}

class LibraryRules {
 public:
  LibraryRules(Diagnosis& diagnosis, const FailedLink& link)
      : diagnosis_(diagnosis), link_(link), command_(link.command) {}

  void explain() {
    const LinkErrors not_found = link_.of_kind(Kind::kNoLibrary);
    for (const LinkError& error : not_found) explain_not_found(error);
    if (!not_found.empty()) return;  // gold goes on, and reports all that those libraries define

    explain_cuda_runtime();
    explain_driver();
    explain_mpi();
    explain_cxx_runtime();
    if (const LinkErrors errors = link_.of_kind(Kind::kNotPic); !errors.empty()) {
      const Member* object = link_.members->find(errors.front().place);
      confirm("missing-fpic", errors)
          .shown_by(object != nullptr ? object->maker : nullptr)
          .repair(make_position_independent, command_);
    }
  }

 private:
  Verdict& confirm(std::string_view id, const LinkErrors& errors) {
    return diagnosis_.confirm(id).shown_by(errors).shown_by(command_);
  }

  Verdict& suspect(std::string_view id, const LinkErrors& errors) {
    return diagnosis_.suspect(id).shown_by(errors).shown_by(command_);
  }

  void blame_order(const LinkErrors& errors) {
    confirm("library-order", errors).repair(put_libraries_last, command_);
  }

  bool linked_by(Tool tool) const { return command_ != nullptr && command_->tool() == tool; }

  void explain_not_found(const LinkError& error) {
    const std::string& name = error.name;
    if (name == "cublas_device") {
      Verdict& verdict = confirm("cublas-device-removed", {error});
      for (const Command* command : diagnosis_.build().commands()) {
        if (command->last_library({name}) != nullptr) verdict.repair(remove_library, command, name);
      }
    } else if (name == "cuda") {
      confirm("missing-libcuda", {error}).repair(add_driver_library, command_);
    } else if (starts_with_any(name, {"cudart", "cudadevrt", "culibos", "cublas", "cufft", "curand",
                                      "cusparse", "cusolver", "nvrtc"})) {
      confirm("cuda-lib-dir-missing", {error}).repair(use_toolkit_libraries, command_);
    } else if (is_one_of(name, {"mpi_cxx", "mpi", "mpich", "mpicxx", "mpichcxx"})) {
      confirm(name == "mpi_cxx" ? "mpi-cxx-bindings" : "missing-mpi-libs", {error})
          .repair(remove_library, command_, name)
          .repair(use_mpi_wrapper, command_);
    }
  }

  void explain_cuda_runtime() {
    const LinkErrors runtime = link_.undefined(Owner::kRuntime);
    const LinkErrors device_runtime = link_.undefined(Owner::kDeviceRuntime);
    const bool only_new = !any(runtime, [](const LinkError& e) { return !is_new_in_runtime(e); });
    if (!runtime.empty() && !device_runtime.empty() && !link_.shows_all_inputs()) {
      if (only_new) suspect("mixed-toolkits", runtime);
      if (runtime.front().order_matters) suspect("library-order", runtime);
    }
    if (!runtime.empty()) explain_runtime(runtime, only_new);
    if (!device_runtime.empty()) explain_device_runtime(device_runtime);
  }

  // nvcc adds both runtimes to a link, unless it is told not to.
  bool nvcc_adds(Choices option) const {
    return linked_by(Tool::kNvcc) && !includes(command_->values(option), std::string("none"));
  }

  void explain_runtime(const LinkErrors& errors, bool only_new) {
    const Placement where = nvcc_adds({"-cudart", "--cudart"})
                                ? Placement::kInPlace
                                : placement(link_, {"cudart", "cudart_static"}, errors);
    if (where == Placement::kAbsent) {
      confirm("missing-cudart", errors)
          .repair(add_library, command_, "cudart")
          .repair(put_libraries_last, command_);
    } else if (where == Placement::kTooEarly) {
      blame_order(errors);
    } else if (where == Placement::kInPlace) {
      // A name like cudaInitGrid may well be the user's own.
      const auto is_internal = [](const LinkError& error) { return starts_with(error.name, "__"); };
      // With a version, the name was there when its library was linked, and is only not found now.
      const bool versioned = contains(errors.front().evidence.text, "@libcudart");
      if (only_new || (any(errors, is_internal) && !versioned)) {
        confirm("mixed-toolkits", errors).repair(use_toolkit_libraries, command_);
      }
    } else {
      if (only_new) suspect("mixed-toolkits", errors);
      suspect("missing-cudart", errors).repair(add_library, command_, "cudart");
      if (errors.front().order_matters) suspect("library-order", errors);
    }
  }

  void explain_device_runtime(const LinkErrors& errors) {
    const Placement where = nvcc_adds({"-cudadevrt", "--cudadevrt"})
                                ? Placement::kInPlace
                                : placement(link_, {"cudadevrt"}, errors);
    if (where == Placement::kAbsent) {
      confirm("missing-cudadevrt", errors)
          .repair(add_library, command_, "cudadevrt")
          .repair(put_libraries_last, command_);
    } else if (where == Placement::kTooEarly) {
      blame_order(errors);
    } else if (where == Placement::kInPlace) {
      confirm("mixed-toolkits", errors).repair(use_toolkit_libraries, command_);
    } else {
      suspect("missing-cudadevrt", errors).repair(add_library, command_, "cudadevrt");
      if (errors.front().order_matters) suspect("library-order", errors);
      suspect("mixed-toolkits", errors);
    }
  }

  void explain_driver() {
    const LinkErrors errors = link_.undefined(Owner::kDriver);
    if (errors.empty()) return;
    const Placement where = placement(link_, {"cuda"}, errors);
    if (where == Placement::kTooEarly && !linked_by(Tool::kNvcc)) {
      blame_order(errors);
    } else if (where != Placement::kInPlace) {
      confirm("missing-libcuda", errors).repair(add_driver_library, command_);
    }
  }

  void explain_mpi() {
    const LinkErrors functions = link_.undefined(Owner::kMpi);
    const LinkErrors internals = link_.undefined(Owner::kMpiInternal);
    const LinkErrors bindings = link_.undefined(Owner::kMpiCxx);
    const LinkErrors fortran = link_.undefined(Owner::kMpiFortran);
    const bool by_wrapper = command_ != nullptr && command_->is_mpi_wrapper();

    if (!fortran.empty()) {
      confirm("missing-mpi-libs", fortran)
          .advise("A Fortran program needs mpifort for its link.")
          .repair(link_as_fortran, command_);
    } else if (!functions.empty() && !by_wrapper) {
      const Placement where = placement(link_, {"mpi", "mpich"}, functions);
      if (where == Placement::kTooEarly) return blame_order(functions);
      if (where == Placement::kInPlace) return blame_other_mpi(functions);
      confirm("missing-mpi-libs", functions).repair(use_mpi_wrapper, command_);
    } else if (!internals.empty() || !functions.empty()) {
      // Some MPI supplied MPI_Init, but not the one whose mpi.h these names come from.
      blame_other_mpi(internals.empty() ? functions : internals);
    } else if (!bindings.empty() && by_wrapper && linked_by(Tool::kCxx)) {
      blame_other_mpi(bindings);
    } else if (!bindings.empty()) {
      confirm("mpi-cxx-bindings", bindings).repair(skip_mpi_cxx_bindings, command_, bindings);
    }
  }

  void blame_other_mpi(const LinkErrors& errors) {
    const Member* object = link_.members->find(errors.front().place);
    const Command* compile = object != nullptr ? object->maker : nullptr;
    Verdict& verdict = confirm("mixed-mpi-build", errors).shown_by(compile);
    if (compile != nullptr) verdict.repair(link_with_mpi_of, command_, compile);
  }

  void explain_cxx_runtime() {
    const LinkErrors errors = link_.undefined(Owner::kCxxRuntime);
    if (errors.empty() || linked_by(Tool::kCxx) || linked_by(Tool::kNvcc)) return;
    const Placement where = placement(link_, {"stdc++"}, errors);
    const auto is_basic = [](const LinkError& error) {
      return starts_with_any(error.name, {"__cxa_guard", "__gxx_", "operator ", "std::ios_base"});
    };
    if (where == Placement::kTooEarly) {
      confirm("library-order", errors)
          .repair(remove_library, command_, "stdc++")
          .repair(add_library, command_, "stdc++");
    } else if (where == Placement::kAbsent ||
               (where == Placement::kUnknown && any(errors, is_basic))) {
      confirm("missing-libstdcxx", errors).repair(add_library, command_, "stdc++");
    }
  }

  Diagnosis& diagnosis_;
  const FailedLink& link_;
  const Command* command_;
};

}  // namespace

void explain_libraries(Diagnosis& diagnosis, const FailedLink& link) {
  LibraryRules(diagnosis, link).explain();
}

}  // namespace doctor
