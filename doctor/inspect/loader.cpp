#include "loader.hpp"

#include "../system.hpp"

namespace doctor {
namespace {

constexpr int kSecondsForLdconfig = 20;

Strings with_origin(const Strings& folders, const Binary& file) {
  const bool is_program = file.kind == Binary::Kind::kProgram;
  const std::string origin = folder_of(is_program ? real_path(file.path) : file.path);
  Strings expanded;
  for (const std::string& folder : folders) {
    expanded.push_back(replace_all(replace_all(folder, "${ORIGIN}", origin), "$ORIGIN", origin));
  }
  return expanded;
}

bool answers_to(const Binary& file, const std::string& library) {
  return file.kind == Binary::Kind::kLibrary &&
         (file.soname == library || base_name(file.path) == base_name(library));
}

}  // namespace

Loader::Loader(const std::vector<Binary>& given) : given_(given) {
  if (!any(given, [](const Binary& file) { return !file.needed.empty(); })) return;
  // "  libc.so.6 (libc6,x86-64) => /lib/x86_64-linux-gnu/libc.so.6"
  const std::string cache = run_program({"/sbin/ldconfig", "-p"}, kSecondsForLdconfig).output;
  for (const std::string& line : split(replace_all(cache, "\t", ""), '\n')) {
    if (contains(before(after(line, "("), ")"), "64")) {
      system_libraries_.emplace(before(line, " "), after(line, " => "));
    }
  }
}

std::string Loader::search(const std::string& library, const Binary& user,
                           const Binary& root) const {
  if (contains(library, "/")) return file_exists(library) ? library : "";
  Strings folders;
  if (user.runpath.empty()) {
    append(folders, with_origin(user.rpath, user));
    append(folders, with_origin(root.rpath, root));
  }
  append(folders, split(environment_variable("LD_LIBRARY_PATH"), ':'));
  append(folders, with_origin(user.runpath, user));
  const auto cached = system_libraries_.find(library);
  if (cached != system_libraries_.end()) folders.push_back(folder_of(cached->second));
  append(folders, {"/lib64", "/usr/lib64", "/lib", "/usr/lib"});

  // A relative rpath depends on where the program is started; its own folder is a fair guess.
  if (any(user.runpath,
          [](const std::string& folder) { return !starts_with_any(folder, {"/", "$"}); })) {
    for (const std::string& folder : user.runpath) {
      folders.push_back(resolve(folder_of(user.path), folder));
    }
  }
  for (const std::string& folder : folders) {
    std::string path = folder + (ends_with(folder, "/") ? "" : "/") + library;
    if (file_exists(path)) return path;
  }
  return "";
}

const Binary* Loader::binary_at(const std::string& path) {
  const std::string real = real_path(path);
  for (const Binary& file : given_) {
    if (file.kind == Binary::Kind::kLibrary && real_path(file.path) == real) return &file;
  }
  if (dependencies_.count(real) == 0) dependencies_[real] = read_dependency(path);
  return &dependencies_[real];
}

void Loader::load(Process& process, const Binary& file) {
  if (includes(process.files, &file)) return;
  std::size_t next = process.files.size();
  process.files.push_back(&file);
  for (; next < process.files.size(); ++next) {
    const Binary& user = *process.files[next];
    for (const std::string& library : user.needed) {
      if (any(process.files, [&](const Binary* loaded) { return answers_to(*loaded, library); })) {
        continue;
      }
      const Binary* found = nullptr;
      for (const Binary& given : given_) {
        if (answers_to(given, library)) found = &given;
      }
      const std::string path = found != nullptr ? "" : search(library, user, file);
      if (!path.empty()) found = binary_at(path);
      if (found != nullptr) {
        add_once(process.files, found);
      } else {
        process.missing.push_back({&user, library});
      }
    }
  }
}

}  // namespace doctor
