cmake_minimum_required(VERSION 3.25)
project(hello LANGUAGES C CXX CUDA)
find_package(MPI REQUIRED COMPONENTS C)
find_package(CUDAToolkit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu *.cpp *.c)
list(FILTER sources EXCLUDE REGEX /CMakeFiles/)

add_executable(hello ${sources})
target_include_directories(hello PRIVATE . include)
target_compile_features(hello PRIVATE cxx_std_17 cuda_std_17)
target_compile_definitions(hello PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(hello PRIVATE MPI::MPI_C CUDA::cudart)

# Separable compilation is -dc and -dlink, and brings -lcudadevrt.
set_target_properties(hello PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared)
