// The reasoning from a log to its causes.
#pragma once

#include "diagnosis.hpp"

namespace doctor {

Report diagnose_log(const Log& log);

// The errors of one link, with its command if the log shows it.
struct FailedLink {
  LinkErrors of_kind(LinkError::Kind kind) const;
  LinkErrors undefined(Owner owner) const;
  bool shows_all_inputs() const { return command != nullptr && members->complete; }

  const Command* command;
  const Members* members;  // empty without a command
  LinkErrors errors;
};

// One file each.
void explain_device_link(Diagnosis& diagnosis, const FailedLink& link);
void explain_registration(Diagnosis& diagnosis, const FailedLink& link);
void explain_libraries(Diagnosis& diagnosis, const FailedLink& link);
void explain_user_symbols(Diagnosis& diagnosis, const FailedLink& link);
void explain_message(Diagnosis& diagnosis, const Sighting& sighting);
void find_silent_faults(Diagnosis& diagnosis);

}  // namespace doctor
