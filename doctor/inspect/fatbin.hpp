// Reads the headers of the fat binaries in which nvcc embeds device code. cuobjdump would tell the
// same, but a trimmed or broken toolkit does not have it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <set>
#include <string_view>
#include <vector>

namespace doctor {

struct Fatbin {
  // Whether a device link for this architecture finds code here that it can use.
  bool serves(int architecture) const;

  std::size_t offset = 0;       // within its section
  std::set<int> machine_code;   // architectures, such as 80
  std::set<int> portable_code;  // PTX and LTO code, which serve later architectures too
  int toolkit = 0;              // the major version, where PTX shows it
  bool is_empty = false;        // known to hold neither functions nor variables
};

std::vector<Fatbin> read_fatbins(std::string_view section);

// The number at `offset`, or 0 if the bytes end before it does.
template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof number) {
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  }
  return number;
}

}  // namespace doctor
