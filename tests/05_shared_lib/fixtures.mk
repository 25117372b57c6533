# Builds the tests' programs. It is read after the sample's Makefile, for the toolchain and the
# objects: make -C SAMPLE -f Makefile -f fixtures.mk OUT=FOLDER neighbours FOLDER/largest

HERE     := $(dir $(abspath $(lastword $(filter %fixtures.mk,$(MAKEFILE_LIST)))))
CDP_LIBS  = $(CUDA_LIB_FLAGS) -lcudadevrt $(CUDART_LIBS)
NEIGHBOUR = $(OUT)/neighbour.o $(OUT)/neighbour_dlink.o
LINK      = $(CXX) $(OUT)/together.o -L$(@D) -L$(OUT) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' -o $@

# libdfs beside other dynamic parallelism. OUT/ours has the sample's library, and OUT/usual has the
# same objects linked with a bare -shared.
neighbours: $(foreach recipe,ours usual,$(addprefix $(OUT)/$(recipe)/,dfs_first dfs_second in_executable))

$(OUT)/together.o: $(HERE)together.c
	$(CC) -c $< -o $@
$(OUT)/neighbour.o: $(HERE)neighbour.cu
	$(NVCC) $(CUDA_FLAGS) -dc $< -o $@
$(OUT)/neighbour_dlink.o: $(OUT)/neighbour.o
	$(NVCC) $(CUDA_FLAGS) -dlink $< -o $@
$(OUT)/libneighbour.so: $(NEIGHBOUR)
	$(CXX) -shared $^ $(CDP_LIBS) -o $@

$(OUT)/ours/$(SO): | $(OUT)/ours/.
	cp -P $(LIB_FILES) $(@D)
$(OUT)/usual/$(SO): | $(OUT)/usual/.
	$(CXX) -shared $(LIB_OBJS) $(CUDA_OBJS) $(OBJ)/dlink.o $(CDP_LIBS) -o $@

$(OUT)/%/dfs_first: $(OUT)/together.o $(OUT)/%/$(SO) $(OUT)/libneighbour.so
	$(LINK) -ldfs -lneighbour
$(OUT)/%/dfs_second: $(OUT)/together.o $(OUT)/%/$(SO) $(OUT)/libneighbour.so
	$(LINK) -lneighbour -ldfs
$(OUT)/%/in_executable: $(OUT)/together.o $(OUT)/%/$(SO) $(NEIGHBOUR)
	$(LINK) $(NEIGHBOUR) -ldfs $(CDP_LIBS)

$(OUT)/largest: $(HERE)largest.cpp
	$(CXX) -std=c++17 $(filter-out -MMD -MP,$(HOST_FLAGS)) $< $(LIB_OBJS) $(CUDA_OBJS) $(OBJ)/dlink.o $(CDP_LIBS) -o $@

# Two mistakes that the README warns of. Neither links.
$(OUT)/no_dlink.so: $(OUT)/neighbour.o
	$(CXX) -shared $< -Wl,--no-undefined $(CDP_LIBS) -o $@
$(OUT)/no_pic_dlink.so: $(OUT)/neighbour.o
	$(NVCC) $(GENCODE) -dlink $< -o $@.o
	$(CXX) -shared $< $@.o $(CDP_LIBS) -o $@
