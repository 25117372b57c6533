// Reads the errors of GNU ld, gold, lld, mold, nvlink and the loader into one form.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../report.hpp"
#include "pattern.hpp"

namespace doctor {

// Who a symbol belongs to, which says much about why it is missing.
enum class Owner {
  kUser,
  kMain,
  kRegistration,  // __cudaRegisterLinkedBinary_*: a device link defines one for each -dc object
  kFatbin,        // __fatbinwrap_*: each -dc object defines one for the device link
  kDeviceRuntime,
  kRuntime,
  kDriver,
  kMpi,
  kMpiInternal,
  kMpiCxx,
  kMpiFortran,
  kCxxRuntime,
  kOtherLibrary,
};

Owner owner_of(std::string_view symbol);

// Where a symbol is used or defined. Any part may be unknown.
struct Place {
  std::string file;     // an object or a shared library
  std::string archive;  // that holds the object
  std::string source;
};

struct LinkError {
  enum class Kind {
    kUndefined,
    kHidden,  // undefined, and only the same program or library may define it
    kDuplicate,
    kNoLibrary,
    kNotPic,
    kDeviceUndefined,
    kArchNotFound,
  };

  bool from_nvlink() const { return kind == Kind::kDeviceUndefined || kind == Kind::kArchNotFound; }

  Kind kind;
  std::string name;  // of the symbol, library or architecture
  Owner owner;
  Place place;
  Place other_place;   // of a duplicate's other definition
  bool order_matters;  // false if the linker is one that takes libraries in any order
  Evidence evidence;
};

using LinkErrors = std::vector<LinkError>;

class LinkErrorReader {
 public:
  LinkErrorReader();

  // True if the line is a linker's message.
  bool read(std::size_t number, std::string_view line);

  // A failed link repeats itself for pages, so this is a few errors of each kind and owner.
  LinkErrors finish();

 private:
  void start(LinkError::Kind kind, const Match& match, std::size_t number, std::string_view line);
  void add_place(const Place& place);
  void keep_pending();

  PatternSet patterns_;
  Place function_place_;              // GNU ld names the object once, before its errors
  std::optional<LinkError> pending_;  // lld and mold name it on the lines after
  LinkErrors errors_;
};

// The part of a line around `column` that is short enough to show.
Evidence excerpt(std::size_t number, std::string_view line, std::size_t column = 0);

}  // namespace doctor
