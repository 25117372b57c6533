// A -dc object calls __cudaRegisterLinkedBinary_<id>, which the device-link object defines; that
// function in turn needs the object's __fatbinwrap_<id>. These rules explain a host link in which
// either half is missing or doubled.
#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

std::vector<Member> device_link_objects(const FailedLink& link) {
  return filter(link.members->list, [](const Member& member) { return member.is_device_link(); });
}

// The device link in the log that had this object, whether or not the host link has its output.
const Command* device_link_of(const Build& build, const FailedLink& link, const Member& object) {
  const Command* found = nullptr;
  for (const Command* command : build.nvcc_commands()) {
    if (command->step() != Step::kDeviceLink || command->line > link.command->line) continue;
    if (!build.members(*command).has(object)) continue;
    if (link.members->identities.count(identity_of(*command)) > 0) return command;
    found = command;
  }
  return found;
}

class UnregisteredObjects {
 public:
  UnregisteredObjects(Diagnosis& diagnosis, const FailedLink& link, const LinkErrors& errors)
      : diagnosis_(diagnosis), link_(link), errors_(errors) {}

  void explain() {
    const Member* object = unregistered_object();
    if (object == nullptr || !link_.shows_all_inputs()) return rank_without_commands();

    const Command* device_link = device_link_of(diagnosis_.build(), link_, *object);
    if (device_link != nullptr) return explain_device_linked(*object, *device_link);

    const std::vector<Member> others = device_link_objects(link_);
    if (others.empty()) return explain_no_device_link(*object);
    explain_left_out(*object, others.back().maker);
  }

 private:
  // The loader names only the shared library that the object is in, and gold may name no file.
  const Member* unregistered_object() const {
    const Place& place = errors_.front().place;
    if (is_object(place.file)) return link_.members->find(place);
    const Member* likeliest = nullptr;
    for (const Member& member : link_.members->list) {
      if (!is_object(member.path) || member.is_device_link()) continue;
      if (member.is_relocatable() && !device_link_of(diagnosis_.build(), link_, member)) {
        return &member;
      }
      if (likeliest == nullptr || member.is_relocatable()) likeliest = &member;
    }
    return likeliest;
  }

  Verdict& conclude(std::string_view id, bool certain) {
    return diagnosis_.conclude(id, certain).shown_by(errors_).shown_by(link_.command);
  }

  Verdict& relink(std::string_view id, bool certain) {
    Verdict& verdict = conclude(id, certain);
    if (!link_.shows_all_inputs()) return verdict;
    if (diagnosis_.build().nvcc_commands().empty()) {
      verdict.advise("The log does not show the objects' -arch: put that in place of native.");
    }
    return verdict.repair(redo_device_link, link_.command, link_.errors);
  }

  void explain_device_linked(const Member& object, const Command& device_link) {
    const std::string identity = identity_of(device_link);
    const std::vector<Member> outputs = filter(
        link_.members->list, [&](const Member& member) { return member.identity == identity; });
    const bool recompiled = object.maker != nullptr && object.maker->line > device_link.line;

    if (outputs.empty()) {
      relink("missing-device-link", true)
          .shown_by(&device_link)
          .advise("Here the device link ran, but its output is not in the host link.");
    } else if (!recompiled && !outputs[0].archive.empty() &&
               outputs[0].position < object.position) {
      conclude("dlink-archive-order", true).repair(group_archives, link_.command);
    } else {
      relink("stale-device-link", recompiled).shown_by(&device_link).shown_by(object.maker);
    }
  }

  void explain_no_device_link(const Member& object) {
    if (!link_.undefined(Owner::kFatbin).empty()) {  // only a device-link object asks for those
      relink("stale-device-link", true);
      return;
    }
    // A file that the log does not explain may be a device-link object under any name.
    const std::vector<Member> unexplained = filter(link_.members->list, [&](const Member& member) {
      return member.maker == nullptr && member.identity != object.identity;
    });
    const bool in_early_archive = any(unexplained, [&](const Member& member) {
      return contains(library_name(member.path), "link") && member.position < object.position;
    });
    const bool in_object =
        any(unexplained, [](const Member& member) { return is_object(member.path); });

    if (in_early_archive) {
      conclude("dlink-archive-order", false).repair(group_archives, link_.command);
    }
    relink("missing-device-link", !in_early_archive && (!in_object || object.maker != nullptr));
    if (in_object) conclude("stale-device-link", false);
  }

  void explain_left_out(const Member& object, const Command* device_link) {
    const bool came_later = object.maker != nullptr &&
                            (device_link == nullptr || object.maker->line > device_link->line);
    if (came_later || device_link == nullptr) {
      relink("stale-device-link", came_later).shown_by(device_link).shown_by(object.maker);
      if (!came_later) conclude("device-link-missing-input", false);
    } else {
      relink("device-link-missing-input", !device_link->hides_inputs()).shown_by(device_link);
    }
  }

  void rank_without_commands() {
    const Place& place = errors_.front().place;
    if (!link_.undefined(Owner::kFatbin).empty()) {  // so there is a device link, of other objects
      conclude("stale-device-link", false);
      conclude("device-link-missing-input", false);
      return;
    }
    const std::string target = diagnosis_.build().failed_target_after(errors_[0].evidence.line);
    const bool device_linked =
        !device_link_objects(link_).empty() ||
        any(diagnosis_.build().log().lines_with(Clue::kDeviceLinkRan), [&](const Evidence& line) {
          return contains(line.text, "/" + std::string(base_name(target)) + ".dir/");
        });
    if (!device_linked) conclude("missing-device-link", false);
    conclude("stale-device-link", false);
    conclude("device-link-missing-input", false);
    if (!place.archive.empty()) conclude("dlink-archive-order", false);
  }

  Diagnosis& diagnosis_;
  const FailedLink& link_;
  const LinkErrors& errors_;
};

void explain_missing_fatbins(Diagnosis& diagnosis, const FailedLink& link,
                             const LinkErrors& errors) {
  const auto conclude = [&](std::string_view id, bool certain) -> Verdict& {
    return diagnosis.conclude(id, certain).shown_by(errors).shown_by(link.command);
  };
  const Member* user = link.members->find(errors.front().place);
  const Command* device_link = user != nullptr && user->is_device_link() ? user->maker : nullptr;
  const bool after_archive = user != nullptr && any(link.members->list, [&](const Member& member) {
                               return member.position < user->position && is_archive(member.path);
                             });

  if (link.shows_all_inputs() && device_link != nullptr && !device_link->hides_inputs()) {
    Strings absent;
    for (const Member& member : diagnosis.build().members(*device_link).list) {
      const bool is_library_file = is_archive(member.path) && member.maker == nullptr;
      if (link.members->has(member) || !(is_object(member.path) || is_library_file)) continue;
      absent.push_back(path_for(*link.command, *device_link, member.path));
    }
    if (!absent.empty()) {
      conclude("dlink-object-not-in-host-link", true)
          .shown_by(device_link)
          .repair(add_objects, link.command, absent);
    } else if (after_archive) {
      conclude("dlink-archive-order", true).repair(group_archives, link.command);
    } else {
      conclude("stale-device-link", true).repair(redo_device_link, link.command, link.errors);
    }
    return;
  }

  if (after_archive) conclude("dlink-archive-order", false).repair(group_archives, link.command);
  conclude("dlink-object-not-in-host-link", false);
  conclude("stale-device-link", false).repair(redo_device_link, link.command, link.errors);
  if (link.command == nullptr) conclude("dlink-archive-order", false);
}

void explain_duplicates(Diagnosis& diagnosis, const FailedLink& link) {
  LinkErrors runtime;
  LinkErrors objects;
  LinkErrors device_code;
  for (const LinkError& error : link.of_kind(LinkError::Kind::kDuplicate)) {
    if (error.owner == Owner::kRegistration) {
      (contains(error.name, "cuda_device_runtime") ? runtime : objects).push_back(error);
    } else if (contains(error.name, "__device_stub_") || error.owner == Owner::kFatbin) {
      device_code.push_back(error);
    }
  }
  const auto relink = [&](std::string_view id, const LinkErrors& errors) -> Verdict& {
    Verdict& verdict = diagnosis.confirm(id).shown_by(errors).shown_by(link.command);
    for (const Member& member : device_link_objects(link)) verdict.shown_by(member.maker);
    return verdict;
  };
  if (!runtime.empty()) {
    relink("multiple-device-links", runtime).repair(redo_device_link, link.command, link.errors);
  } else if (!objects.empty()) {
    relink("rdc-object-linked-twice", objects).repair(redo_device_link, link.command, link.errors);
  }
  if (!runtime.empty() && !objects.empty()) relink("rdc-object-linked-twice", objects);
  if (!device_code.empty()) {
    diagnosis.confirm("device-symbol-multiply-defined").shown_by(device_code);
  }
}

void explain_missing_main(Diagnosis& diagnosis, const FailedLink& link, const LinkErrors& errors) {
  if (link.command == nullptr) {
    const std::string target = diagnosis.build().failed_target_after(errors[0].evidence.line);
    if (target.empty() || is_object(target)) {
      diagnosis.suspect("dlink-flag-omitted").shown_by(errors);
    }
    return;
  }
  if (link.command->tool() != Tool::kNvcc) return;
  const std::string& output = link.command->outputs().front();
  if (is_object(output) || contains(base_name(output), "link")) {
    diagnosis.confirm("dlink-flag-omitted")
        .shown_by(errors)
        .shown_by(link.command)
        .repair(turn_into_device_link, link.command);
  }
}

}  // namespace

void explain_registration(Diagnosis& diagnosis, const FailedLink& link) {
  const LinkErrors main = link.undefined(Owner::kMain);
  if (!main.empty()) explain_missing_main(diagnosis, link, main);

  // The device runtime's own registration is only ever missing along with something else.
  const LinkErrors all_unregistered = link.undefined(Owner::kRegistration);
  const LinkErrors unregistered = filter(all_unregistered, [](const LinkError& error) {
    return !contains(error.name, "cuda_device_runtime");
  });
  const LinkErrors fatbins = link.undefined(Owner::kFatbin);
  if (!unregistered.empty()) {
    UnregisteredObjects(diagnosis, link, unregistered).explain();
  } else if (!fatbins.empty()) {
    explain_missing_fatbins(diagnosis, link, fatbins);
  } else if (!all_unregistered.empty() && link.undefined(Owner::kDeviceRuntime).empty()) {
    UnregisteredObjects(diagnosis, link, all_unregistered).explain();
  }
  explain_duplicates(diagnosis, link);
}

}  // namespace doctor
