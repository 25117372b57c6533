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

bool is_template(const LinkError& error) {
  return contains(before(error.name, "("), "<");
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

// True if it has explained the errors.
bool explain_hidden_kernels(Diagnosis& diagnosis, const FailedLink& link,
                            const LinkErrors& undefined) {
  const std::vector<Evidence>& warnings =
      diagnosis.build().log().lines_with(Clue::kTemplateStubWarning);
  const LinkErrors hidden =
      filter(link.of_kind(LinkError::Kind::kHidden),
             [](const LinkError& error) { return error.owner == Owner::kUser; });
  LinkErrors errors = undefined;
  append(errors, hidden);
  errors = filter(errors, [&](const LinkError& error) {
    return caller_language(link, error) == Language::kCuda;
  });
  if (errors.empty()) return false;
  const LinkErrors templates = filter(errors, is_template);
  const Member* caller = link.members->find(errors.front().place);
  const bool relocatable = caller != nullptr && caller->is_relocatable();
  const std::vector<Member> libraries = filter(link.members->list, [](const Member& member) {
    return member.maker != nullptr && member.maker->makes_shared_library();
  });

  // gold and mold do not say that a symbol is hidden.
  const bool said_hidden = !hidden.empty();
  const bool gnu_ld = contains(errors.front().evidence.text, " `");
  if (!templates.empty() &&
      (!warnings.empty() || (said_hidden && !(relocatable && !libraries.empty())))) {
    Verdict& verdict = diagnosis.conclude("cuda13-template-stub", !warnings.empty());
    verdict.shown_by(templates).shown_by(hidden);
    if (!warnings.empty()) verdict.shown_by(warnings.front());
    verdict.repair(add_flags_to_objects, link.command, Words{"-static-global-template-stub=false"});
    return true;
  }
  if (!said_hidden && (gnu_ld || libraries.empty())) return false;

  const Words visible = {"-device-entity-has-hidden-visibility=false"};
  Verdict& verdict =
      diagnosis.conclude("cuda13-hidden-visibility", said_hidden && !libraries.empty());
  verdict.shown_by(errors).shown_by(hidden).shown_by(link.command);
  for (const Member& library : libraries) {
    verdict.repair(add_flags_to_objects, library.maker, visible);
  }
  if (!libraries.empty()) verdict.repair(add_flags_to_objects, link.command, visible);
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
  if (explain_hidden_kernels(diagnosis, link, errors)) return;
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
