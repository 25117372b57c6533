# Launch a parent with cudaLaunchKernel, from a file that mpicxx compiles. To try it: make run
TARGET   = mandelbrot
BUILD    = build
SRC_DIRS = .              # searched with their subfolders; or list the files in SRCS
EXCLUDE  = minimal build  # files and folders to leave out
INCLUDES = . include inc $(filter-out .,$(SRC_DIRS)) ../..

NVCC   ?= $(or $(realpath $(shell command -v nvcc;)),$(or $(CUDA_HOME),/usr/local/cuda)/bin/nvcc)
MPICXX ?= mpicxx
MPICC  ?= $(filter-out ./,$(dir $(MPICXX)))mpicc$(suffix $(MPICXX))
MPIRUN ?= $(filter-out ./,$(dir $(MPICXX)))mpirun$(suffix $(MPICXX))
# Build for ARCH, as in ARCH="80 90"; or else for this machine's GPUs, or the toolkit's oldest.
ARCHS := $(sort $(subst .,,$(or $(filter-out native x86_64 aarch64,$(ARCH:sm_%=%)), \
           $(shell nvidia-smi --query-gpu=compute_cap --format=csv 2>&1 | grep '^[0-9]'), \
           $(shell $(NVCC) --list-gpu-code | cut -c 4- | sort -n | head -n 1))))
# Toolkits and MPIs keep their files in different folders, so ask them.
CUDA_INC := $(shell $(NVCC) -dryrun -E -x cu /dev/null 2>&1 | sed -n 's/.*[ _]INCLUDES=//p')
CUDA_LIB := $(shell $(NVCC) -dryrun -E -x cu /dev/null 2>&1 | sed -n 's/"//g; s/.*LIBRARIES=.*-L//p')
MPI      := $(shell exec 2>/dev/null; $(MPICXX) -show || $(MPICXX) --cray-print-opts=cflags)
PNG := $(shell $(MPICXX) $(CPPFLAGS) -M -include png.h -x c++ /dev/null >/dev/null 2>&1 && echo 1)
LIBPNG = $(if $(filter 1 yes on true,$(PNG)),-DHAVE_LIBPNG -lpng)  # for pictures, if found; PNG=0 goes without
FIND  = find -L $(or $(SRCS),$(SRC_DIRS)) $(patsubst %,-samefile % -prune -o,$(wildcard $(EXCLUDE))) \
  -name '.[!.]*' -prune -o -regex '.*\.\(cu\|cpp\|cc\|cxx\|c\)' -exec realpath --relative-base=. {} +
OBJ  := $(or $(shell echo '$(BUILD)/$(TARGET)' | grep -v '[*?[ ]'),$(error BUILD/TARGET is no plain name)).obj
OBJS := $(patsubst %,$(OBJ)/%.o,$(sort $(shell $(FIND))))
FLAGS = $(if $(filter 1 yes on true,$(DEBUG)),-g,-O3) -MMD -MP $(addprefix -I,$(wildcard $(INCLUDES)))
GPU   = $(foreach a,$(ARCHS),-gencode arch=compute_$a,code=[sm_$a,compute_$a]) $(if $(filter -g,$(FLAGS)),-G)
CUDA_FLAGS = -std=c++17 --extended-lambda -forward-unknown-to-host-compiler $(FLAGS) $(filter -I%,$(MPI)) \
  $(shell printf '%s\n' $(CPPFLAGS) | sed 's/,/\\,/g; s/[^-=./_[:alnum:]]/\\&/g') # or nvcc splits -DA=1,2
LINKED = $(patsubst -L%,%/*.a,$(shell echo $(LDFLAGS) $(LDLIBS) | sed 's/,/ /g; s/-L /-L/g')) # .a files relink
all: $(BUILD)/$(TARGET)

# 1. Compile. nvcc sees only the kernels. mpicxx gets the toolkit's headers, for cudaLaunchKernel.
$(OBJ)/%.cu.o: %.cu
	$(NVCC) $(GPU) $(CUDA_FLAGS) $(NVCCFLAGS) -dc $< -o $@
$(OBJ)/%.c.o: %.c
	$(MPICC) $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(CFLAGS) -c $< -o $@
$(OBJ)/%.o: %
	$(MPICXX) -std=c++17 $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(filter -D%,$(LIBPNG)) $(CXXFLAGS) -c $< -o $@

# 2. Link the device code, which kernels that launch kernels still need. -Werror stops at another GPU.
$(OBJ)/dlink.o: $(filter %.cu.o,$(OBJS)) $(wildcard $(filter %.a,$(LDLIBS)))
	$(NVCC) $(GPU) $(NVCCFLAGS) -Xnvlink -Werror,-suppress-stack-size-warning -dlink $^ -o $@

# 3. Link the program. The CUDA libraries come after every object. GCC 8 needs -lstdc++fs.
$(BUILD)/$(TARGET): $(OBJS) $(OBJ)/dlink.o $(wildcard $(filter %.a,$(LINKED)))
	$(MPICXX) $(foreach d,$(filter-out /usr/lib64 /usr/lib/%-gnu,$(CUDA_LIB)),-L$d -Wl,-rpath,$d) \
	  $(filter %.o,$^) $(LDFLAGS) $(LDLIBS) $(filter -l%,$(LIBPNG)) -lcudadevrt -lcudart -lstdc++fs -pthread -o $@

run: all  # Open MPI refuses root, and more ranks than cores, unless told. Other MPIs ignore this.
	OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
	PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	$(MPIRUN) $(MPIRUN_FLAGS) -n $(or $(NP),2) $(WRAP) $(BUILD)/$(TARGET) $(ARGS)
clean:
	if ls '$(OBJ)'/*.flags >/dev/null 2>&1; then rm -r '$(OBJ)' && rm -f '$(BUILD)/$(TARGET)'; fi

# A changed header rebuilds. So do other tools, flags or sources, whose checksum names a stamp file.
SETTINGS = $(NVCC) $(CUDA_LIB) $(MPICXX) $(MPICC) $(MPI) $(GPU) $(CUDA_FLAGS) $(LDLIBS) $(PNG) \
  $(foreach kind,NVCC NVCC_APPEND_ NVCC_PREPEND_ CXX C LD,$(kind)=$($(kind)FLAGS))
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
