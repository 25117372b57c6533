// Works out what the dynamic loader would load. ldd would tell, but it may run the file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "binary.hpp"

namespace doctor {

struct Process {
  struct Missing {
    const Binary* user;
    std::string library;
  };

  std::vector<const Binary*> files;  // in the order in which symbols are looked up
  std::vector<Missing> missing;
};

class Loader {
 public:
  // A given library stands in for any other of its name.
  explicit Loader(const std::vector<Binary>& given);

  // Adds a file and all that it needs, as starting a program or dlopen does.
  void load(Process& process, const Binary& file);

 private:
  std::string search(const std::string& library, const Binary& user, const Binary& root) const;
  const Binary* binary_at(const std::string& path);

  const std::vector<Binary>& given_;
  std::map<std::string, std::string> system_libraries_;  // paths, by name
  std::map<std::string, Binary> dependencies_;           // by real path
};

}  // namespace doctor
