# CUDA dynamic parallelism in a shared library, and an MPI program that needs no CUDA to use it.
# Copy this file beside your sources: make run, make lib or make install
TARGET   = nqueens
BUILD    = build
SRC_DIRS = .              # searched with their subfolders; or list the files in SRCS
EXCLUDE  = minimal build  # files and folders to leave out
INCLUDES = . include inc $(filter-out .,$(SRC_DIRS)) ../..

LIBRARY  = dfs
VERSION  = 1.0.0
LIB_SRCS = lib/%  # the library is these and all CUDA sources; the rest is the program
EXPORTS  = $(or $(shell cat exports.txt 2>/dev/null),[!_]* _Z*)  # or else your names, and none of CUDA's
HEADERS  = $(wildcard include/*.h include/*.hpp)
PREFIX  ?= /usr/local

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

FIND  = find -L $(or $(SRCS),$(SRC_DIRS)) $(patsubst %,-samefile % -prune -o,$(wildcard $(EXCLUDE))) \
  -name '.[!.]*' -prune -o -regex '.*\.\(cu\|cpp\|cc\|cxx\|c\)' -exec realpath --relative-base=. {} +
OBJ  := $(or $(shell echo '$(BUILD)/$(TARGET)' | grep -v '[*?[ ]'),$(error BUILD/TARGET is no plain name)).obj
OBJS := $(patsubst %,$(OBJ)/%.o,$(sort $(shell $(FIND))))
LIB_OBJS := $(filter %.cu.o $(patsubst %,$(OBJ)/%.o,$(subst *,%,$(LIB_SRCS:./%=%))),$(OBJS))
SO     = lib$(LIBRARY).so
SONAME = $(SO).$(firstword $(subst ., ,$(VERSION)))
FILES  = $(addprefix $(BUILD)/,$(sort $(SO) $(SONAME) $(SO).$(VERSION)))
FLAGS = $(if $(filter 1 yes on true,$(DEBUG)),-g,-O3) -MMD -MP $(addprefix -I,$(wildcard $(INCLUDES)))
GPU   = $(foreach a,$(ARCHS),-gencode arch=compute_$a,code=[sm_$a,compute_$a]) $(if $(filter -g,$(FLAGS)),-G)
CUDA_FLAGS = -std=c++17 --extended-lambda -forward-unknown-to-host-compiler $(FLAGS) $(filter -I%,$(MPI)) \
  $(shell printf '%s\n' $(CPPFLAGS) | sed 's/,/\\,/g; s/[^-=./_[:alnum:]]/\\&/g') # or nvcc splits -DA=1,2
LINKED = $(patsubst -L%,%/*.a,$(shell echo $(LDFLAGS) $(LDLIBS) | sed 's/,/ /g; s/-L /-L/g')) # .a files relink

all: $(BUILD)/$(TARGET)
lib: $(BUILD)/$(SO).$(VERSION)

# 1. Compile the library: position-independent, and with -dc, which lets kernels launch kernels.
$(OBJ)/%.cu.o: %.cu
	$(NVCC) $(GPU) $(CUDA_FLAGS) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@
$(filter %.c.o,$(LIB_OBJS)): $(OBJ)/%.o: %
	$(CC) $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(CFLAGS) -fPIC -c $< -o $@
$(filter-out %.c.o %.cu.o,$(LIB_OBJS)): $(OBJ)/%.o: %
	$(CXX) -std=c++17 $(FLAGS) $(CPPFLAGS) $(CUDA_INC) $(CXXFLAGS) -fPIC -c $< -o $@

# 2. Link the device code, for the same GPUs, and with -fPIC again.
$(OBJ)/dlink.o: $(filter %.cu.o,$(OBJS)) $(wildcard $(filter %.a,$(LDLIBS)))
	$(NVCC) $(GPU) $(NVCCFLAGS) -Xcompiler -fPIC -Xnvlink -Werror,-suppress-stack-size-warning -dlink $^ -o $@

# 3. Link the library. It has its own copy of the device runtime, and if two libraries export theirs,
# only one can launch. The version script and --exclude-libs hide ours; -Bsymbolic keeps our calls in.
$(BUILD)/$(SO).$(VERSION): $(LIB_OBJS) $(OBJ)/dlink.o $(wildcard $(filter %.a,$(LINKED)))
	echo '{ global: $(EXPORTS:=;) local: *; };' > $(OBJ)/exports.map
	$(CXX) -shared $(filter %.o,$^) \
	  $(foreach d,$(filter-out /usr/lib64 /usr/lib/%-gnu,$(CUDA_LIB)),-L$d -Wl,-rpath,$d) \
	  -Wl,--version-script,$(OBJ)/exports.map,--exclude-libs,ALL,-Bsymbolic,--no-undefined,-soname,$(SONAME) \
	  $(LDFLAGS) $(LDLIBS) -lcudadevrt -lcudart$(if $(filter static,$(CUDART)),_static -ldl -lrt) -pthread -o $@
	$(foreach link,$(filter-out $(@F),$(SONAME) $(SO)),ln -sf $(@F) $(BUILD)/$(link);)

# 4. Build the program as any user would. Only conda's linker needs to be told where libcudart is.
$(OBJ)/%.c.o: %.c
	$(MPICC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
$(OBJ)/%.o: %
	$(MPICXX) -std=c++17 $(FLAGS) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@
$(BUILD)/$(TARGET): $(filter-out $(LIB_OBJS),$(OBJS)) $(BUILD)/$(SO).$(VERSION)
	$(MPICXX) $^ -Wl,-rpath,'$$ORIGIN' -Wl,-rpath-link,$(CUDA_LIB) $(LDFLAGS) $(LDLIBS) -lstdc++fs -pthread -o $@

# 5. Install the library and its headers. Then: cc app.c $(pkg-config --cflags --libs dfs)
install: TO = $(DESTDIR)$(abspath $(PREFIX))
install: lib
	$(if $(filter-out 1,$(words $(PREFIX)))$(filter ~%,$(PREFIX)),$(error PREFIX must be one path, with no ~))
	install -d '$(TO)/include' '$(TO)/lib/pkgconfig' && cp -P --remove-destination $(FILES) '$(TO)/lib'
	$(if $(strip $(HEADERS)),install -m 644 $(HEADERS) '$(TO)/include')
	printf '%s\n' 'prefix=$(abspath $(PREFIX))' 'libdir=$${prefix}/lib' 'Name: $(LIBRARY)' \
	  'Description: $(SO)' 'Version: $(VERSION)' 'Cflags: -I$${prefix}/include' \
	  'Libs: -L$${libdir} -Wl,-rpath,$${libdir} -l$(LIBRARY)' > '$(TO)/lib/pkgconfig/$(LIBRARY).pc'

run: all  # Open MPI refuses root, and more ranks than cores, unless told. Other MPIs ignore this.
	OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
	PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	$(MPIRUN) $(MPIRUN_FLAGS) -n $(or $(NP),2) $(WRAP) $(BUILD)/$(TARGET) $(ARGS)
clean:
	if ls '$(OBJ)'/*.flags >/dev/null 2>&1; then rm -r '$(OBJ)' && rm -f '$(BUILD)/$(TARGET)' $(FILES:%='%'); fi

# A changed header rebuilds. So do other tools, flags or sources, whose checksum names a stamp file.
SETTINGS = $(NVCC) $(CUDA_LIB) $(MPICXX) $(MPICC) $(MPI) $(GPU) $(CUDA_FLAGS) $(LDLIBS) \
  $(foreach kind,NVCC NVCC_APPEND_ NVCC_PREPEND_ CXX C LD,$(kind)=$($(kind)FLAGS)) \
  $(CC) $(CXX) $(CUDART) $(FILES) $(LIB_SRCS) $(EXPORTS)
STAMP := $(OBJ)/$(shell { echo '$(subst ',:,$(SETTINGS))'; $(FIND) | sort; } | cksum | tr ' ' -).flags
$(OBJS): $(STAMP)
$(STAMP): $(MAKEFILE_LIST)
	$(if $(wildcard $(OBJ)/*.flags),,$(foreach f,$(wildcard $(OBJ) $(OBJ:.obj=)),$(error $f is in the way)))
	@rm -f '$(OBJ)'/*.flags && mkdir -p $(sort $(dir $@ $(OBJS))) && touch $@
-include $(OBJS:.o=.d)

UNKNOWN = $(foreach s,CUDA_SRCS GENERATED OPENMP SANITIZER CHECK_NP CHECK_ARGS,$(if $($s),$s)) \
  $(filter check sanitize help compile_commands.json,$(MAKECMDGOALS)) $(wildcard config.mk)
$(foreach s,$(UNKNOWN) $(findstring *,$(subst %,*,$(EXCLUDE))),$(error $s needs template/Makefile))
unexport INCLUDES  # nvcc reads this name too.
.PHONY: all lib install run clean
