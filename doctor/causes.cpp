// To teach the doctor a cause, add a row with its messages and run
//   scripts/doctor index > docs/errors.md
// A proof() or hint() needs no other code.
#include "causes.hpp"

#include <stdexcept>
#include <string>

namespace doctor {
namespace {

constexpr Sign proof(std::string_view pattern) {
  return {Sign::Weight::kProof, pattern};
}

constexpr Sign hint(std::string_view pattern) {
  return {Sign::Weight::kHint, pattern};
}

constexpr Sign by_rule(std::string_view example) {
  return {Sign::Weight::kByRule, example};
}

// Messages with several causes.
constexpr Sign kNoRegistration =
    by_rule("undefined reference to `__cudaRegisterLinkedBinary_a840176b_9_kernel_cu_fbe442de'");
constexpr Sign kNoFatbin =
    by_rule("undefined reference to `__fatbinwrap_a840176b_9_kernel_cu_fbe442de'");
constexpr Sign kNoDeviceRuntime = by_rule(
    "undefined reference to `__fatbinwrap_f4510a67_22_cuda_device_runtime_cu_3ecce0c0_2317245'");
constexpr Sign kNoRuntime = by_rule("undefined reference to `__cudaRegisterFatBinary'");
constexpr Sign kNoDeviceFunction =
    by_rule("nvlink error   : Undefined reference to '_Z5twicei' in 'kernel.o'");
constexpr Sign kNoDeviceLaunch =
    by_rule("nvlink error   : Undefined reference to '__cudaCDP2LaunchDeviceV2' in 'kernel.o'");
constexpr Sign kArchNotFound =
    by_rule("nvlink warning : SM Arch ('sm_75') not found in 'kernel.o'");

}  // namespace

// clang-format off
const std::vector<Cause>& all_causes() {
  static const std::vector<Cause> causes = {
    // ---- Compiling ----

    {"missing-rdc", "01_three_step",
     "Code that launches kernels from the device, or that uses device code of another file, was "
     "compiled as a whole program, with plain -c.",
     "The nvcc command for that file has neither -dc nor -rdc=true.",
     "Compile it with -dc, and put a device link (nvcc -dlink) before the host link. In CMake, set "
     "CUDA_SEPARABLE_COMPILATION on the target.",
     {proof("kernel launch from __device__ or __global__ functions requires separate compilation "
            "mode"),
      proof("{ptxas fatal   : }Unresolved extern function '{_Z5twicei}'"),
      kNoDeviceFunction}},

    {"unsupported-arch", "04_multi_arch",
     "This toolkit cannot build the code for the architecture that was asked for. Old recipes say "
     "sm_35, which CUDA 12 dropped; CUDA 13 starts at sm_75.",
     "nvcc --list-gpu-code does not list it, or it is older than sm_35.",
     "Choose your GPU's architecture from nvcc --list-gpu-code, and give it to every nvcc step. A "
     "GPU older than that list needs an older toolkit.",
     {proof("{nvcc fatal   : }Unsupported gpu architecture '{sm_35}'"),
      proof("{nvcc fatal   : }Value '{sm_30}' is not defined for option 'gpu-{architecture}'"),
      proof("is only allowed on the compute_35 architecture or above")}},

    {"cdp1-unavailable-on-sm90", "02_c_driver",
     "Legacy dynamic parallelism, in which a kernel waits with cudaDeviceSynchronize, does not "
     "exist on sm_90 and later, whatever CUDA_FORCE_CDP1_IF_SUPPORTED says.",
     "The target is sm_90 or later, and the build uses CUDA 11 or defines "
     "CUDA_FORCE_CDP1_IF_SUPPORTED.",
     "Move the work after the wait into a kernel of its own, launched after the child on the same "
     "stream, or build only for architectures below sm_90.",
     {proof("Unsupported Function 'cudaDeviceSynchronize' on arch '{sm_90}' or higher"),
      hint("cudaErrorCdpVersionMismatch"),
      hint("unsupported interaction between different versions of CUDA Dynamic Parallelism")}},

    {"cdp2-device-sync-removed", "02_c_driver",
     "From CUDA 12 on, a kernel cannot call cudaDeviceSynchronize to wait for its children.",
     "nvcc --version says 12 or later, and CUDA_FORCE_CDP1_IF_SUPPORTED is not defined.",
     "Move the work after the wait into a kernel of its own, and launch that on "
     "cudaStreamTailLaunch, or after the child on the same stream. Below sm_90, "
     "-DCUDA_FORCE_CDP1_IF_SUPPORTED brings the old call back for now.",
     {proof("calling a __host__ function(\"cudaDeviceSynchronize{}\") from a {__global__} function"),
      proof("identifier \"cudaDeviceSynchronize\" is undefined in device code")}},

    {"cdp2-api-on-cuda11", "02_c_driver",
     "Tail launches and fire-and-forget launches came with CUDA 12. CUDA 11 does not have them, "
     "and CUDA_FORCE_CDP1_IF_SUPPORTED hides them.",
     "nvcc --version says 11, or that macro is defined.",
     "Use CUDA 12 or later without that macro. Or let one thread launch the child and then its "
     "continuation on the same stream, which works with every toolkit.",
     {proof("identifier \"cudaStreamTailLaunch\" is undefined"),
      proof("identifier \"cudaStreamFireAndForget\" is undefined")}},

    {"cuda-source-to-host-compiler", "07_no_chevrons",
     "CUDA code went to the host compiler, which knows neither threadIdx nor the launch syntax. "
     "nvcc, too, passes a .cpp or .c file straight on.",
     "The file has kernels or launches, and its name does not end in .cu or nvcc does not "
     "compile it.",
     "Compile the file with nvcc -x cu, or rename it to .cu. A host file can launch a kernel with "
     "cudaLaunchKernel.",
     {proof("'threadIdx' was not declared in this scope"),
      proof("'blockIdx' was not declared in this scope"),
      proof("'blockDim' was not declared in this scope"),
      proof("'__syncthreads' was not declared in this scope"),
      proof("'threadIdx' undeclared"),
      proof("'blockIdx' undeclared"),
      proof("use of undeclared identifier 'threadIdx'"),
      proof("use of undeclared identifier 'blockIdx'"),
      proof("'__global__' does not name a type"),
      proof("'__device__' does not name a type"),
      proof("'__host__' does not name a type"),
      proof("unknown type name '__global__'"),
      proof("unknown type name '__device__'"),
      proof("{kernel}.cu: file format not recognized"),
      proof("{g++: }warning: {kernel}.cu: linker input file unused"),
      by_rule("error: expected primary-expression before '<' token")}},

    {"mpi-header-not-found", "06_nvcc_link",
     "A file includes mpi.h, and its compiler does not know where MPI keeps its headers.",
     "The command uses no MPI wrapper and has no -I for MPI.",
     "Compile through the MPI wrapper (for nvcc, -ccbin mpicxx), or keep MPI calls out of .cu "
     "files.",
     {proof("{fatal error: }mpi.h: No such file or directory"),
      proof("{fatal error: }'mpi.h' file not found"),
      proof("cannot open source file \"mpi.h\""),
      proof("Cannot open module file 'mpi.mod'"),
      proof("Cannot open module file 'mpi_f08.mod'"),
      proof("{Cannot} open included file 'mpif.h'")}},

    {"cuda-header-not-found", "07_no_chevrons",
     "A host file includes a CUDA header. Only nvcc knows by itself where those are.",
     "The command is not nvcc's, and has no -I for the toolkit.",
     "Add -I with the toolkit's include folder: nvcc -dryrun prints it as INCLUDES.",
     {proof("{fatal error: }cuda_runtime.h: No such file or directory"),
      proof("{fatal error: }cuda_runtime_api.h: No such file or directory"),
      proof("fatal error: cuda.h: No such file or directory"),
      proof("{fatal error: }'cuda_runtime.h' file not found")}},

    {"host-flag-to-nvcc", "06_nvcc_link",
     "nvcc was given a flag of the host compiler or linker, such as MPI wrappers print.",
     "The option is one that g++ takes.",
     "Keep such flags for the host compiler's steps, pass them on with -Xcompiler or -Xlinker, or "
     "add -forward-unknown-to-host-compiler.",
     {proof("nvcc fatal{   }: Unknown option '{-Wl,-rpath,/opt/mpi/lib}'"),
      by_rule("nvcc fatal   : Unknown option '-pthread'")}},

    {"unsupported-host-compiler", "01_three_step",
     "The host compiler is newer than this toolkit accepts.",
     "g++ --version is above the limit that the message names.",
     "Give every nvcc step -ccbin with a compiler that it supports, or use a newer toolkit.",
     {proof("unsupported GNU version! gcc versions later than {11} are not supported"),
      proof("unsupported GNU version! gcc {4.9} and up are not supported"),
      proof("unsupported clang version!")}},

    // ---- The device link ----

    {"dlink-flag-omitted", "01_three_step",
     "The step meant as the device link lacks -dlink, so nvcc tries to make a whole program and "
     "finds no main.",
     "The failing command is nvcc's, and its output is an object file.",
     "Give that step -dlink.",
     {by_rule("undefined reference to `main'")}},

    {"device-link-missing-input", "03_multi_file",
     "An object with device code was not among the inputs of the device link.",
     "nm -C finds the symbol in an object or archive that the nvcc -dlink command does not name.",
     "Give every -dc object and archive to one nvcc -dlink, and the same ones to the host link.",
     {kNoDeviceFunction, kNoRegistration}},

    {"device-code-in-shared-lib", "08_static_lib",
     "The device linker does not read shared libraries, so a __device__ function inside one stays "
     "undefined.",
     "The function is defined in a source of a .so file.",
     "Put such functions in a static archive, or use their objects, and give that to both the "
     "device link and the host link.",
     {kNoDeviceFunction}},

    {"dlink-arch-mismatch", "04_multi_arch",
     "The device link ran for another architecture than the objects have, usually for want of "
     "-arch. It skips them with only a warning, and the program has no kernels to launch.",
     "The -dlink command's architecture flags differ from those of -dc. scripts/doctor inspect "
     "shows it in the program.",
     "Give -dlink the same architecture flags as -dc. -Xnvlink -Werror makes this a build error.",
     {kArchNotFound,
      hint("cudaErrorInvalidSource"),
      hint("device kernel image is invalid")}},

    {"object-arch-mismatch", "04_multi_arch",
     "The objects of one device link were compiled for different architectures.",
     "The -dc commands differ in their architecture flags, or an object is left from an earlier "
     "build.",
     "Compile every object, and run the device link, with the same architecture flags.",
     {kArchNotFound,
      by_rule("nvlink fatal   : Input file 'util.o' arch does not match target 'sm_80'")}},

    {"cudadevrt-lacks-arch", "04_multi_arch",
     "This toolkit's libcudadevrt.a has no code for the architecture, so device-side launches are "
     "undefined. The x86-64 library has none for sm_87, for one.",
     "cuobjdump -lelf libcudadevrt.a does not list the architecture.",
     "Drop that architecture, or use a toolkit whose libcudadevrt.a has it.",
     {kNoDeviceLaunch}},

    {"device-symbol-multiply-defined", "03_multi_file",
     "Several objects define one device function or variable, usually because a header defines it.",
     "The definition is in a header, or one source is linked twice.",
     "Make it inline or static, or define it in one .cu file and only declare it in the header.",
     {proof("nvlink error{   }: Multiple definition of '{_Z5twicei}' in '{b.o}'")}},

    {"regcount-mismatch", "04_multi_arch",
     "A kernel has a lower register cap than a separately compiled function that it calls.",
     "The kernel has __launch_bounds__, or its file alone has -maxrregcount.",
     "Compile the function's file with -maxrregcount at the kernel's cap, or lift that cap.",
     {proof("entry function '{_Z3usePi}' with max regcount of {32} calls function '{_Z5twicei}' "
            "with regcount of {139}")}},

    {"device-lto-mismatch", "09_device_lto",
     "The steps disagree about device link-time optimisation: objects that hold only its "
     "intermediate code need -dlto at the device link.",
     "-dlto or code=lto_ appears in some nvcc commands and not in the others.",
     "Give -dlto and one -arch to both the compile and the device link. With -gencode, compile "
     "with code=lto_80 in place of -dlto.",
     {proof("{nvlink fatal   : }LTO objects found, use -dlto"),
      proof("{nvcc fatal   : }'-dlto' conflicts with '-gencode'")}},

    {"device-lto-unavailable", "09_device_lto",
     "This toolkit's nvlink cannot load libnvvm, which device link-time optimisation needs.",
     "The same build passes without -dlto.",
     "Install the whole toolkit, or build without -dlto.",
     {proof("{nvlink fatal   : }elfLink linker library load error")}},

    // ---- The host link ----

    {"missing-device-link", "01_three_step",
     "An object compiled with -dc needs a registration function that only the device link makes, "
     "and the host link has no device-link object. mpicxx does not run that step by itself.",
     "The build has no nvcc -dlink, or the host link does not name its output.",
     "Run nvcc -dlink on the -dc objects and add its output to the host link. In CMake, set "
     "CUDA_RESOLVE_DEVICE_SYMBOLS on the target. For a shared library, -Wl,--no-undefined shows "
     "this at build time.",
     {kNoRegistration,
      by_rule("undefined symbol: __cudaRegisterLinkedBinary_a840176b_9_kernel_cu_fbe442de"),
      by_rule("undefined reference to "
              "`__cudaRegisterLinkedBinary_41_tmpxft_00003d5a_00000000_6_kernel_cpp1_ii_7a2b9c11'")}},

    {"stale-device-link", "03_multi_file",
     "The device-link object is older than the objects that it must register.",
     "A clean build passes.",
     "Run the device link again, and make its output depend on every -dc object.",
     {kNoRegistration, kNoFatbin}},

    {"dlink-archive-order", "08_static_lib",
     "The device-link object and the kernels' objects need each other, and the linker had finished "
     "with the archive that holds one before it met the other.",
     "One of them is in an archive that comes before the other in the host link.",
     "Name the device-link object as a plain object before the archives, or put the archives "
     "between -Wl,--start-group and -Wl,--end-group.",
     {kNoRegistration, kNoFatbin}},

    {"dlink-object-not-in-host-link", "03_multi_file",
     "An object went into the device link but not into the host link. The device-link object adds "
     "to the others; it does not replace them.",
     "The symbol holds the name of a .cu file whose object the host link lacks.",
     "Give the host link every object that the device link had.",
     {kNoFatbin}},

    {"multiple-device-links", "08_static_lib",
     "The host link has the output of two device links. Each that uses dynamic parallelism defines "
     "the registration function of the device runtime.",
     "The two definitions are in different device-link objects.",
     "Leave the libraries without a device link, and run one for the whole program. In CMake, turn "
     "CUDA_RESOLVE_DEVICE_SYMBOLS off for static libraries.",
     {by_rule("multiple definition of "
              "`__cudaRegisterLinkedBinary_f4510a67_22_cuda_device_runtime_cu_3ecce0c0_2317245'")}},

    {"missing-cudadevrt", "01_three_step",
     "The device-link object refers to the device runtime, and the link was not given that "
     "library.",
     "The link command has no -lcudadevrt.",
     "Add -lcudadevrt after the objects.",
     {kNoDeviceRuntime,
      by_rule("undefined reference to `__fatbinwrap_66_tmpxft_00002dac_00000000_12_"
              "cuda_device_runtime_compute_50_cpp1_ii_5f6993ef'"),
      by_rule("nvlink error   : Undefined reference to 'cudaLaunchDeviceV2' in 'kernel.o'"),
      kNoDeviceLaunch}},

    {"missing-cudart", "01_three_step",
     "The link lacks the CUDA runtime. nvcc adds it by itself; mpicxx does not.",
     "The link command has neither -lcudart nor -lcudart_static.",
     "Add -lcudart after the objects.",
     {kNoRuntime, by_rule("undefined reference to `cudaMalloc'")}},

    {"library-order", "01_three_step",
     "Libraries come before the objects that need them, and GNU ld has finished with a library "
     "once it has passed it. lld and mold hide this mistake.",
     "The link command names the libraries, but an object or archive follows them.",
     "Put the libraries after every object and archive: -lcudadevrt -lcudart last. In a Makefile "
     "they belong in LDLIBS, not LDFLAGS.",
     {kNoDeviceRuntime, kNoRuntime}},

    {"mixed-toolkits", "01_three_step",
     "The objects, nvcc and the libraries come from more than one CUDA toolkit.",
     "Linking with -Wl,--trace shows a libcudadevrt.a or libcudart outside the LIBRARIES folder "
     "that nvcc -dryrun prints, or an object is left from another toolkit.",
     "Rebuild everything with one nvcc, and put that nvcc's library folder before every other -L.",
     {kNoDeviceRuntime,
      by_rule("undefined reference to `__cudaLaunchKernel'"),
      proof("{nvlink fatal   : }Input file '{kernel.o}' newer than toolkit"),
      proof("{nvlink fatal   : }Input file '{kernel.o}' size does not match target '-m64'"),
      proof("{nvlink fatal   : }Input file '{kernel.o}' ABI version '{8}' is incompatible"),
      proof("CUDA compiler and CUDA toolkit headers are incompatible"),
      proof("{ptxas fatal   : }Unsupported .version {9.0}; current version is '{8.8}'"),
      hint("warning: libcudart.so.{12}, needed by {libk.so}, may conflict with libcudart")}},

    {"cuda-lib-dir-missing", "01_three_step",
     "The host linker does not know where the toolkit keeps its libraries.",
     "No -L names a folder that holds libcudadevrt.a.",
     "Add -L with the toolkit's library folder: nvcc -dryrun prints it as LIBRARIES. It is not "
     "always lib64.",
     {by_rule("cannot find -lcudadevrt"),
      by_rule("cannot find -lcudart"),
      by_rule("ld.lld: error: unable to find library -lcudart"),
      by_rule("mold: fatal: library not found: cudart"),
      proof("libcudadevrt.a: No such file or directory")}},

    {"cublas-device-removed", "01_three_step",
     "Old Makefiles for dynamic parallelism name libcublas_device, which CUDA 10 removed.",
     "The build mentions cublas_device, or a kernel calls cuBLAS.",
     "Drop that library. Code that really calls cuBLAS from a kernel must move the calls to the "
     "host.",
     {by_rule("cannot find -lcublas_device"),
      proof("libcublas_device.a: No such file or directory"),
      proof("No rule to make target '{/usr/local/cuda/lib64/}libcublas_device.a'"),
      proof("Could not open input file '{/usr/local/cuda/lib64/}libcublas_device.a'"),
      proof("CUDA_cublas_device_LIBRARY (ADVANCED)"),
      proof("calling a __host__ function(\"cublas{Sgemm_v2}\") from a {__global__} function")}},

    {"missing-libcuda", "01_three_step",
     "Names that start with cu, not cuda, belong to the driver's library, which -lcudart does not "
     "supply.",
     "The link command has no -lcuda, or the machine has no driver.",
     "Add -lcuda. Without a driver, link against the toolkit's stubs folder, and keep that folder "
     "out of the run-time path.",
     {by_rule("undefined reference to `cuInit'"), by_rule("cannot find -lcuda")}},

    {"missing-libstdcxx", "02_c_driver",
     "What nvcc generates is C++, and with CUDA 13 so is libcudadevrt.a. A link by mpicc or "
     "mpifort leaves the C++ runtime out.",
     "A C or Fortran compiler runs the link, without -lstdc++.",
     "Add -lstdc++ last, or link with mpicxx.",
     {by_rule("undefined reference to `__cxa_guard_acquire'"),
      by_rule("undefined reference to `__gxx_personality_v0'")}},

    {"missing-fpic", "05_shared_lib",
     "An object of a shared library is not position-independent. The device link compiles host "
     "code of its own, so it needs the flag too.",
     "The command that made the object in the message has no -fPIC.",
     "Pass -Xcompiler -fPIC to both nvcc -dc and nvcc -dlink.",
     {by_rule("can not be used when making a shared object; recompile with -fPIC")}},

    {"host-lto-fatbin-clash", "09_device_lto",
     "Host link-time optimisation (-flto) reached the CUDA objects, and merged their embedded "
     "device code, which has the same name in each.",
     "-flto is among the flags that nvcc passes to the host compiler.",
     "Keep -flto away from nvcc's steps; host files may keep it. Device code has its own flag, "
     "-dlto.",
     {proof("{Error: symbol `}fatbinData' is already defined")}},

    {"c-cxx-linkage", "02_c_driver",
     "A .cu file is C++, so its functions have mangled names, which are not the names that C asks "
     "for or defines.",
     "scripts/doctor inspect on the objects finds the function under its other name.",
     "Declare the function extern \"C\" in a header that the .cu file includes.",
     {by_rule("main.c:(.text+0x28): undefined reference to `launch'"),
      proof("did you mean to declare {launch(int*)} as extern \"C\"?"),
      proof("did you mean: extern \"C\" {launch}")}},

    {"fortran-name-mangling", "10_fortran_driver",
     "A Fortran caller asks for a name that the CUDA file does not define: Fortran adds an "
     "underscore, and C++ mangles.",
     "scripts/doctor inspect on the objects finds the function under another name.",
     "Give the Fortran interface bind(C, name=\"...\"), and declare the function extern \"C\".",
     {by_rule("main.f90:(.text+0x1e): undefined reference to `launch_'")}},

    {"cuda13-template-stub", "03_multi_file",
     "Without -dc, CUDA 13 makes the host stub of a kernel template local to its file, so no other "
     "file can launch it.",
     "The symbol is a kernel template, and nvcc --version says 13 or later.",
     "Compile every file that defines or launches it with -static-global-template-stub=false, or "
     "with -dc and a device link.",
     {by_rule("warning #20280-D: when \"-static-global-template-stub=true\" in whole program "
              "compilation mode"),
      proof("error{ #20280-D}: when \"-static-global-template-stub=true\""),
      by_rule("hidden symbol `_Z4fillIiEvPT_' isn't defined")}},

    {"cuda13-hidden-visibility", "05_shared_lib",
     "CUDA 13 gives kernels and device variables hidden visibility, so a program cannot launch a "
     "kernel of a shared library.",
     "nm shows the kernel in the library with a lower-case t, and nvcc --version says 13 or later.",
     "Launch the kernel from a host function inside the library, or compile both sides with "
     "-device-entity-has-hidden-visibility=false.",
     {by_rule("hidden symbol `_Z6kernelPi' isn't defined"),
      by_rule("ld.lld: error: undefined hidden symbol: kernel(int*)")}},

    {"missing-mpi-libs", "06_nvcc_link",
     "The link has no MPI libraries.",
     "No MPI wrapper runs the link, or not the wrapper of the program's language.",
     "Link with the MPI wrapper, or give nvcc -ccbin mpicxx. In CMake, link MPI::MPI_CXX.",
     {by_rule("undefined reference to `MPI_Init'"),
      by_rule("undefined reference to `mpi_init_'"),
      by_rule("cannot find -lmpi")}},

    {"mpi-cxx-bindings", "06_nvcc_link",
     "In Open MPI 4, mpi.h brings the old C++ bindings into every C++ file, and the link names "
     "only the C library. Open MPI 5 has no such bindings or library.",
     "The link has -lmpi or uses mpicc, and all that is missing is in namespace MPI.",
     "Compile with -DOMPI_SKIP_MPICXX, or link with mpicxx.",
     {by_rule("undefined reference to `MPI::Comm::Comm()'"),
      by_rule("undefined reference to `ompi_mpi_cxx_op_intercept'"),
      by_rule("cannot find -lmpi_cxx")}},

    {"mixed-mpi-build", "01_three_step",
     "The objects were compiled with one MPI and linked with another.",
     "The wrappers of the two steps print different folders for -show.",
     "Compile and link with the wrappers of one MPI, from a clean build.",
     {by_rule("undefined reference to `ompi_mpi_comm_world'"),
      hint("Failing at address: 0x440000{e8}"),  // Open MPI took MPICH's MPI_COMM_WORLD for a pointer
      hint("warning: libmpi.so.{40}, needed by {libk.so}, may conflict with libmpi")}},

    // ---- Loading ----

    {"cudart-not-on-loader-path", "01_three_step",
     "-L helps only the linker. When the program starts, the loader does not know where libcudart "
     "is.",
     "ldd on the program says that libcudart is not found.",
     "Record the folder with -Wl,-rpath, or link -lcudart_static.",
     {proof("{./app: error while loading shared libraries: }libcudart.so.{12}: cannot open shared "
            "object file"),
      proof("libcudart.so.{12} => not found"),
      proof("warning: libcudart.so.{12}, needed by {libk.so}, not found")}},

    {"device-link-interposed", "05_shared_lib",
     "Two parts of one process use dynamic parallelism, and both export the registration function "
     "of the device runtime. The loader binds both to the first, so the second never registers "
     "its kernels.",
     "scripts/doctor inspect on the program and its libraries shows it.",
     "Link each library with a version script that exports only its interface, or with "
     "-Wl,-Bsymbolic.",
     {hint("cudaErrorInvalidResourceHandle"), hint("invalid resource handle")}},

    {"rdc-object-linked-twice", "05_shared_lib",
     "One -dc object went into two device links of the same program, so some kernels are "
     "registered twice and others never.",
     "scripts/doctor inspect on the program and its libraries shows it.",
     "Let each -dc object belong to one device link: the library's or the program's.",
     {by_rule("multiple definition of `__cudaRegisterLinkedBinary_a840176b_9_kernel_cu_fbe442de'")}},

    {"stub-driver-loaded", "01_three_step",
     "The program loaded the toolkit's stub of libcuda, which is for linking only.",
     "A folder named stubs is in LD_LIBRARY_PATH or in the program's rpath.",
     "Take the stubs folder out of LD_LIBRARY_PATH and of every -rpath.",
     {proof("CUDA driver is a stub library"),
      proof("cudaErrorStubLibrary"),
      proof("CUDA_ERROR_STUB_LIBRARY")}},

    // ---- Launching ranks ----

    {"mpirun-mismatch", "01_three_step",
     "The launcher belongs to another MPI than the program, so each process runs alone as rank 0 "
     "of 1.",
     "mpirun --version names another MPI than ldd finds in the program.",
     "Launch with the mpirun that lies beside the mpicxx that built the program, and with that "
     "launcher's own options.",
     {by_rule("rank 0 of 1"),
      proof("the launcher belongs to another MPI"),
      proof("launcher not compatible with PMI{1} client"),
      proof("The application appears to have been direct launched using"),
      proof("{[mpiexec@node] }match_arg {(utils/args/args.c:163)}: unrecognized argument "
            "oversubscribe"),
      proof("{[mpiexec@node] }match_arg {(utils/args/args.c:163)}: unrecognized argument "
            "allow-run-as-root")}},

    {"mpirun-as-root", "01_three_step",
     "Open MPI refuses to run as root.",
     "id -u prints 0.",
     "Run as another user. In a container, pass --allow-run-as-root.",
     {proof("{mpirun }has detected an attempt to run as root")}},

    {"mpirun-no-slots", "01_three_step",
     "Open MPI refuses to start more ranks than it has slots, which by default are cores.",
     "The number of ranks is above the number of cores, or of the job's tasks.",
     "Ask for fewer ranks, or pass --oversubscribe.",
     {proof("There are not enough slots available in the system"),
      proof("All nodes which are allocated for this job are already filled")}},

    // ---- Running on the GPU ----

    {"driver-too-old", "01_three_step",
     "The driver is older than the toolkit that built the program. A machine with no driver at all "
     "gives the same error.",
     "nvidia-smi shows a lower CUDA version than nvcc --version, or does not run.",
     "Update or install the driver, or build with a toolkit that it supports. If only the PTX is "
     "refused, building for the GPU's own architecture is enough.",
     {proof("CUDA driver version is insufficient for CUDA runtime version"),
      proof("cudaErrorInsufficientDriver"),
      proof("the provided PTX was compiled with an unsupported toolchain"),
      proof("cudaErrorUnsupportedPtxVersion")}},

    {"no-kernel-image", "04_multi_arch",
     "The program has neither machine code for this GPU nor PTX that is old enough for it.",
     "nvidia-smi --query-gpu=compute_cap --format=csv names an architecture that the build does "
     "not.",
     "Add the GPU's architecture to both the compile and the device link.",
     {proof("no kernel image is available for execution on the device"),
      proof("cudaErrorNoKernelImageForDevice"),
      proof("CUDA_ERROR_NO_BINARY_FOR_GPU"),
      hint("named symbol not found"),
      hint("cudaErrorSymbolNotFound"),
      hint("invalid device function"),
      hint("cudaErrorInvalidDeviceFunction")}},

    {"pending-launch-limit", "03_multi_file",
     "More child launches were pending than the pool holds, 2,048 by default. The rest are lost, "
     "and only the parent kernel sees the error.",
     "cudaGetLastError in the parent kernel returns cudaErrorLaunchPendingCountExceeded.",
     "Keep small work in the parent and send the rest out in a few large launches, or raise "
     "cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit.",
     {proof("cudaErrorLaunchPendingCountExceeded"),
      proof("{launch failed because launch }would exceed cudaLimitDevRuntimePendingLaunchCount")}},

    {"cdp1-sync-depth-limit", "02_c_driver",
     "A kernel waited for its children at a greater depth than legacy dynamic parallelism reserves "
     "memory for.",
     "A kernel below the second level calls cudaDeviceSynchronize.",
     "Raise cudaLimitDevRuntimeSyncDepth with cudaDeviceSetLimit, or replace the wait with a "
     "continuation kernel.",
     {proof("cudaErrorSyncDepthExceeded"),
      proof("{cudaDeviceSynchronize failed because caller's }grid depth exceeds "
            "cudaLimitDevRuntimeSyncDepth")}},

    {"cdp-under-mps", "01_three_step",
     "The Multi-Process Service does not support dynamic parallelism.",
     "nvidia-cuda-mps-control is running, or the job asked for MPS.",
     "Run without MPS. Several ranks can still share a GPU, by time-slicing.",
     {proof("{is using CUDA Dynamic Parallelism, but }the current configuration, like MPS, does "
            "not support it"),
      proof("cudaErrorCdpNotSupported")}},

    {"mpi-not-cuda-aware", "03_multi_file",
     "A device pointer went to an MPI that can read only host memory.",
     "The crash is inside an MPI call on a cudaMalloc buffer. For Open MPI, ompi_info --all shows "
     "mpi_built_with_cuda_support as false.",
     "Copy messages through host memory, or use a CUDA-aware MPI with that support turned on.",
     {by_rule("Signal code: Invalid permissions (2)"),
      hint("Read -1, expected {4096}, errno = 14"),
      hint("process_vm_readv{}: Bad address"),
      hint("process_vm_readv{(pid=4242 length=4096) }failed: Bad address"),
      proof("GPU_SUPPORT_ENABLED is requested, but GTL library is not linked")}},

    // ---- The machine ----

    {"nvcc-not-found", "01_three_step",
     "nvcc is not installed, or not on the PATH.",
     "nvcc --version fails.",
     "Install the CUDA Toolkit or load its module, then put its bin folder on the PATH or set NVCC.",
     {proof("nvcc: command not found"),
      proof("nvcc: not found"),
      proof("nvcc: No such file or directory")}},

    {"mpi-not-found", "01_three_step",
     "MPI's compiler wrapper or launcher is not installed, or not on the PATH.",
     "mpicxx --version or mpirun --version fails.",
     "Install an MPI with its development files or load its module, or set MPICXX and MPIRUN.",
     {proof("mpicxx: command not found"),
      proof("mpicxx: not found"),
      proof("mpicxx: No such file or directory"),
      proof("mpirun: command not found"),
      proof("mpirun: not found"),
      proof("mpirun: No such file or directory")}},

    {"probe-failed", "01_three_step",
     "A step failed on the doctor's own small program, for a reason that the doctor does not know.",
     "scripts/doctor shows the step and its output.",
     "The fault is in this machine's tools, not in your project: start from the output of that "
     "step.",
     {}},
  };
  return causes;
}
// clang-format on

const Cause& cause_named(std::string_view id) {
  for (const Cause& cause : all_causes()) {
    if (cause.id == id) return cause;
  }
  throw std::logic_error("no cause is named " + std::string(id));
}

}  // namespace doctor
