// Owns the GPU's memory, and moves frontiers between it and the host's.

#include "../search/searcher.hpp"
#include "common/device_array.hpp"
#include "state.hpp"

namespace {

struct DeviceCsr {
  explicit DeviceCsr(const Csr& csr) : offsets(csr.offsets), neighbours(csr.neighbours) {}

  CsrView view() const { return {offsets.data(), neighbours.data()}; }

  DeviceArray<EdgeIndex> offsets;
  DeviceArray<Vertex> neighbours;
};

using PinnedFrontier = std::unique_ptr<Frontier, decltype(&cudaFreeHost)>;

PinnedFrontier make_pinned_frontier() {
  void* memory = nullptr;
  CUDA_CHECK(cudaMallocHost(&memory, sizeof(Frontier)));
  return {static_cast<Frontier*>(memory), cudaFreeHost};
}

class GpuSearcher : public Searcher {
 public:
  GpuSearcher(const Subgraph& graph, Variant variant) : graph_(graph), variant_(variant) {}

  void poison() override { levels_.fill_bytes(0x55); }

  void start(Vertex source) override {
    start_search(view(), source, seen_.data(), spare_.data());
    level_ = 0;
  }

  std::vector<Vertex> advance() override {
    advance_to(++level_);
    std::vector<QueueEntry> entries(report_->size());
    CUDA_CHECK(cudaMemcpy(entries.data(), queue_.data() + vertices_in(report_->begin),
                          entries.size() * sizeof(QueueEntry), cudaMemcpyDeviceToHost));
    std::vector<Vertex> found;
    found.reserve(entries.size());
    for (const QueueEntry& entry : entries) found.push_back(entry.vertex);
    return found;
  }

  void admit(const std::vector<Vertex>& vertices) override {
    if (vertices.empty()) return;
    inbox_.upload(vertices);
    admit_to_frontier(view(), inbox_.data(), vertices.size());
  }

  void finish_alone() override { advance_to(kNoLastLevel); }

  std::vector<Level> levels() const override { return levels_.download(); }

 private:
  void advance_to(Level last_level) {
    Search search = view();
    search.last_level = last_level;
    if (variant_ == Variant::tuned) advance_tuned(search, monitor_);
    if (variant_ == Variant::plain) advance_plain(search, monitor_);
    if (variant_ == Variant::flat) advance_flat(search, monitor_);
  }

  Search view() const {
    Search search{};
    search.outgoing = outgoing_.view();
    search.incoming = incoming_ ? incoming_->view() : outgoing_.view();
    search.vertices = vertices_;
    search.first_owned = graph_.owned().begin;
    search.owned = owned_;
    search.edges = outgoing_.neighbours.size();
    search.directed = graph_.directed();
    search.levels = levels_.data();
    search.queue = queue_.data();
    search.queued = queued_.data();
    search.blocks_done = blocks_done_.data();
    search.frontier = frontier_.data();
    search.report = report_.get();
    return search;
  }

  const Subgraph& graph_;
  const Variant variant_;
  const std::size_t vertices_ = graph_.vertices();
  const std::size_t owned_ = graph_.owned().size();
  Level level_ = 0;

  DeviceCsr outgoing_{graph_.outgoing()};
  std::unique_ptr<DeviceCsr> incoming_ =
      graph_.is_own_transpose() ? nullptr : std::make_unique<DeviceCsr>(graph_.incoming());
  DeviceArray<Level> levels_{owned_};
  DeviceArray<Word> seen_{divide_up(vertices_, kWordBits)};
  DeviceArray<Word> spare_{seen_.size()};
  DeviceArray<QueueEntry> queue_{vertices_};
  DeviceArray<Vertex> inbox_{vertices_ - owned_};
  DeviceArray<Tally> queued_{1};
  DeviceArray<unsigned> blocks_done_{1};
  DeviceArray<Frontier> frontier_{1};
  PinnedFrontier report_ = make_pinned_frontier();
  LaunchMonitor monitor_;
};

}  // namespace

std::unique_ptr<Searcher> make_gpu_searcher(const Subgraph& graph, Variant variant) {
  return std::make_unique<GpuSearcher>(graph, variant);
}
