#include "../system.hpp"
#include "remedies.hpp"

namespace doctor {
namespace {

constexpr int kOldestUsefulGcc = 5;

// The newest installed g++ that is old enough, or else the one to install.
std::string supported_gcc(int newest) {
  for (int version = newest; version >= kOldestUsefulGcc; --version) {
    std::string name = "g++-" + std::to_string(version);
    if (!find_on_path(name).empty()) return name;
  }
  return "g++-" + std::to_string(newest);
}

Commands compiles_of(const Repair& repair, const Command& link) {
  Commands compiles;
  for (const Member& member : repair.build().members(link).list) {
    if (member.is_from_nvcc() && member.maker->step() == Step::kCompile) {
      compiles.push_back(member.maker);
    }
  }
  return compiles;
}

}  // namespace

void add_flags(Repair& repair, const Command& command, const Words& flags) {
  if (!repair.current(command).has({flags.back().text})) repair.edit(command).append(flags);
}

void add_flags_to_objects(Repair& repair, const Command& link, const Words& flags) {
  for (const Command* compile : compiles_of(repair, link)) add_flags(repair, *compile, flags);
  if (link.compiles_cuda()) add_flags(repair, link, flags);
}

void compile_as_cuda(Repair& repair, const Command& compile) {
  const auto is_linked_too = [](const Input& input) {
    return language_of(input.name) == Language::kUnknown && !starts_with(input.name, "-l");
  };
  if (any(compile.inputs(), is_linked_too)) return;  // -x cu would take objects for source
  if (repair.current(compile).values({"-x"}) == Strings{"cu"}) return;

  Command& command = repair.edit(compile);
  command.remove_options({"-x"});
  command.add_options({"-x", "cu"});
  if (compile.tool() == Tool::kNvcc) return;

  const Commands models = repair.build().nvcc_commands();
  const Command* model = models.empty() ? nullptr : models.back();
  command.set_program(Tool::kNvcc, model != nullptr ? model->words().front() : "nvcc");
  command.add_options({"-ccbin", compile.words().front(), "-forward-unknown-to-host-compiler"});
  copy_architectures(repair, compile, model);
  if (model == nullptr || model->step() != Step::kCompile || model->makes_relocatable_code()) {
    compile_relocatable(repair, compile);
  }
}

void compile_relocatable(Repair& repair, const Command& compile) {
  if (repair.current(compile).makes_relocatable_code()) return;
  Command& command = repair.edit(compile);
  command.remove_options({"-rdc", "--relocatable-device-code"});
  for (std::size_t i = 1; i < command.words().size(); ++i) {
    if (is_one_of(command.words()[i].text, {"-c", "--compile", "-dw", "--device-w"})) {
      command.replace(i, 1, {"-dc"});
      return;
    }
  }
  command.add_options({"-rdc=true"});
}

void use_host_compiler(Repair& repair, const Command& nvcc, int newest_gcc) {
  const std::string compiler = supported_gcc(newest_gcc);
  Command& command = repair.edit(nvcc);
  if (command.is_mpi_wrapper()) {
    command.environment = {"OMPI_CXX=" + compiler, "MPICH_CXX=" + compiler};
  } else {
    command.remove_options({"-ccbin", "--compiler-bindir"});
    command.add_options({"-ccbin", compiler});
  }
}

void use_nvcc_of(Repair& repair, const Command& link) {
  for (const Command* compile : compiles_of(repair, link)) {
    if (compile->program() == link.program()) continue;
    repair.edit(*compile).set_program(Tool::kNvcc, link.words().front());
  }
}

void copy_architectures(Repair& repair, const Command& original, const Command* model) {
  if (model == nullptr) return;
  Command source = repair.current(*model);
  Command& command = repair.edit(original);
  remove_architecture_flags(command);
  command.add_options(remove_architecture_flags(source));
}

void drop_architectures(Repair& repair, const Command& nvcc, int lowest, int highest,
                        int fallback) {
  const auto is_dropped = [&](int number) { return number >= lowest && number <= highest; };
  const std::set<int> present = architectures(repair.current(nvcc));
  if (!present.empty() && !any(present, is_dropped)) return;

  Command& command = repair.edit(nvcc);
  Words kept;
  for (const std::string& target : command.values({"-gencode", "--generate-code"})) {
    if (!any(architectures(target), is_dropped)) append(kept, {"-gencode", target});
  }
  remove_architecture_flags(command);
  command.add_options(kept.empty() ? Words{"-arch=sm_" + std::to_string(fallback)} : kept);
}

void cap_registers(Repair& repair, const Command& link, int registers) {
  Commands compiles = compiles_of(repair, link);
  if (compiles.empty() && link.makes_relocatable_code()) compiles = {&link};
  for (const Command* compile : compiles) {
    const Strings caps = repair.current(*compile).values({"-maxrregcount", "--maxrregcount"});
    if (!caps.empty() && leading_number(caps.back()) <= registers) continue;
    Command& command = repair.edit(*compile);
    command.remove_options({"-maxrregcount", "--maxrregcount"});
    command.add_options({"-maxrregcount=" + std::to_string(registers)});
  }
}

// Linkers stop at the first such object, so this corrects them all.
void make_position_independent(Repair& repair, const Command& link) {
  Commands makers;
  for (const Member& member : repair.build().members(link).list) {
    if (member.maker != nullptr && is_object(member.path)) makers.push_back(member.maker);
    if (language_of(member.path) != Language::kUnknown) makers.push_back(&link);
  }
  if (link.tool() == Tool::kNvcc) makers.push_back(&link);  // it may run a device link itself
  for (const Command* maker : makers) {
    if (repair.current(*maker).mentions({"-fPIC", "-fpic"})) continue;
    const bool is_nvcc = maker->tool() == Tool::kNvcc;
    repair.edit(*maker).add_options(is_nvcc ? Words{"-Xcompiler", "-fPIC"} : Words{"-fPIC"});
  }
}

// Within the architecture flags only.
void respell(Repair& repair, const Command& original, const std::string& from,
             const std::string& to) {
  Command& command = repair.edit(original);
  Words flags = remove_architecture_flags(command);
  for (Word& flag : flags) flag = replace_all(flag.text, from, to);
  command.add_options(flags);
}

void remove_dlto(Repair& repair, const Command& nvcc) {
  repair.edit(nvcc).remove_flags({"-dlto", "--dlink-time-opt"});
}

}  // namespace doctor
