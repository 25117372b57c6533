// Faults that no one line reports: they show in the commands, or in several lines together.
#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

constexpr std::size_t kMaxLinksToAudit = 256;

std::string without_digits(std::string_view text) {
  return filter(std::string(text), [](char c) { return !is_digit(c); });
}

int ranks_asked_of(const Command& launcher) {
  const Strings counts = launcher.values({"-n", "-np", "--n", "--np", "--ntasks"});
  return counts.empty() ? 0 : leading_number(counts.front());
}

// Two processes of one run both say that they are the only rank.
void find_lone_ranks(Diagnosis& diagnosis) {
  const Build& build = diagnosis.build();
  const std::vector<Evidence>& lines = build.log().lines_with(Clue::kLoneRank);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const Evidence& second = lines[i];
    const Command* run = build.last_before(second.line);
    const std::size_t start = run != nullptr ? run->line : 0;
    const bool launched = run != nullptr && run->tool() == Tool::kLauncher;
    const int ranks = launched ? ranks_asked_of(*run) : 0;
    const bool has_second_rank =
        any(build.log().lines_with(Clue::kSecondRank),
            [&](const Evidence& line) { return line.line > start && line.line < second.line; });
    if (ranks == 1 || has_second_rank || (run != nullptr && run->tool() == Tool::kProgram)) {
      continue;
    }

    for (std::size_t j = 0; j < i; ++j) {
      const Evidence& first = lines[j];
      const bool together = launched ? first.line > start : first.line + 1 == second.line;
      if (!together || without_digits(first.text) != without_digits(second.text)) continue;
      diagnosis.consider_failure_at(first.line);
      diagnosis.conclude("mpirun-mismatch", ranks > 1)
          .shown_by(launched ? run : nullptr)
          .shown_by(first)
          .shown_by(second);
      return;
    }
  }
}

// The host reads device memory as a page that it may not touch.
void find_device_pointer_in_mpi(Diagnosis& diagnosis) {
  const Log& log = diagnosis.build().log();
  const std::vector<Evidence>& faults = log.lines_with(Clue::kProtectionFault);
  if (faults.empty()) return;
  for (const Evidence& frame : log.lines_with(Clue::kMpiStackFrame)) {
    if (frame.line < faults.front().line) continue;
    diagnosis.consider_failure_at(faults.front().line);
    diagnosis.suspect("mpi-not-cuda-aware").shown_by(faults.front()).shown_by(frame);
    return;
  }
}

void find_launch_syntax(Diagnosis& diagnosis) {
  for (const Evidence& source : diagnosis.build().log().lines_with(Clue::kLaunchSyntaxError)) {
    const Command* compile = diagnosis.build().compile_behind(source);
    diagnosis.consider_failure_at(source.line);
    diagnosis.confirm("cuda-source-to-host-compiler")
        .shown_by(source)
        .shown_by(compile)
        .repair(compile_as_cuda, compile);
  }
}

bool keeps_symbols_private(const Command& link) {
  return link.mentions({"-Bsymbolic", "-version-script", "-exclude-libs"});
}

bool is_device_linked(const Build& build, const Command& link) {
  return any(build.members(link).list, [&](const Member& member) {
    return member.is_device_link() || (link.tool() == Tool::kNvcc && member.is_relocatable());
  });
}

void find_object_linked_twice(Diagnosis& diagnosis, const Command& program,
                              const Command& library) {
  const Build& build = diagnosis.build();
  Strings twice;
  for (const Member& member : build.members(program).list) {
    const bool direct = member.archive.empty();  // the linker need not take an archive's copy
    if (direct && member.is_relocatable() && build.members(library).has(member)) {
      twice.push_back(member.path);
    }
  }
  if (twice.empty()) return;
  diagnosis.consider_failure_at(program.line);
  diagnosis.confirm("rdc-object-linked-twice")
      .shown_by(&library)
      .shown_by(&program)
      .advise("Both have " + twice.front() + ".")
      .repair(leave_to_library, &program, twice, &library);
}

// Whether both use dynamic parallelism shows only in the files, or in a failed launch.
void warn_of_interposition(Diagnosis& diagnosis, const Command& first, const Command& library) {
  if (diagnosis.has("device-link-interposed")) {
    diagnosis.confirm("device-link-interposed")
        .shown_by(&library)
        .repair(bind_symbolically, &library);
  } else if (!diagnosis.has("rdc-object-linked-twice")) {
    diagnosis.note(first.outputs()[0] + " and " + library.outputs()[0] +
                   " each have a device link. If both launch kernels from the device, one takes "
                   "over the other's: check them with scripts/doctor inspect.");
  }
}

void audit_program(Diagnosis& diagnosis, const Command& program) {
  const Build& build = diagnosis.build();
  const Command* first = is_device_linked(build, program) ? &program : nullptr;
  for (const Member& member : build.members(program).list) {
    const Command* library = member.maker;
    if (library == nullptr || library == first || !library->makes_shared_library()) continue;
    if (!is_device_linked(build, *library)) continue;
    if (first != nullptr && !keeps_symbols_private(*library) &&
        !first->mentions({"-version-script"})) {
      if (first == &program) find_object_linked_twice(diagnosis, program, *library);
      warn_of_interposition(diagnosis, *first, *library);
    }
    if (first == nullptr) first = library;
  }
}

}  // namespace

void find_silent_faults(Diagnosis& diagnosis) {
  find_lone_ranks(diagnosis);
  find_device_pointer_in_mpi(diagnosis);
  find_launch_syntax(diagnosis);

  if (diagnosis.build().nvcc_commands().empty()) return;
  const Commands links = filter(diagnosis.build().commands(), [](const Command* command) {
    return command->step() == Step::kLink;
  });
  for (std::size_t i = links.size() - std::min(links.size(), kMaxLinksToAudit); i < links.size();
       ++i) {
    audit_program(diagnosis, *links[i]);
  }
}

}  // namespace doctor
