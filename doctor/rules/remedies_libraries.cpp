#include "../system.hpp"
#include "remedies.hpp"

namespace doctor {
namespace {

bool is_cuda_runtime(std::string_view input) {
  return is_one_of(library_name(input), {"cudadevrt", "cudart", "cudart_static"});
}

// Libraries that everything else in a link may need, and that need nothing of the user's.
bool belongs_last(std::string_view input) {
  const std::string_view name = library_name(input);
  return is_cuda_runtime(input) ||
         is_one_of(name, {"cuda", "stdc++", "rt", "dl", "pthread", "m"}) ||
         is_one_of(name, {"mpi", "mpi_cxx", "mpicxx", "mpich", "mpichcxx"});
}

// The folder of the log's toolkit that holds `file`. This only looks at files: if that toolkit is
// not on this machine, the answer is the usual layout's.
std::string toolkit_folder(const Build& build, const std::string& file, const std::string& usual) {
  const Commands nvcc = build.nvcc_commands();
  const std::string program = nvcc.empty() ? "nvcc" : nvcc.back()->program();
  const auto prefix_of = [](const std::string& path) { return folder_of(folder_of(path)); };

  Strings prefixes;
  if (const std::string path = find_on_path(program); !path.empty()) {
    prefixes = {prefix_of(path), prefix_of(real_path(path))};
  }
  const std::string fallback = starts_with(program, "/")
                                   ? prefix_of(program)
                                   : environment_variable("CUDA_HOME", "/usr/local/cuda");
  prefixes.push_back(fallback);
  for (const std::string& prefix : prefixes) {
    for (const char* root : {"", "targets/x86_64-linux/", "targets/sbsa-linux/", "usr/"}) {
      for (const char* leaf : {"lib64", "lib", "lib/x86_64-linux-gnu", "include"}) {
        std::string folder = resolve(prefix, std::string(root) + leaf);
        if (file_exists(folder + "/" + file)) return folder;
      }
    }
  }
  return resolve(fallback, usual);
}

std::string toolkit_libraries(const Build& build) {
  return toolkit_folder(build, "libcudadevrt.a", "lib64");
}

// The folder in which the link finds the CUDA runtime, as far as one can tell; or "".
std::string runtime_folder(const Command& link) {
  Strings folders = link.values({"-L"});
  for (const Word& word : link.words()) {
    if (starts_with(word.text, "-L") && word.text.size() > 2) {
      folders.push_back(word.text.substr(2));
    }
    if (is_cuda_runtime(word.text) && contains(word.text, "/")) return folder_of(word.text);
  }
  for (const std::string& folder : folders) {
    if (file_exists(resolve(link.directory, folder + "/libcudart.so"))) return folder;
  }
  for (const std::string& folder : folders) {
    if (contains_any(folder, {"cuda", "CUDA"}) && !ends_with(folder, "stubs")) return folder;
  }
  return "";
}

Words run_path(const Command& link, const std::string& folder) {
  if (link.tool() == Tool::kNvcc) return {"-Xlinker", "-rpath=" + folder};
  if (link.tool() == Tool::kLd) return {"-rpath", folder};
  return {"-Wl,-rpath," + folder};
}

}  // namespace

void add_library(Repair& repair, const Command& link, const std::string& name) {
  const Command& current = repair.current(link);
  const bool is_cuda = is_cuda_runtime("-l" + name);
  if (current.last_library({name, name + "_static"}) != nullptr) return;

  Command& command = repair.edit(link);
  const bool finds_cuda = any(command.inputs(), [](const Input& input) {
    return starts_with(input.name, "-l") && is_cuda_runtime(input.name);
  });
  if (is_cuda && !finds_cuda && command.tool() != Tool::kNvcc) {
    const std::string known = runtime_folder(command);
    const std::string folder = known.empty() ? toolkit_libraries(repair.build()) : known;
    if (!command.has({"-L" + folder})) command.append({"-L" + folder});
    if (known.empty()) command.append(run_path(command, folder));
  }

  // The device runtime needs the runtime, and both may need the C++ library.
  const Input* needed =
      name == "cudadevrt" ? command.last_library({"cudart", "cudart_static"}) : nullptr;
  command.insert(needed != nullptr ? needed->position : command.words().size(), {"-l" + name});
  if (is_cuda && (command.tool() == Tool::kC || command.tool() == Tool::kFortran)) {
    remove_library(repair, link, "stdc++");
    command.append({"-lstdc++"});
  }
}

void remove_library(Repair& repair, const Command& link, const std::string& name) {
  if (repair.current(link).last_library({name}) == nullptr) return;
  repair.edit(link).take_inputs(
      [&](const Input& input) { return library_name(input.name) == name; });
}

void put_libraries_last(Repair& repair, const Command& link) {
  Command& command = repair.edit(link);
  std::size_t first_object = command.words().size();
  std::size_t last_user_input = 0;
  for (const Input& input : command.inputs()) {
    if (library_name(input.name).empty()) first_object = std::min(first_object, input.position);
    if (!belongs_last(input.name)) last_user_input = input.position;
  }
  // The user's own libraries stay where they are if linker options around them give that a meaning.
  const bool movable =
      first_object < command.words().size() &&
      !command.mentions({"-Bstatic", "-whole-archive", "-start-group", "-as-needed"});
  const auto is_early = [&](const Input& input) {
    return belongs_last(input.name) ? input.position < last_user_input
                                    : movable && input.position < first_object;
  };
  if (!any(command.inputs(), is_early)) return;

  command.append(command.take_inputs(
      [&](const Input& input) { return !belongs_last(input.name) && is_early(input); }));
  command.append(command.take_inputs([](const Input& input) { return belongs_last(input.name); }));
}

void group_archives(Repair& repair, const Command& link) {
  Command& command = repair.edit(link);
  const std::vector<Input> users =
      filter(command.inputs(), [](const Input& input) { return !belongs_last(input.name); });
  if (users.empty() || command.tool() == Tool::kNvcc || command.mentions({"-start-group"})) return;

  const std::string to_linker = command.tool() == Tool::kLd ? "" : "-Wl,";
  const Input* first = &users.front();
  while (first != &users.back() && library_name(first->name).empty()) ++first;
  command.insert(users.back().position + users.back().width, {to_linker + "--end-group"});
  command.insert(first->position, {to_linker + "--start-group"});
}

void use_toolkit_libraries(Repair& repair, const Command& link) {
  const std::string folder = toolkit_libraries(repair.build());
  if (repair.current(link).words()[1].text == "-L" + folder) return;

  Command& command = repair.edit(link);
  for (const Input& input : std::vector<Input>(command.inputs())) {
    if (input.width == 1 && is_cuda_runtime(input.name)) {
      command.replace(input.position, 1, {"-l" + std::string(library_name(input.name))});
    }
  }
  if (command.step() == Step::kLink) command.add_options(run_path(command, folder));
  command.add_options({"-L" + folder});
}

void add_toolkit_headers(Repair& repair, const Command& compile) {
  add_flags(repair, compile, {"-I" + toolkit_folder(repair.build(), "cuda_runtime.h", "include")});
}

void add_driver_library(Repair& repair, const Command& link) {
  if (link.tool() != Tool::kNvcc) {  // nvcc knows its stubs folder
    const std::string known = runtime_folder(link);
    add_flags(repair, link,
              {"-L" + (known.empty() ? toolkit_libraries(repair.build()) : known) + "/stubs"});
  }
  remove_library(repair, link, "cuda");
  add_library(repair, link, "cuda");
}

void add_runtime_path(Repair& repair, const Command& link) {
  const std::string known = runtime_folder(link);
  const std::string folder = known.empty() ? toolkit_libraries(repair.build()) : known;
  add_flags(repair, link, run_path(link, resolve(link.directory, folder)));
}

void bind_symbolically(Repair& repair, const Command& library) {
  const bool by_nvcc = library.tool() == Tool::kNvcc;
  add_flags(repair, library, by_nvcc ? Words{"-Xlinker", "-Bsymbolic"} : Words{"-Wl,-Bsymbolic"});
}

}  // namespace doctor
