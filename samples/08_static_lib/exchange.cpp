#include "exchange.hpp"

#include <mpi.h>

#include <utility>

#include "splitters.hpp"

namespace {

Counts sum_over_ranks(World& world, const Counts& mine) {
  Counts sums(mine.size());
  const int size = static_cast<int>(mine.size());
  world.communicate(
      [&] { MPI_Allreduce(mine.data(), sums.data(), size, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD); });
  return sums;
}

Counts sum_over_lower_ranks(World& world, const Counts& mine) {
  Counts sums(mine.size());
  const int size = static_cast<int>(mine.size());
  world.communicate(
      [&] { MPI_Exscan(mine.data(), sums.data(), size, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD); });
  return world.is_root() ? Counts(mine.size(), 0) : sums;  // MPI leaves the root's undefined.
}

}  // namespace

Keys exchange_keys(World& world, const Keys& sorted, std::int64_t total, Keys spare) {
  const auto count_below_everywhere = [&](const Keys& limits) {
    return sum_over_ranks(world, count_below(sorted, limits));
  };

  Counts positions;
  for (int rank = 1; rank < world.ranks(); ++rank) {
    positions.push_back(share_of(total, rank, world.ranks()).begin);
  }
  const Keys splitters = find_splitters(positions, count_below_everywhere);
  const Boundaries boundaries{positions, splitters, count_below_everywhere(splitters),
                              sum_over_lower_ranks(world, count_equal(sorted, splitters))};
  return world.exchange(sorted, send_counts(sorted, boundaries), std::move(spare));
}
