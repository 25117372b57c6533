// The user's own function is undefined. Mostly that has nothing to do with CUDA, so these rules
// speak only where the caller's language or the symbol's visibility points to a cause.
#include "remedies.hpp"
#include "rules.hpp"

namespace doctor {
namespace {

Language caller_language(const FailedLink& link, const LinkError& error) {
  const Language named = language_of(error.place.source);
  if (named != Language::kUnknown) return named;
  const Member* object = link.members->find(error.place);
  if (object != nullptr && object->maker != nullptr && !object->maker->inputs().empty()) {
    return language_of(object->maker->inputs().front().name);
  }
  return language_of(stem(error.place.file));  // CMake's main.c.o
}

bool is_unmangled(const LinkError& error) {
  return !starts_with(error.name, "_Z") &&
         !any(error.name, [](char c) { return !is_name_character(c); });
}

bool is_kernel_template(const LinkError& error) {
  return starts_with(error.name, "void ") && contains(before(error.name, "("), "<");
}

// False where the commands show that the build has no CUDA in it.
bool may_involve_cuda(const Build& build, const FailedLink& link) {
  return !link.shows_all_inputs() || !build.nvcc_commands().empty() ||
         link.command->mentions({"cuda", ".cu.o"});
}

// Then the symbol is most likely in that object, under the very name that is missing.
bool has_forgotten_object(const Build& build, const FailedLink& link) {
  if (!link.shows_all_inputs()) return false;
  Commands compiles;
  for (const Command* command : build.commands()) {
    if (command->step() == Step::kCompile) compiles.push_back(command);
    if (command->step() == Step::kLink && command != link.command) return false;
  }
  return any(compiles, [&](const Command* compile) {
    return link.members->identities.count(identity_of(*compile)) == 0;
  });
}

void blame_template_stub(Diagnosis& diagnosis, const FailedLink& link, const LinkErrors& errors) {
  const std::vector<Evidence>& warnings =
      diagnosis.build().log().lines_with(Clue::kTemplateStubWarning);
  Verdict& verdict = diagnosis.conclude("cuda13-template-stub", !warnings.empty()).shown_by(errors);
  if (!warnings.empty()) verdict.shown_by(warnings.front());
  verdict.repair(add_flags_to_objects, link.command, Words{"-static-global-template-stub=false"});
}

void blame_visibility(Diagnosis& diagnosis, const FailedLink& link, const LinkErrors& errors,
                      const Commands& libraries, bool said_hidden) {
  const Words visible = {"-device-entity-has-hidden-visibility=false"};
  Verdict& verdict =
      diagnosis.conclude("cuda13-hidden-visibility", said_hidden && !libraries.empty());
  verdict.shown_by(errors).shown_by(link.of_kind(LinkError::Kind::kHidden)).shown_by(link.command);
  for (const Command* library : libraries) verdict.repair(add_flags_to_objects, library, visible);
  if (!libraries.empty()) verdict.repair(add_flags_to_objects, link.command, visible);
}

// True if it has explained the errors.
bool explain_hidden_kernels(Diagnosis& diagnosis, const FailedLink& link) {
  const LinkErrors errors = filter(link.errors, [&](const LinkError& error) {
    const bool undefined =
        error.kind == LinkError::Kind::kUndefined || error.kind == LinkError::Kind::kHidden;
    return undefined && error.owner == Owner::kUser &&
           caller_language(link, error) == Language::kCuda;
  });
  if (errors.empty()) return false;

  // GNU ld and lld say so if a symbol is hidden. gold and mold do not.
  const bool said_hidden = !link.of_kind(LinkError::Kind::kHidden).empty();
  const bool may_be_hidden = said_hidden || !contains_any(errors[0].evidence.text, {" `", "lld: "});
  const bool warned = !diagnosis.build().log().lines_with(Clue::kTemplateStubWarning).empty();
  const Member* caller = link.members->find(errors.front().place);
  const bool relocatable = caller != nullptr && caller->is_relocatable();
  Commands libraries;
  for (const Member& member : link.members->list) {
    if (member.maker != nullptr && member.maker->makes_shared_library()) {
      libraries.push_back(member.maker);
    }
  }

  const LinkErrors templates = filter(errors, is_kernel_template);
  if (!templates.empty() && !relocatable && (warned || may_be_hidden)) {
    blame_template_stub(diagnosis, link, templates);
    if (!libraries.empty()) blame_visibility(diagnosis, link, templates, libraries, said_hidden);
    return true;
  }
  const bool has_shared_library =
      !link.shows_all_inputs() || any(link.members->list, may_be_users_shared_library);
  if (!has_shared_library || !(said_hidden || (may_be_hidden && !libraries.empty()))) return false;
  blame_visibility(diagnosis, link, errors, libraries, said_hidden);
  return true;
}

}  // namespace

void explain_user_symbols(Diagnosis& diagnosis, const FailedLink& link) {
  const Build& build = diagnosis.build();
  const LinkErrors errors = link.undefined(Owner::kUser);
  const bool follows_from_other_errors = any(link.errors, [](const LinkError& error) {
    return error.kind == LinkError::Kind::kNoLibrary || error.owner == Owner::kFatbin ||
           error.owner == Owner::kMain;
  });
  if (follows_from_other_errors || diagnosis.has("library-order")) return;
  if (explain_hidden_kernels(diagnosis, link)) return;
  if (errors.empty() || !may_involve_cuda(build, link) || has_forgotten_object(build, link)) return;

  const bool has_c_object = any(link.members->list, [](const Member& member) {
    return member.maker != nullptr && member.maker->tool() == Tool::kC &&
           member.maker->step() == Step::kCompile;
  });
  for (const LinkError& error : errors) {
    const Language caller = caller_language(link, error);
    if (!is_unmangled(error)) {
      if (caller == Language::kCuda && has_c_object) {
        diagnosis.suspect("c-cxx-linkage").shown_by(error.evidence);
      }
    } else if (caller == Language::kFortran ||
               (caller != Language::kC && ends_with(error.name, "_"))) {
      diagnosis.suspect("fortran-name-mangling").shown_by(error.evidence);
    } else if (caller == Language::kC || (caller == Language::kCxx && link.command != nullptr)) {
      diagnosis.suspect("c-cxx-linkage").shown_by(error.evidence);
    }
  }
}

}  // namespace doctor
