// The corrections that the rules prescribe. Each takes the command that failed, or its link.
#pragma once

#include <string>
#include <vector>

#include "repair.hpp"

namespace doctor {

// ---- Compile steps and flags (remedies_flags.cpp) ----

void add_flags(Repair& repair, const Command& command, const Words& flags);
void add_flags_to_objects(Repair& repair, const Command& link, const Words& flags);  // nvcc's only
void compile_as_cuda(Repair& repair, const Command& compile);
void compile_relocatable(Repair& repair, const Command& compile);
void use_host_compiler(Repair& repair, const Command& nvcc, int newest_gcc);
void use_nvcc_of(Repair& repair, const Command& link);
void copy_architectures(Repair& repair, const Command& command, const Command* model);
void drop_architectures(Repair& repair, const Command& nvcc, int lowest, int highest, int fallback);
void cap_registers(Repair& repair, const Command& link, int registers);
void make_position_independent(Repair& repair, const Command& link);
void respell(Repair& repair, const Command& command, const std::string& from,
             const std::string& to);
void remove_dlto(Repair& repair, const Command& nvcc);

// ---- The device link (remedies_device_link.cpp) ----

// One device link for all the link's device code, in place of whatever it had. The errors may tell
// of archives and device-link objects where the commands do not.
void redo_device_link(Repair& repair, const Command& link, const LinkErrors& errors);
void ensure_device_link(Repair& repair, const Command& compile);
void leave_to_library(Repair& repair, const Command& program, const Strings& objects,
                      const Command* library);
void turn_into_device_link(Repair& repair, const Command& nvcc_link);
void use_objects_of(Repair& repair, const Command& link, const Command* shared_library);
void add_objects(Repair& repair, const Command& link, const Strings& objects);

// ---- Libraries (remedies_libraries.cpp) ----

void add_library(Repair& repair, const Command& link, const std::string& name);
void remove_library(Repair& repair, const Command& link, const std::string& name);
void put_libraries_last(Repair& repair, const Command& link);
void group_archives(Repair& repair, const Command& link);
void use_toolkit_libraries(Repair& repair, const Command& link);
void add_toolkit_headers(Repair& repair, const Command& compile);
void add_driver_library(Repair& repair, const Command& link);
void add_runtime_path(Repair& repair, const Command& link);
void bind_symbolically(Repair& repair, const Command& library);

// ---- MPI (remedies_mpi.cpp) ----

void use_mpi_wrapper(Repair& repair, const Command& command);
void link_as_fortran(Repair& repair, const Command& link);
void link_with_mpi_of(Repair& repair, const Command& link, const Command* compile);
void skip_mpi_cxx_bindings(Repair& repair, const Command& link, const LinkErrors& errors);
void add_launcher_flag(Repair& repair, const Command& launcher, const std::string& flag);

}  // namespace doctor
