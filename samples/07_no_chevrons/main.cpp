// Draws the Mandelbrot set by Mariani-Silver subdivision. mpicxx compiles this file, and nvcc never
// sees it; yet it holds both the MPI calls and the launches of the parent kernels.

#include <cuda_runtime.h>
#include <mpi.h>

#include <array>

#include "check.hpp"
#include "common/device_array.hpp"
#include "common/memory.hpp"
#include "common/output_file.hpp"
#include "common/program.hpp"
#include "common/progress.hpp"
#include "common/variant.hpp"
#include "kernels.hpp"
#include "picture.hpp"
#include "stream.hpp"
#include "subdivide.hpp"
#include "view.hpp"

namespace {

struct Settings {
  Size size{2048, 2048};
  View view{-0.75, 0, 2.5};
  int max_dwell = 512;
  Variant variant = Variant::tuned;
  std::string output;
  bool outline = false;
};

// kernel<<<blocks, kThreads, 0, stream>>>(arguments...), in plain C++. cudaLaunchKernel takes the
// arguments' addresses and checks neither their number nor their types. This signature does.
template <typename... Parameters>
void launch(void (*kernel)(Parameters...), int blocks, cudaStream_t stream,
            std::decay_t<Parameters>... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  CUDA_CHECK(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(blocks), dim3(kThreads),
                              addresses, /*sharedMem=*/0, stream));
}

// One rank's share of the picture on its GPU, and the three ways to draw it.
struct GpuPicture {
  Canvas canvas;
  int tiles = canvas.my_tiles();
  DeviceArray<int> dwells{canvas.my_pixels()};
  DeviceArray<CellQueue> queues = DeviceArray<CellQueue>(divide_up(tiles, kGroupTiles));
  LaunchMonitor monitor{};
  std::array<Stream, 8> streams{};

  void launch_tuned() {
    queues.fill_bytes(0);
    launch(tuned_parent, tiles, nullptr, canvas, dwells.data(), queues.data(), monitor.log());
  }

  void launch_plain() {
    for (int first = 0; first < tiles; first += kPlainBatch) {
      const int blocks = std::min(kPlainBatch, tiles - first);
      launch(plain_parent, blocks, nullptr, canvas, dwells.data(), first, monitor.log());
    }
  }

  void launch_flat() {
    queues.fill_bytes(0);
    for (int first = 0, group = 0; first < tiles; first += kGroupTiles, ++group) {
      const int blocks = std::min(kGroupTiles, tiles - first);
      cudaStream_t stream = streams[group % streams.size()].get();
      launch(flat_tiles, blocks, stream, canvas, dwells.data(), first, queues.data() + group);
      launch(flat_cells, blocks * kParts, stream, canvas, dwells.data(), queues.data() + group);
    }
  }
};

Timing render_on_gpu(Job& job, const Canvas& canvas, Variant variant, std::vector<int>& dwells) {
  GpuPicture picture{canvas};
  const auto poison = [&] { picture.dwells.fill_bytes(0xff); };
  const Timing timing = measure(job, poison, [&] {
    if (picture.tiles == 0) return;
    if (variant == Variant::tuned) picture.launch_tuned();
    if (variant == Variant::plain) picture.launch_plain();
    if (variant == Variant::flat) picture.launch_flat();
    picture.monitor.wait();
  });
  dwells = picture.dwells.download();
  return timing;
}

Timing render(Job& job, const Canvas& canvas, Variant variant, std::vector<int>& dwells) {
  const Progress progress(job, "drawing");
  if (job.on_gpu()) return render_on_gpu(job, canvas, variant, dwells);
  const auto poison = [&] { dwells.assign(canvas.my_pixels(), -1); };
  return measure(job, poison, [&] { render_on_cpu(canvas, dwells); });
}

Tally check_on_all_ranks(Job& job, const Canvas& canvas, const std::vector<int>& dwells) {
  Progress progress(job, "checking every pixel on the CPU", canvas.my_tiles());
  const Tally mine = check(canvas, dwells, [&] { progress.advance(); });
  std::int64_t counts[] = {mine.in_set, mine.missed, mine.wrong};
  MPI_Allreduce(MPI_IN_PLACE, counts, std::size(counts), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  return {counts[0], counts[1], counts[2]};
}

void save(Job& job, const Settings& settings, const Canvas& canvas,
          const std::vector<int>& dwells) {
  const Progress progress(job, "writing " + settings.output);
  const int block = divide_up(canvas.all_tiles(), job.ranks()) * kTilePixels;
  std::vector<Colour> mine = paint(canvas, dwells, settings.outline);
  mine.resize(block);
  std::vector<Colour> all(job.is_root() ? mine.size() * job.ranks() : 0);
  MPI_Gather(mine.data(), block, MPI_UINT8_T, all.data(), block, MPI_UINT8_T, 0, MPI_COMM_WORLD);
  job.together([&] {
    if (job.is_root()) save_picture(settings.output, settings.size, assemble(canvas, all));
  });
}

// Refuses whatever cannot be done, before any time is spent.
Canvas prepare(Job& job, const Settings& settings) {
  Canvas canvas{};
  const bool saving = !settings.output.empty();
  job.together([&] {
    canvas = make_canvas(settings.size, settings.view, settings.max_dwell, job.rank(), job.ranks());
    if (settings.outline && !saving) throw BadInput("--outline needs --output");
    if (!saving || !job.is_root()) return;
    picture_format(settings.output, settings.size);
    check_output_path(settings.output);
  });

  // The root alone holds the picture, in up to four copies of a byte a pixel.
  const double dwell_bytes = sizeof(int) * static_cast<double>(canvas.my_pixels());
  const double picture_bytes = saving ? 4.0 * settings.size.pixels() / job.ranks_on_host() : 0;
  require_memory(job, "--size " + settings.size.text(),
                 dwell_bytes + (job.is_root() ? picture_bytes : 0), dwell_bytes);
  return canvas;
}

Outcome solve(Job& job, const Settings& settings) {
  const Canvas canvas = prepare(job, settings);
  std::vector<int> dwells;
  Outcome outcome;
  outcome.timing = render(job, canvas, settings.variant, dwells);

  const Tally tally = check_on_all_ranks(job, canvas, dwells);
  outcome.verified = acceptable(canvas, tally);
  const double pixel_area = static_cast<double>(canvas.pitch) * canvas.pitch;
  outcome.result.add("area", pixel_area * tally.in_set)
      .add("differing_pixels", tally.missed + tally.wrong);

  if (outcome.verified && !settings.output.empty()) save(job, settings, canvas, dwells);
  return outcome;
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  Options options("mandelbrot", "Draws the Mandelbrot set by subdivision and measures its area.");
  options.custom("size", "N|WxH", "pixels (1 to 200000 a side, default 2048)",
                 [&](const std::string& text) { settings.size = parse_size(text); });
  options.custom("view", "RE,IM,SPAN",
                 "centre, and length of the shorter side (default -0.75,0,2.5)",
                 [&](const std::string& text) { settings.view = parse_view(text); });
  options.number("max-dwell", settings.max_dwell, 1, kMaxDwell, "iterations before giving up");
  options.file("output", settings.output, "write the picture here, as .ppm or .png");
  options.flag("outline", settings.outline, "show the subdivision in the picture");
  add_variant_option(options, settings.variant);
  return run_program(argc, argv, options, [&](Job& job) { return solve(job, settings); });
}
