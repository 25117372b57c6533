#include "remedies.hpp"

namespace doctor {
namespace {

// The MPI wrapper that a command runs, itself or through nvcc; "" if there is none.
std::string wrapper_in(const Command& command) {
  if (!command.is_mpi_wrapper() || command.step() == Step::kRun) return "";
  const Strings host_compilers = command.values({"-ccbin", "--compiler-bindir"});
  return host_compilers.empty() ? command.program() : host_compilers.back();
}

// The wrapper for the tool's language that stands beside `wrapper`: mpicxx.mpich for mpicc.mpich.
std::string sibling_wrapper(const std::string& wrapper, Tool tool) {
  const char* name = tool == Tool::kC ? "mpicc" : tool == Tool::kFortran ? "mpifort" : "mpicxx";
  const std::string_view file = base_name(wrapper);
  const std::string_view flavour = file.substr(before(file, ".").size());
  return wrapper.substr(0, wrapper.size() - file.size()).append(name).append(flavour);
}

std::string wrapper_of_build(const Build& build) {
  for (const Command* command : build.commands()) {
    if (std::string wrapper = wrapper_in(*command); !wrapper.empty()) return wrapper;
  }
  return "mpicxx";
}

void switch_to(Command& command, const std::string& wrapper) {
  if (command.tool() == Tool::kNvcc) {
    command.remove_options({"-ccbin", "--compiler-bindir"});
    command.add_options({"-ccbin", sibling_wrapper(wrapper, Tool::kCxx)});
  } else {
    command.set_program(command.tool(), sibling_wrapper(wrapper, command.tool()));
  }
}

}  // namespace

void use_mpi_wrapper(Repair& repair, const Command& command) {
  if (command.tool() == Tool::kLd || repair.current(command).is_mpi_wrapper()) return;
  switch_to(repair.edit(command), wrapper_of_build(repair.build()));
}

void link_as_fortran(Repair& repair, const Command& link) {
  if (link.tool() == Tool::kNvcc || link.tool() == Tool::kLd) return;
  const std::string wrapper = sibling_wrapper(wrapper_of_build(repair.build()), Tool::kFortran);
  repair.edit(link).set_program(Tool::kFortran, wrapper);
  add_library(repair, link, "stdc++");
}

void link_with_mpi_of(Repair& repair, const Command& link, const Command* compile) {
  const std::string wrapper = wrapper_in(*compile);
  if (wrapper.empty() || link.tool() == Tool::kLd) return;
  if (link.is_mpi_wrapper() &&
      sibling_wrapper(wrapper, Tool::kCxx) == sibling_wrapper(wrapper_in(link), Tool::kCxx)) {
    return;  // a -L or an old object is at fault, and the log does not say which
  }
  for (const char* name : {"mpi", "mpi_cxx", "mpich", "mpicxx", "mpichcxx"}) {
    remove_library(repair, link, name);
  }
  switch_to(repair.edit(link), wrapper);
}

// Every C++ file that includes mpi.h has the references, whichever of them the linker names.
void skip_mpi_cxx_bindings(Repair& repair, const Command& link, const LinkErrors& errors) {
  const Members& members = repair.build().members(link);
  std::vector<const Member*> named;
  for (const LinkError& error : errors) named.push_back(members.find(error.place));
  const auto is_from_elsewhere = [](const Member* object) {
    return object != nullptr && object->maker == nullptr;
  };
  if (any(named, is_from_elsewhere) || !members.complete) {
    return add_library(repair, link, "mpi_cxx");
  }

  for (const Member& member : members.list) {
    const bool is_source = language_of(member.path) != Language::kUnknown;
    const Command* compile = is_source ? &link : member.maker;
    if (compile == nullptr || (!is_source && compile->step() != Step::kCompile)) continue;
    if (compile->mentions({"mpi", "MPI"}) || includes(named, &member)) {
      add_flags(repair, *compile, {"-DOMPI_SKIP_MPICXX"});
    }
  }
}

void add_launcher_flag(Repair& repair, const Command& launcher, const std::string& flag) {
  if (!repair.current(launcher).has({flag})) repair.edit(launcher).add_options({flag});
}

}  // namespace doctor
