# CUDA dynamic parallelism under a Fortran driver. Copy this file beside your sources: make run
TARGET   = quadtree
BUILD    = build
SRC_DIRS = .              # searched with their subfolders; or list the files in SRCS
EXCLUDE  = minimal build common/c/job.f90  # files and folders to leave out; main.f90 includes that one
INCLUDES = . include inc $(filter-out .,$(SRC_DIRS)) ../..
MODULE_FLAG = -J          # says where .mod files go; for ifx and nvfortran it is -module

NVCC   ?= $(or $(realpath $(shell command -v nvcc;)),$(or $(CUDA_HOME),/usr/local/cuda)/bin/nvcc)
MPICXX ?= mpicxx
MPICC  ?= $(filter-out ./,$(dir $(MPICXX)))mpicc$(suffix $(MPICXX))
MPIRUN ?= $(filter-out ./,$(dir $(MPICXX)))mpirun$(suffix $(MPICXX))
MPIFORT ?= $(dir $(shell command -v $(MPICXX);))mpifort$(suffix $(MPICXX))# never that of another MPI
# Build for ARCH, as in ARCH="80 90"; or else for this machine's GPUs, or the toolkit's oldest.
ARCHS := $(sort $(subst .,,$(or $(filter-out native x86_64 aarch64,$(ARCH:sm_%=%)), \
           $(shell nvidia-smi --query-gpu=compute_cap --format=csv 2>&1 | grep '^[0-9]'), \
           $(shell $(NVCC) --list-gpu-code | cut -c 4- | sort -n | head -n 1))))
# Toolkits and MPIs keep their files in different folders, so ask them.
CUDA_INC := $(shell $(NVCC) -dryrun -E -x cu /dev/null 2>&1 | sed -n 's/.*[ _]INCLUDES=//p')
CUDA_LIB := $(shell $(NVCC) -dryrun -E -x cu /dev/null 2>&1 | sed -n 's/"//g; s/.*LIBRARIES=.*-L//p')
MPI      := $(shell exec 2>/dev/null; $(MPICXX) -show || $(MPICXX) --cray-print-opts=cflags)
FIND  = find -L $(or $(SRCS),$(SRC_DIRS)) $(patsubst %,-samefile % -prune -o,$(wildcard $(EXCLUDE))) \
  -name '.[!.]*' -prune -o \( -regex '.*\.\(cu\|cpp\|cc\|cxx\|c\)' -o \
  -iregex '.*\.f\(\|or\|90\|95\|03\|08\)' \) -exec realpath --relative-base=. {} +
OBJ  := $(or $(shell echo '$(BUILD)/$(TARGET)' | grep -v '[*?[ ]'),$(error BUILD/TARGET is no plain name)).obj
OBJS := $(patsubst %,$(OBJ)/%.o,$(sort $(shell $(FIND))))
FORTRAN := $(patsubst $(OBJ)/%.o,%,$(filter-out %.cu.o %.cpp.o %.cc.o %.cxx.o %.c.o,$(OBJS)))
FLAGS = $(if $(filter 1 yes on true,$(DEBUG)),-g,-O3) -MMD -MP $(addprefix -I,$(wildcard $(INCLUDES)))
FLAGS += -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX  # mpifort does not link MPI's old C++ bindings.
F_FLAGS = $(filter -g -O3 -I%,$(FLAGS)) $(filter-out -W%,$(CPPFLAGS)) $(FFLAGS)
GPU   = $(foreach a,$(ARCHS),-gencode arch=compute_$a,code=[sm_$a,compute_$a]) $(if $(filter -g,$(FLAGS)),-G)
CUDA_FLAGS = -std=c++17 --extended-lambda -forward-unknown-to-host-compiler $(FLAGS) $(filter -I%,$(MPI)) \
  $(shell printf '%s\n' $(CPPFLAGS) | sed 's/,/\\,/g; s/[^-=./_[:alnum:]]/\\&/g') # or nvcc splits -DA=1,2
LINKED = $(patsubst -L%,%/*.a,$(shell echo $(LDFLAGS) $(LDLIBS) | sed 's/,/ /g; s/-L /-L/g')) # .a files relink
all: $(BUILD)/$(TARGET)

# 1. Compile. -dc makes the device code relocatable, which a kernel needs to launch a kernel.
$(OBJ)/%.cu.o: %.cu
	$(NVCC) $(GPU) $(CUDA_FLAGS) $(NVCCFLAGS) -dc $< -o $@
$(OBJ)/%.c.o: %.c
	$(MPICC) $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(CFLAGS) -c $< -o $@
$(OBJ)/%.o: %
	$(MPICXX) -std=c++17 $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(CXXFLAGS) -c $< -o $@
$(FORTRAN:%=$(OBJ)/%.o): $(OBJ)/%.o: %
	$(MPIFORT) $(F_FLAGS) $(MODULE_FLAG) $(OBJ) -c $< -o $@

# 2. Link the device code, for the same GPUs. -Werror stops at an object that was built for another.
$(OBJ)/dlink.o: $(filter %.cu.o,$(OBJS)) $(wildcard $(filter %.a,$(LDLIBS)))
	$(NVCC) $(GPU) $(NVCCFLAGS) -Xnvlink -Werror,-suppress-stack-size-warning -dlink $^ -o $@

# 3. Link the program. mpifort adds Fortran's libraries, but not the C++ runtime that CUDA needs.
$(BUILD)/$(TARGET): $(OBJS) $(OBJ)/dlink.o $(wildcard $(filter %.a,$(LINKED)))
	$(MPIFORT) $(foreach d,$(filter-out /usr/lib64 /usr/lib/%-gnu,$(CUDA_LIB)),-L$d -Wl,-rpath,$d) \
	  $(filter %.o,$^) $(FFLAGS) $(LDFLAGS) $(LDLIBS) -lcudadevrt -lcudart -lstdc++fs -lstdc++ -pthread -o $@

run: all  # Open MPI refuses root, and more ranks than cores, unless told. Other MPIs ignore this.
	OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
	PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	$(MPIRUN) $(MPIRUN_FLAGS) -n $(or $(NP),2) $(WRAP) $(BUILD)/$(TARGET) $(ARGS)
clean:
	if ls '$(OBJ)'/*.flags >/dev/null 2>&1; then rm -r '$(OBJ)' && rm -f '$(BUILD)/$(TARGET)'; fi

# A module must be compiled before the files that use it, and no compiler tells the order. So this awk
# program reads the sources, and prints a rule OBJECT:NEEDED for each use and each included file.
define SCAN
function scan(source, file,   line, text, statements, i) {
  while ((getline line < file) > 0) {
    sub(/[!\r].*/, "", line); text = text line;
    if (text ~ /&[ \t]*$$/) continue;
    gsub(/&[ \t]*&?/, "", text); gsub(/[():,<>"\047]|non_intrinsic|NON_INTRINSIC/, " ", text);
    for (i = split(text, statements, ";"); i > 0; --i) note(source, statements[i]);
    text = "";
  }
  close(file);
}
function note(source, text,   word, last, name, folders, count, i, file) {
  last = split(tolower(text), word); split(text, name);
  if (word[1] == "module" && last == 2) maker[word[2]] = source;
  if (word[1] == "submodule") maker[word[2] "@" word[last]] = source;
  if (word[1] == "submodule" && last == 4) word[2] = word[2] "@" word[3];
  if (word[1] == "submodule" || word[1] == "use") uses[source " " word[2]];
  if (word[1] !~ /^#?include$$/) return;
  file = source; sub(/[^\/]*$$/, ".", file); count = split(file " " includes, folders);
  for (i = 1; i <= count; ++i) if (system("test -f \047" (file = folders[i] "/" name[2]) "\047") == 0) break;
  if (i <= count && !seen[source, file]++) { print "@/" source ".o:" file; scan(source, file); }
}
BEGIN { for (i = 1; i < ARGC; ++i) scan(ARGV[i], ARGV[i]);
  for (use in uses) if (split(use, pair) && (made = maker[pair[2]]) && made != pair[1])
    print "@/" pair[1] ".o:@/" made ".o"; }
endef
ORDER := $(shell awk -v includes='$(patsubst -I%,%,$(filter -I%,$(F_FLAGS)))' '$(strip $(SCAN))' $(FORTRAN))
$(foreach rule,$(ORDER),$(eval $(subst @/,$(OBJ)/,$(rule))))

# A changed header rebuilds. So do other tools, flags or sources, whose checksum names a stamp file.
SETTINGS = $(NVCC) $(CUDA_LIB) $(MPICXX) $(MPICC) $(MPI) $(GPU) $(CUDA_FLAGS) $(LDLIBS) $(MPIFORT) \
  $(foreach kind,NVCC NVCC_APPEND_ NVCC_PREPEND_ CXX C F LD,$(kind)=$($(kind)FLAGS)) $(sort $(ORDER))
STAMP := $(OBJ)/$(shell { echo '$(subst ',:,$(SETTINGS))'; $(FIND) | sort; } | cksum | tr ' ' -).flags
$(OBJS): $(STAMP) | $(OBJ)/probe.o
$(OBJ)/probe.o: $(STAMP)  # Before anything is compiled, try the wrapper, and mpi_f08 if it is used.
	@echo '$(if $(shell grep -lis 'use.*mpi_f08' $(FORTRAN) /dev/null),use mpi_f08;) end' > $(OBJ)/.f90 && \
	  $(MPIFORT) -c $(OBJ)/.f90 -o $@ || ! echo 'unavailable: $(MPIFORT) lacks a Fortran compiler or mpi_f08'
$(STAMP): $(MAKEFILE_LIST)
	$(if $(wildcard $(OBJ)/*.flags),,$(foreach f,$(wildcard $(OBJ) $(OBJ:.obj=)),$(error $f is in the way)))
	@rm -f '$(OBJ)'/*.flags '$(OBJ)'/*mod && mkdir -p $(sort $(dir $@ $(OBJS))) && touch $@
-include $(OBJS:.o=.d)
UNKNOWN = $(foreach s,CUDA_SRCS GENERATED OPENMP CUDART SANITIZER CHECK_NP CHECK_ARGS,$(if $($s),$s)) \
  $(filter check sanitize help compile_commands.json,$(MAKECMDGOALS)) $(wildcard config.mk)
$(foreach s,$(UNKNOWN) $(findstring *,$(subst %,*,$(EXCLUDE))),$(error $s needs template/Makefile))
unexport INCLUDES  # nvcc reads this name too.
.PHONY: all run clean
