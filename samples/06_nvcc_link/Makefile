# CUDA dynamic parallelism with MPI, built by nvcc alone. Copy this file beside your sources: make run
TARGET   = reduce
BUILD    = build
SRC_DIRS = .              # searched with their subfolders; or list the files in SRCS
EXCLUDE  = minimal build  # files and folders to leave out
INCLUDES = . include inc $(filter-out .,$(SRC_DIRS)) ../..

NVCC   ?= $(or $(realpath $(shell command -v nvcc;)),$(or $(CUDA_HOME),/usr/local/cuda)/bin/nvcc)
MPICXX ?= mpicxx
MPIRUN ?= $(filter-out ./,$(dir $(MPICXX)))mpirun$(suffix $(MPICXX))
# Build for ARCH, as in ARCH="80 90"; or else for this machine's GPUs, or the toolkit's oldest.
ARCHS := $(sort $(subst .,,$(or $(filter-out native x86_64 aarch64,$(ARCH:sm_%=%)), \
           $(shell nvidia-smi --query-gpu=compute_cap --format=csv 2>&1 | grep '^[0-9]'), \
           $(shell $(NVCC) --list-gpu-code | cut -c 4- | sort -n | head -n 1))))
# Toolkits keep their libraries in different folders, so ask nvcc.
CUDA_LIB := $(shell $(NVCC) -dryrun -E -x cu /dev/null 2>&1 | sed -n 's/"//g; s/.*LIBRARIES=.*-L//p')
# Ask the MPI wrapper what it would add. One that does not tell, such as Cray's, becomes nvcc's compiler.
MPI := $(or $(shell $(MPICXX) -show 2>/dev/null | grep -oE ' -([ILl]|Wl,|Xlinker |pthread)\S*'), \
         -ccbin $(MPICXX))

FIND  = find -L $(or $(SRCS),$(SRC_DIRS)) $(patsubst %,-samefile % -prune -o,$(wildcard $(EXCLUDE))) \
  -name '.[!.]*' -prune -o -regex '.*\.\(cu\|cpp\|cc\|cxx\|c\)' -exec realpath --relative-base=. {} +
OBJ  := $(or $(shell echo '$(BUILD)/$(TARGET)' | grep -v '[*?[ ]'),$(error BUILD/TARGET is no plain name)).obj
OBJS := $(patsubst %,$(OBJ)/%.o,$(sort $(shell $(FIND))))
FLAGS = $(if $(filter 1 yes on true,$(DEBUG)),-g,-O3) -MMD -MP $(addprefix -I,$(wildcard $(INCLUDES)))
GPU   = $(foreach a,$(ARCHS),-gencode arch=compute_$a,code=[sm_$a,compute_$a]) $(if $(filter -g,$(FLAGS)),-G)
# nvcc splits -DLIST=1,2 at the comma unless that is escaped, and rejects -pthread unless told to pass it on.
escape   = $(shell printf '%s\n' $1 | sed 's/,/\\,/g; s/[^-=./_[:alnum:]]/\\&/g')
for_host = $(addprefix -Xcompiler=,$(call escape,$1))
WITH_MPI = -forward-unknown-to-host-compiler $(MPI)
CUDA_FLAGS = $(FLAGS) $(call escape,$(CPPFLAGS)) $(NVCCFLAGS)
LINKED = $(patsubst -L%,%/*.a,$(shell echo $(LDFLAGS) $(LDLIBS) | sed 's/,/ /g; s/-L /-L/g')) # .a files relink

all: $(BUILD)/$(TARGET)

# 1. Compile. -dc makes the device code relocatable, which a kernel needs to launch a kernel.
$(OBJ)/%.cu.o: %.cu
	$(NVCC) $(GPU) $(WITH_MPI) -std=c++17 --extended-lambda $(CUDA_FLAGS) -dc $< -o $@
$(OBJ)/%.c.o: %.c
	$(NVCC) $(GPU) $(WITH_MPI) $(CUDA_FLAGS) $(call for_host,$(CFLAGS)) -c $< -o $@
$(OBJ)/%.o: %
	$(NVCC) $(GPU) $(WITH_MPI) -std=c++17 $(CUDA_FLAGS) $(call for_host,$(CXXFLAGS)) -c $< -o $@

# 2 and 3. nvcc runs the device link (-dlink) by itself, and then the host link.
$(BUILD)/$(TARGET): $(OBJS) $(wildcard $(filter %.a,$(LINKED)))
	$(NVCC) $(GPU) $(NVCCFLAGS) -Xnvlink -Werror,-suppress-stack-size-warning -cudart shared $(OBJS) \
	  $(foreach d,$(filter-out /usr/lib64 /usr/lib/%-gnu,$(CUDA_LIB)),-L$d -Wl,-rpath,$d) \
	  $(LDFLAGS) $(LDLIBS) $(WITH_MPI) -lcudadevrt -lcudart -lstdc++fs -pthread -o $@

run: all  # Open MPI refuses root, and more ranks than cores, unless told. Other MPIs ignore this.
	OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
	PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	$(MPIRUN) $(MPIRUN_FLAGS) -n $(or $(NP),2) $(WRAP) $(BUILD)/$(TARGET) $(ARGS)
clean:
	if ls '$(OBJ)'/*.flags >/dev/null 2>&1; then rm -r '$(OBJ)' && rm -f '$(BUILD)/$(TARGET)'; fi

# A changed header rebuilds. So do other tools, flags or sources, whose checksum names a stamp file.
SETTINGS = $(NVCC) $(CUDA_LIB) $(MPICXX) $(MPI) $(GPU) $(CUDA_FLAGS) $(LDLIBS) \
  $(foreach kind,NVCC_APPEND_ NVCC_PREPEND_ CXX C LD,$(kind)=$($(kind)FLAGS))
STAMP := $(OBJ)/$(shell { echo '$(subst ',:,$(SETTINGS))'; $(FIND) | sort; } | cksum | tr ' ' -).flags
$(OBJS): $(STAMP)
$(STAMP): $(MAKEFILE_LIST)
	$(if $(wildcard $(OBJ)/*.flags),,$(foreach f,$(wildcard $(OBJ) $(OBJ:.obj=)),$(error $f is in the way)))
	@rm -f '$(OBJ)'/*.flags && mkdir -p $(sort $(dir $@ $(OBJS))) && touch $@
-include $(OBJS:.o=.d)
UNKNOWN = $(foreach s,CUDA_SRCS GENERATED OPENMP CUDART SANITIZER CHECK_NP CHECK_ARGS,$(if $($s),$s)) \
  $(filter check sanitize help compile_commands.json,$(MAKECMDGOALS)) $(wildcard config.mk)
$(foreach s,$(UNKNOWN) $(findstring *,$(subst %,*,$(EXCLUDE))),$(error $s needs template/Makefile))
unexport INCLUDES  # nvcc reads this name too.
.PHONY: all run clean
