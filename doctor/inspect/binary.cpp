#include "binary.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <stdexcept>

#include "../system.hpp"

namespace doctor {
namespace {

constexpr int kSecondsForATool = 120;
constexpr std::uint64_t kMaxSectionBytes = std::uint64_t{2} << 30;

// .nvFatBinSegment holds one of these for each fat binary: a magic number, a version, and two
// pointers. Version 2 marks the result of a device link.
constexpr std::size_t kWrapperBytes = 24;
constexpr std::size_t kWrapperVersionAt = 4;
constexpr std::size_t kWrapperPointerAt = 8;
constexpr std::uint32_t kLinkedVersion = 2;

struct Section {
  std::uint64_t address = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

// readelf's account of one ELF file.
struct Listing {
  Binary binary;
  std::map<std::string, Section> sections;
  std::map<std::uint64_t, std::uint64_t> pointers;  // that the loader fills in, by their address
  bool is_elf = false;
};

std::uint64_t hexadecimal(const std::string& digits) {
  return std::strtoull(digits.c_str(), nullptr, 16);
}

// "  12: 0000000000000016    85 FUNC    GLOBAL DEFAULT    3 name@version (2)"
void read_symbol(Binary& binary, Strings fields) {
  if (starts_with(fields.back(), "(")) fields.pop_back();
  if (fields.size() < 8 || fields[3] == "FILE" || fields[3] == "SECTION") return;
  const std::string name(before(fields.back(), "@"));
  const std::string& binding = fields[4];
  const bool hidden = fields[5] == "HIDDEN";
  if (fields[fields.size() - 2] == "UND") {
    if (binding != "WEAK") binary.undefined.insert(name);
    if (hidden) binary.hidden_uses.insert(name);
  } else {
    (binding == "LOCAL" ? binary.internal : binary.exported).insert(name);
  }
}

// " 0x0000000000000001 (NEEDED)             Shared library: [libc.so.6]"
void read_dynamic_entry(Binary& binary, std::string_view tag, std::string_view line) {
  const std::string_view rest = after(line, "[");
  const std::string value(rest.substr(0, rest.rfind(']')));
  if (tag == "(NEEDED)") binary.needed.push_back(value);
  if (tag == "(SONAME)") binary.soname = value;
  if (tag == "(RPATH)") binary.rpath = split(value, ':');
  if (tag == "(RUNPATH)") binary.runpath = split(value, ':');
}

// "0000000000004018  0000000100000007 R_X86_64_JUMP_SLOT  0000000000001139 name + 0"
void read_relocation(Listing& listing, const Strings& fields) {
  if (ends_with(fields[2], "_RELATIVE")) {
    listing.pointers[hexadecimal(fields[0])] = hexadecimal(fields.back());
  } else if (fields.size() > 4) {
    listing.binary.bound_late.emplace(before(fields[4], "@"));
  }
}

// "  [19] __nv_relfatbin    PROGBITS        0000000000009ad8 009ad8 0e9ba8 00   A  0   0  8"
void read_section(Listing& listing, const Strings& fields) {
  if (fields.size() < 5) return;
  if (fields[0] == ".interp") listing.binary.kind = Binary::Kind::kProgram;
  if (fields[1] != "PROGBITS" || !starts_with_any(fields[0], {".nv", "__nv"})) return;
  listing.sections[fields[0]] = {hexadecimal(fields[2]), hexadecimal(fields[3]),
                                 hexadecimal(fields[4])};
}

class ListingReader {
 public:
  explicit ListingReader(const std::string& path) : path_(path) {}

  std::vector<Listing> read(const Strings& options) {
    Strings command = {"readelf", "-W", "-h", "-S", "-d"};
    append(command, options);
    append(command, {"--", path_});
    const Outcome outcome = run_program(command, kSecondsForATool);
    for (const std::string& line : split(outcome.output, '\n')) read_line(line);
    listings_ = filter(listings_, [](const Listing& listing) { return listing.is_elf; });
    if (!outcome.passed() || contains(outcome.output, "readelf: Error: ")) {
      const std::size_t error = outcome.output.find("readelf: ");
      const std::string reason = outcome.output.substr(error == std::string::npos ? 0 : error);
      throw std::runtime_error("cannot read " + path_ + ": " + std::string(before(reason, "\n")));
    }
    return listings_;
  }

 private:
  void read_line(const std::string& line) {
    const bool new_member = starts_with(line, "File: ");
    if (new_member || listings_.empty()) {
      Binary& binary = listings_.emplace_back().binary;
      binary.path = path_;
      binary.name = new_member ? after(line, "File: ") : path_;
      binary.in_archive = new_member;
    }
    Listing& listing = listings_.back();
    Binary& binary = listing.binary;
    const Strings fields = split(line, ' ');
    if (fields.size() < 3) return;

    if (starts_with(line, "Symbol table ")) {
      in_full_table_ = contains(line, ".symtab") && binary.kind != Binary::Kind::kObject;
    } else if (fields[0] == "Type:") {
      listing.is_elf = true;
      if (fields[1] == "DYN") binary.kind = Binary::Kind::kLibrary;
      if (fields[1] == "EXEC") binary.kind = Binary::Kind::kProgram;
    } else if (starts_with(fields[0], "[")) {
      read_section(listing, split(after(line, "]"), ' '));
    } else if (starts_with(fields[0], "0x")) {
      read_dynamic_entry(binary, fields[1], line);
    } else if (starts_with(fields[2], "R_")) {
      read_relocation(listing, fields);
    } else if (is_digit(fields[0].front()) && ends_with(fields[0], ":")) {
      // Of a linked file, the loader sees only the dynamic symbols.
      if (!in_full_table_) return read_symbol(binary, fields);
      if (fields[fields.size() - 2] != "UND") binary.internal.insert(fields.back());
    }
  }

  const std::string& path_;
  std::vector<Listing> listings_;
  bool in_full_table_ = false;
};

class DeviceCodeReader {
 public:
  DeviceCodeReader(Listing& listing, const std::string& file, std::uint64_t start)
      : listing_(listing), binary_(listing.binary), file_(file, std::ios::binary), start_(start) {}

  void read() {
    Strings ids;
    for (const std::string& entry : split(content("__nv_module_id"), '\0')) {
      const bool linked = starts_with(entry, "def ");
      (linked ? binary_.registered : ids).emplace_back(linked ? after(entry, "def ") : entry);
    }
    // A linker keeps both sections in the order of its inputs, unless it has pruned one.
    const std::vector<Fatbin> relocatable = read_fatbins(content("__nv_relfatbin"));
    for (std::size_t i = 0; i < ids.size(); ++i) {
      binary_.modules.push_back(
          {ids[i], relocatable.size() == ids.size() ? relocatable[i] : Fatbin()});
    }
    for (const Fatbin& fatbin : relocatable) binary_.toolkits.insert(fatbin.toolkit);

    const std::set<std::uint64_t> linked = offsets_of_device_links();
    for (const Fatbin& fatbin : read_fatbins(content(".nv_fatbin"))) {
      binary_.toolkits.insert(fatbin.toolkit);
      const bool is_dlink_object =
          binary_.kind == Binary::Kind::kObject && !binary_.registered.empty();
      if (is_dlink_object || linked.count(fatbin.offset) > 0) {
        binary_.device_links.push_back(fatbin);
      }
    }
    binary_.toolkits.erase(0);
  }

 private:
  std::string content(const std::string& name) {
    const Section& section = listing_.sections[name];
    if (section.size > kMaxSectionBytes) {
      throw std::runtime_error(binary_.name + " has more than 2 GiB of device code");
    }
    std::string bytes(section.size, '\0');
    file_.seekg(start_ + section.offset);
    if (!file_.read(bytes.data(), bytes.size())) {
      throw std::runtime_error(binary_.name + " is cut short");
    }
    return bytes;
  }

  std::set<std::uint64_t> offsets_of_device_links() {
    std::set<std::uint64_t> offsets;
    if (binary_.kind == Binary::Kind::kObject) return offsets;
    const std::string wrappers = content(".nvFatBinSegment");
    const std::uint64_t address = listing_.sections[".nvFatBinSegment"].address;
    for (std::size_t at = 0; at < wrappers.size(); at += kWrapperBytes) {
      if (number_at<std::uint32_t>(wrappers, at + kWrapperVersionAt) != kLinkedVersion) continue;
      const auto filled = listing_.pointers.find(address + at + kWrapperPointerAt);
      const std::uint64_t pointer =
          filled != listing_.pointers.end()
              ? filled->second
              : number_at<std::uint64_t>(wrappers, at + kWrapperPointerAt);
      offsets.insert(pointer - listing_.sections[".nv_fatbin"].address);
    }
    return offsets;
  }

  Listing& listing_;
  Binary& binary_;
  std::ifstream file_;
  std::uint64_t start_;
};

// The first bytes of a file, which tell its format.
std::string signature(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  std::string bytes(7, '\0');
  file.read(bytes.data(), bytes.size());
  return bytes;
}

std::vector<Binary> read_archive(const std::string& path, bool thin) {
  std::vector<Listing> listings = ListingReader(path).read({"-s"});
  // Each line is "k.o 0x2de". A thin archive has no offsets, and its lines are paths.
  const Outcome table = run_program({"ar", thin ? "t" : "tO", "--", path}, kSecondsForATool);
  const Strings lines = split(table.output, '\n');
  if (!table.passed() || lines.size() != listings.size()) {
    throw std::runtime_error("cannot list the members of " + path + " with ar");
  }
  std::vector<Binary> members;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::uint64_t start = thin ? 0 : hexadecimal(lines[i].substr(lines[i].rfind(' ') + 1));
    DeviceCodeReader(listings[i], thin ? lines[i] : path, start).read();
    members.push_back(listings[i].binary);
  }
  return members;
}

}  // namespace

std::vector<Binary> read_binaries(const std::string& path) {
  if (path_exists(path) && !file_exists(path)) throw std::runtime_error(path + " is not a file");
  const std::string format = signature(path);
  if (is_one_of(format, {"!<arch>", "!<thin>"})) return read_archive(path, format == "!<thin>");
  if (!starts_with(format, "\177ELF")) {
    throw std::runtime_error(path + " is not an object, an archive, a library or a program");
  }
  std::vector<Listing> listings = ListingReader(path).read({"-s", "-r"});
  DeviceCodeReader(listings.at(0), path, 0).read();
  return {listings[0].binary};
}

Binary read_dependency(const std::string& path) {
  const Listing listing = ListingReader(path).read({}).at(0);
  const bool is_device_linked = listing.sections.count("__nv_module_id") > 0;
  const bool is_toolkits =
      starts_with_any(base_name(path), {"libcublas", "libcudnn", "libcufft", "libcusolver",
                                        "libcusparse", "libcurand", "libnccl", "libnpp"});
  return is_device_linked && !is_toolkits ? read_binaries(path).front() : listing.binary;
}

}  // namespace doctor
