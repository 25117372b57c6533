// What nvlink's undefined references and skipped objects mean.
#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

using Kind = LinkError::Kind;

// Architectures of the Jetson and DRIVE boards, which a desktop toolkit's device runtime may lack.
bool is_embedded_architecture(int number) {
  return includes<int>({32, 53, 62, 72, 87, 88, 101, 110}, number);
}

Commands relocatable_compiles(const Members& members) {
  Commands compiles;
  for (const Member& member : members.list) {
    if (member.is_relocatable()) compiles.push_back(member.maker);
  }
  return compiles;
}

void blame_objects(Diagnosis& diagnosis, const FailedLink& link, bool certain) {
  const LinkErrors skipped = link.of_kind(Kind::kArchNotFound);
  Verdict& verdict = diagnosis.conclude("object-arch-mismatch", certain);
  verdict.shown_by(skipped).shown_by(link.command);
  for (const LinkError& error : skipped) {
    const Member* member = link.members->find(error.place);
    if (member == nullptr || !member->is_relocatable()) continue;
    verdict.shown_by(member->maker).repair(copy_architectures, member->maker, link.command);
  }
}

// The command that compiled a skipped object, even if a response file hides it from the link.
const Command* compile_of(const Build& build, const FailedLink& link, const Place& place) {
  if (link.command == nullptr) return nullptr;
  const Member* member = link.members->find(place);
  const Command* maker =
      member != nullptr ? member->maker : build.maker_of(place.file, *link.command);
  return maker != nullptr && maker->step() == Step::kCompile ? maker : nullptr;
}

void blame_device_link(Diagnosis& diagnosis, const FailedLink& link, bool certain) {
  const LinkErrors skipped = link.of_kind(Kind::kArchNotFound);
  const Command* model = compile_of(diagnosis.build(), link, skipped.front().place);
  Verdict& verdict = diagnosis.conclude("dlink-arch-mismatch", certain);
  verdict.shown_by(skipped).shown_by(model).shown_by(link.command);
  if (model == nullptr) return;

  verdict.repair(copy_architectures, link.command, model);
  for (const Command* compile : relocatable_compiles(*link.members)) {
    if (architectures(*compile) != architectures(*model)) {
      verdict.repair(copy_architectures, compile, model);
    }
  }
}

void explain_skipped_objects(Diagnosis& diagnosis, const FailedLink& link) {
  const Commands compiles = relocatable_compiles(*link.members);
  const std::set<int> linked = link.command ? architectures(*link.command) : std::set<int>();
  const auto is_unlike_first = [&](const Command* compile) {
    return architectures(*compile) != architectures(*compiles.front());
  };
  const auto is_like_link = [&](const Command* compile) {
    return architectures(*compile) == linked;
  };
  // An object that nvlink has another complaint about is one that it accepted.
  const bool some_accepted = !link.of_kind(Kind::kDeviceUndefined).empty();
  const bool link_has_default = link.command != nullptr && linked.empty();

  if (any(compiles, is_unlike_first) || any(compiles, is_like_link)) {
    if (link_has_default) blame_device_link(diagnosis, link, true);
    blame_objects(diagnosis, link, !link_has_default);
  } else if (link_has_default || (!compiles.empty() && !some_accepted)) {
    blame_device_link(diagnosis, link, true);
  } else if (some_accepted) {
    blame_objects(diagnosis, link, false);
    blame_device_link(diagnosis, link, false);
  } else {
    blame_device_link(diagnosis, link, false);
    blame_objects(diagnosis, link, false);
  }
}

void explain_device_runtime(Diagnosis& diagnosis, const FailedLink& link,
                            const LinkErrors& errors) {
  const auto conclude = [&](std::string_view id, bool certain) -> Verdict& {
    return diagnosis.conclude(id, certain).shown_by(errors).shown_by(link.command);
  };
  std::set<int> targets;  // nvlink names the target when the link has several
  for (const LinkError& error : errors) {
    targets.merge(architectures(after(error.evidence.text, "(target:")));
  }
  if (targets.empty() && link.command != nullptr) targets = architectures(*link.command);

  if (link.command != nullptr &&
      includes(link.command->values({"-cudadevrt", "--cudadevrt"}), std::string("none"))) {
    conclude("missing-cudadevrt", true).repair(add_library, link.command, "cudadevrt");
    return;
  }
  if (contains(errors.front().name, "DeviceSynchronize")) {
    conclude("cdp1-unavailable-on-sm90", any(targets, [](int number) { return number >= 90; }));
    return;
  }
  for (const int number : targets) {
    if (!is_embedded_architecture(number)) continue;
    Verdict& verdict = conclude("cudadevrt-lacks-arch", true);
    for (const Command* nvcc : diagnosis.build().nvcc_commands()) {
      if (architectures(*nvcc).count(number) == 0) continue;
      verdict.repair(drop_architectures, nvcc, number, number, number / 10 * 10);
    }
    return;
  }

  // Only an old nvcc does not add the device runtime by itself. CUDA 12 renamed the functions.
  const bool old_names = !starts_with(errors.front().name, "__cudaCDP");
  const bool may_lack_it = link.command == nullptr || !link.command->last_library({"cudadevrt"});
  const bool names_folders =
      link.command != nullptr && link.command->mentions({"-L", "libcudadevrt.a"});
  if (old_names && may_lack_it) {
    conclude("missing-cudadevrt", false).repair(add_library, link.command, "cudadevrt");
  }
  if (names_folders) conclude("mixed-toolkits", false).repair(use_toolkit_libraries, link.command);
  conclude("cudadevrt-lacks-arch", false);
  conclude("mixed-toolkits", false);
  if (may_lack_it) conclude("missing-cudadevrt", false);
}

// The log's nvcc objects that are not in the link, by where they went instead.
struct Absentees {
  Commands in_shared_library;
  Commands unused;
  Commands in_other_link;
};

Absentees absent_objects(const Build& build, const FailedLink& link) {
  std::set<std::string> shared;
  std::set<std::string> linked;
  for (const Command* command : build.commands()) {
    if (command->step() != Step::kLink && command->step() != Step::kDeviceLink) continue;
    const std::set<std::string>& used = build.members(*command).identities;
    (command->makes_shared_library() ? shared : linked).insert(used.begin(), used.end());
  }

  Absentees absent;
  for (const Command* compile : build.nvcc_commands()) {
    if (compile->step() != Step::kCompile || !compile->compiles_cuda()) continue;
    const std::string identity = identity_of(*compile);
    if (link.members->identities.count(identity) > 0) continue;
    if (shared.count(identity) > 0) {
      absent.in_shared_library.push_back(compile);
    } else {
      (linked.count(identity) > 0 ? absent.in_other_link : absent.unused).push_back(compile);
    }
  }
  return absent;
}

void add_absentees(Verdict& verdict, const FailedLink& link, const Commands& compiles) {
  Strings objects;
  for (const Command* compile : compiles) {
    objects.push_back(path_for(*link.command, *compile, compile->outputs().front()));
    verdict.shown_by(compile).repair(compile_relocatable, compile);
  }
  if (objects.empty()) return;
  verdict.repair(add_objects, link.command, objects);
  if (link.command->step() == Step::kDeviceLink) {
    verdict.advise("The host link needs the added objects too.");
  }
}

void rank_without_suspect(Diagnosis& diagnosis, const FailedLink& link, const LinkErrors& errors,
                          const Absentees& absent) {
  const auto suspect = [&](std::string_view id) -> Verdict& {
    return diagnosis.suspect(id).shown_by(errors).shown_by(link.command);
  };
  const Commands& others = absent.unused.empty() ? absent.in_other_link : absent.unused;
  if (others.empty() && any(link.members->list, may_be_users_shared_library)) {
    suspect("device-code-in-shared-lib");
  }
  add_absentees(suspect("device-link-missing-input"), link, others);
  suspect("device-code-in-shared-lib");
  suspect("missing-rdc");
}

void explain_device_symbols(Diagnosis& diagnosis, const FailedLink& link,
                            const LinkErrors& errors) {
  const auto conclude = [&](std::string_view id, bool certain) -> Verdict& {
    return diagnosis.conclude(id, certain).shown_by(errors).shown_by(link.command);
  };
  const Absentees absent =
      link.shows_all_inputs() ? absent_objects(diagnosis.build(), link) : Absentees();
  const std::vector<Member> whole_programs = filter(link.members->list, [](const Member& member) {
    return is_object(member.path) && member.is_from_nvcc() && member.maker->compiles_cuda() &&
           !member.maker->makes_relocatable_code();
  });
  const std::vector<Member> shared = filter(link.members->list, [](const Member& member) {
    return is_shared_library(member.path) && may_be_users_shared_library(member);
  });
  const auto is_relocatable = [](const Command* compile) {
    return compile->makes_relocatable_code();
  };
  const Commands left_out = filter(absent.unused, is_relocatable);
  const bool has_library = !shared.empty() || !absent.in_shared_library.empty();
  const int suspects = int{!left_out.empty()} + int{has_library} + int{!whole_programs.empty()};

  if (!left_out.empty()) {
    add_absentees(conclude("device-link-missing-input", suspects == 1), link, left_out);
  }
  if (has_library) {
    Verdict& verdict = conclude("device-code-in-shared-lib", suspects == 1);
    for (const Member& library : shared) {
      if (library.maker == nullptr) continue;
      verdict.shown_by(library.maker).repair(use_objects_of, link.command, library.maker);
      verdict.advise("The host link needs the same objects in place of the library.");
    }
    if (shared.empty()) add_absentees(verdict, link, absent.in_shared_library);
  }
  for (const Member& member : whole_programs) {
    conclude("missing-rdc", suspects == 1)
        .shown_by(member.maker)
        .repair(compile_relocatable, member.maker);
  }
  if (suspects == 0) rank_without_suspect(diagnosis, link, errors, absent);
}

}  // namespace

void explain_device_link(Diagnosis& diagnosis, const FailedLink& link) {
  const auto in_device_runtime = [](const LinkError& error) {
    return library_name(error.place.archive) == "cudadevrt";
  };
  const LinkErrors skipped = link.of_kind(Kind::kArchNotFound);
  if (any(skipped, in_device_runtime)) {
    diagnosis.confirm("cudadevrt-lacks-arch").shown_by(filter(skipped, in_device_runtime));
    return;
  }
  if (!skipped.empty()) {  // whatever else is undefined was in the skipped objects
    explain_skipped_objects(diagnosis, link);
    return;
  }

  LinkErrors runtime;
  LinkErrors cublas;
  LinkErrors user;
  for (const LinkError& error : link.of_kind(Kind::kDeviceUndefined)) {
    const bool is_runtime = error.owner == Owner::kRuntime;
    (is_runtime ? runtime : starts_with(error.name, "cublas") ? cublas : user).push_back(error);
  }
  if (!runtime.empty()) explain_device_runtime(diagnosis, link, runtime);
  if (!cublas.empty()) diagnosis.confirm("cublas-device-removed").shown_by(cublas);
  if (!user.empty()) explain_device_symbols(diagnosis, link, user);
}

}  // namespace doctor
