#include "link_error.hpp"

#include <algorithm>
#include <iterator>

namespace doctor {
namespace {

using Kind = LinkError::Kind;

constexpr std::size_t kMaxErrorsOfAKind = 16;
constexpr std::size_t kMaxNameBytes = 1024;
constexpr std::size_t kMaxExcerptBytes = 600;

// Each pattern captures the text before the name, the name, and the text after it.
struct Format {
  Kind kind;
  std::string_view pattern;
};

constexpr Format kFormats[] = {
    {Kind::kDeviceUndefined, "{}Undefined reference to '{name}' in '{file}'"},
    {Kind::kArchNotFound, "{}SM Arch ('{arch}') not found in '{file}'"},
    {Kind::kArchNotFound, "{}Input file '{file}' arch does not match target '{arch}'"},
    {Kind::kUndefined, "{place}undefined reference to '{name}'{}"},
    {Kind::kUndefined, "{place}undefined reference to symbol '{name}'{}"},
    {Kind::kUndefined, "{place}undefined reference to {name} [--no-allow-shlib{}"},
    {Kind::kUndefined, "{}undefined reference due to --no-allow-shlib-undefined: {name}"},
    {Kind::kUndefined, "{}error: undefined reference: {name}"},
    {Kind::kUndefined, "{place}undefined symbol: {name}"},
    {Kind::kHidden, "{}undefined hidden symbol: {name}"},
    {Kind::kHidden, "{}hidden symbol '{name}' isn't defined"},
    {Kind::kHidden, "{}hidden symbol '{name}' is not defined locally"},
    {Kind::kDuplicate, "{place}multiple definition of '{name}'{other place}"},
    {Kind::kDuplicate, "{}duplicate symbol: {name}"},
    {Kind::kNoLibrary, "{}cannot find -l{name}"},
    {Kind::kNoLibrary, "{}unable to find library -l{name}"},
    {Kind::kNoLibrary, "{}library not found: {name}"},
    {Kind::kNotPic, "{place}recompile with -fPI{C}"},
};

// Lines that only add a place to the error before or after them.
constexpr std::string_view kFunctionHeading = "{place}n function '{name}':";  // "In" or "in"
constexpr std::string_view kOtherDefinitions[] = {"{place}first defined here",
                                                  "{place}previous definition here"};

bool is_source(std::string_view name) {
  return language_of(name) != Language::kUnknown || ends_with(name, "link.stub");
}

// Finds file names in text like "/usr/bin/ld: libk.a(k.o):k.cpp:(.text+0x5)".
Place place_in(std::string_view text) {
  Place place;
  text = text.substr(text.size() - std::min(text.size(), 4 * kMaxNameBytes));
  for (const std::string& field : split(replace_all(text, " in archive ", ":"), ':')) {
    std::string_view name = trim(field);
    if (contains(name, ".a(") && place.archive.empty()) {
      place.archive = name.substr(0, name.find(".a(") + 2);
      name = before(after(name, ".a("), ")");
    }
    name = trim(before(name, "("));
    if (is_archive(name) && place.archive.empty()) {
      place.archive = name;
    } else if ((is_object(name) || is_shared_library(name)) && place.file.empty()) {
      place.file = name;
    } else if (is_source(name) && place.source.empty()) {
      place.source = name;
    }
  }
  return place;
}

// Whether the prefix is followed by a capital, as in cudaMalloc and cuInit.
bool is_api_name(std::string_view symbol, std::string_view prefix) {
  return starts_with(symbol, prefix) && symbol.size() > prefix.size() &&
         is_upper(symbol[prefix.size()]) && !contains(symbol, "(");
}

bool is_from_common_library(std::string_view symbol) {
  return starts_with_any(
             symbol, {"_gfortran_", "GOMP_",  "omp_",     "pthread_", "shm_", "clock_", "cublas",
                      "cufft",      "curand", "cusparse", "cusolver", "nccl", "nvtx",   "nvml",
                      "nvrtc",      "cblas_", "fftw",     "H5",       "png_", "__"}) ||
         is_one_of(symbol, {"dlopen", "dlsym", "dlclose", "dlerror", "sqrt", "sqrtf", "pow", "powf",
                            "exp", "expf", "log", "logf", "sin", "cos", "tan", "floor", "ceil"});
}

}  // namespace

Owner owner_of(std::string_view symbol) {
  if (symbol == "main") return Owner::kMain;
  if (starts_with(symbol, "__cudaRegisterLinkedBinary")) return Owner::kRegistration;
  if (starts_with(symbol, "__fatbinwrap")) {
    return contains(symbol, "cuda_device_runtime") ? Owner::kDeviceRuntime : Owner::kFatbin;
  }
  if (starts_with(symbol, "__cuda") || is_api_name(symbol, "cuda")) return Owner::kRuntime;
  if (is_api_name(symbol, "cu")) return Owner::kDriver;
  if (starts_with_any(symbol, {"MPI::", "_ZN3MPI", "ompi_mpi_cxx_", "ompi_op_set_cxx"}) ||
      contains(symbol, " for MPI::")) {
    return Owner::kMpiCxx;
  }
  if (starts_with_any(symbol, {"ompi_", "MPIR_", "MPII_"})) return Owner::kMpiInternal;
  if (is_api_name(symbol, "MPI_") || is_api_name(symbol, "PMPI_")) return Owner::kMpi;
  if (starts_with(symbol, "mpi_") && ends_with(symbol, "_")) return Owner::kMpiFortran;
  if (starts_with_any(symbol, {"__cxa_", "__gxx_personality", "operator new", "operator delete",
                               "std::", "_ZSt", "_ZNSt", "_Znw", "_Zdl", "vtable for __cxxabi"})) {
    return Owner::kCxxRuntime;
  }
  return is_from_common_library(symbol) ? Owner::kOtherLibrary : Owner::kUser;
}

Evidence excerpt(std::size_t number, std::string_view line, std::size_t column) {
  if (line.size() <= kMaxExcerptBytes) return {number, std::string(trim(line))};
  const std::size_t start = column - std::min(column, kMaxExcerptBytes / 2);
  const std::string part(line.substr(start, kMaxExcerptBytes));
  const bool continues = start + part.size() < line.size();
  return {number, (start > 0 ? "..." : "") + part + (continues ? "..." : "")};
}

LinkErrorReader::LinkErrorReader() {
  for (const Format& format : kFormats) patterns_.add(format.pattern);
  patterns_.add(kFunctionHeading);
  for (const std::string_view pattern : kOtherDefinitions) patterns_.add(pattern);
}

bool LinkErrorReader::read(std::size_t number, std::string_view line) {
  if (pending_ && contains(line, ">>> ") && !contains_any(line, {"<<<", "did you mean"})) {
    const std::string_view text = trim(after(line, ">>> "));
    add_place(place_in(starts_with(text, "referenced by ") ? after(text, " by ") : text));
    return true;
  }

  std::string straightened;  // GNU ld quotes `like this'
  if (contains(line, "`")) straightened = replace_all(line, "`", "'");
  const std::vector<Match> matches = patterns_.matches(straightened.empty() ? line : straightened);
  if (matches.empty()) return false;

  const Match& match = matches.front();
  if (match.index < std::size(kFormats)) {
    start(kFormats[match.index].kind, match, number, line);
  } else if (match.index == std::size(kFormats)) {
    const Place place = place_in(match.captures[0]);
    if (place.file.empty()) return false;  // a compiler's heading
    function_place_ = place;
  } else if (pending_) {
    add_place(place_in(match.captures[0]));
  }
  return true;
}

void LinkErrorReader::start(Kind kind, const Match& match, std::size_t number,
                            std::string_view line) {
  keep_pending();
  std::string_view head = match.captures[0];
  std::string_view name = match.captures[1].substr(0, kMaxNameBytes);
  std::string_view tail = match.captures.size() > 2 ? match.captures[2] : "";
  const bool from_mold = contains(head, "mold: ");
  const bool order_matters = !from_mold && !contains(head, "lld: ");

  if (kind == Kind::kArchNotFound && starts_with(tail, "sm_")) std::swap(name, tail);
  if (kind == Kind::kNoLibrary) name = before(before(name, ": "), " ");
  if (from_mold && contains(name, ": ")) {  // "a.o: b.o: symbol"
    head = before(name, ": ");
    tail = name.substr(head.size());
    name.remove_prefix(name.rfind(": ") + 2);
  }
  name = trim(before(before(name, "@"), ", version "));

  LinkError error{kind, std::string(name), owner_of(name), {}, {}, order_matters, {}};
  error.evidence = excerpt(number, line, match.column);
  error.place = place_in(error.from_nvlink() ? tail : head);
  if (kind == Kind::kDuplicate) error.other_place = place_in(after(tail, " "));

  const bool under_heading = contains(line, " `") || contains(head, ":(.");
  if (error.place.file.empty() && under_heading && kind != Kind::kHidden) {
    error.place.file = function_place_.file;
    error.place.archive = function_place_.archive;
  }
  pending_ = error;
}

void LinkErrorReader::add_place(const Place& place) {
  if (!pending_) return;
  const bool second = pending_->kind == Kind::kDuplicate && !pending_->place.file.empty();
  Place& known = second ? pending_->other_place : pending_->place;
  if (!known.file.empty()) return;
  known.file = place.file;
  known.archive = place.archive;
  if (known.source.empty()) known.source = place.source;
}

void LinkErrorReader::keep_pending() {
  if (!pending_) return;
  const LinkError& error = *pending_;
  std::size_t alike = 0;
  bool repeated = false;
  for (const LinkError& kept : errors_) {
    if (kept.kind != error.kind || kept.owner != error.owner) continue;
    ++alike;
    repeated = repeated || (kept.name == error.name && kept.place.file == error.place.file);
  }
  if (!repeated && alike < kMaxErrorsOfAKind) errors_.push_back(error);
  pending_.reset();
}

LinkErrors LinkErrorReader::finish() {
  keep_pending();
  return errors_;
}

}  // namespace doctor
