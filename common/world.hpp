// MPI_COMM_WORLD for plain values and vectors. Messages go through host memory, so any MPI serves.
// Every function but share() is collective: all ranks must call it.
#pragma once

#include <mpi.h>

#include <climits>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "split.hpp"

class World {
 public:
  World() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  int rank() const { return rank_; }
  int ranks() const { return ranks_; }
  bool is_root() const { return rank_ == 0; }
  Range share(std::int64_t items) const { return share_of(items, rank_, ranks_); }

  // Runs `call` and counts its time as time in MPI. Wrap your own MPI calls in it.
  template <typename Call>
  void communicate(const Call& call) {
    const double start = MPI_Wtime();
    call();
    count_mpi_seconds(MPI_Wtime() - start);
  }

  void count_mpi_seconds(double seconds) { mpi_seconds_ += seconds; }
  double mpi_seconds() const { return mpi_seconds_; }

  // Every rank's value, in rank order.
  template <typename T>
  std::vector<T> all_gather(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> values(ranks_);
    communicate([&] {
      MPI_Allgather(&mine, sizeof(T), MPI_BYTE, values.data(), sizeof(T), MPI_BYTE, MPI_COMM_WORLD);
    });
    return values;
  }

  // Added in rank order, so that all ranks get the same floating-point sum.
  template <typename T>
  T sum(T mine) {
    const std::vector<T> values = all_gather(mine);
    return std::accumulate(values.begin(), values.end(), T{});
  }

  bool all(bool mine) { return sum(mine ? 1 : 0) == ranks_; }

  // Gives every rank the vector or string that rank `from` holds.
  template <typename Container>
  void broadcast(Container& items, int from = 0) {
    items.resize(all_gather(items.size())[from]);
    const Bytes<typename Container::value_type> bytes;
    const int count = checked_count(items.size());
    communicate([&] { MPI_Bcast(items.data(), count, bytes.type, from, MPI_COMM_WORLD); });
  }

  // Sends the first counts[0] items to rank 0, the next counts[1] to rank 1, and so on. Returns
  // what this rank was sent, in the order of the senders. Pass `received` to reuse its memory.
  template <typename T>
  std::vector<T> exchange(const std::vector<T>& items, const std::vector<int>& counts,
                          std::vector<T> received = {}) {
    std::vector<int> incoming(ranks_);
    communicate([&] {
      MPI_Alltoall(counts.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, MPI_COMM_WORLD);
    });
    const std::vector<int> send_at = offsets(counts);
    const std::vector<int> receive_at = offsets(incoming);
    received.resize(receive_at.back());
    const Bytes<T> bytes;
    communicate([&] {
      MPI_Alltoallv(items.data(), counts.data(), send_at.data(), bytes.type, received.data(),
                    incoming.data(), receive_at.data(), bytes.type, MPI_COMM_WORLD);
    });
    return received;
  }

  // On the root, all ranks' items in rank order. On the others, nothing.
  template <typename T>
  std::vector<T> gather(const std::vector<T>& items) {
    std::vector<int> counts(ranks_);
    counts[0] = checked_count(items.size());
    return exchange(items, counts);
  }

 private:
  // An MPI type the size of T, so that counts are of items and not of bytes.
  template <typename T>
  struct Bytes {
    static_assert(std::is_trivially_copyable_v<T>);
    Bytes() {
      MPI_Type_contiguous(sizeof(T), MPI_BYTE, &type);
      MPI_Type_commit(&type);
    }
    ~Bytes() { MPI_Type_free(&type); }
    MPI_Datatype type;
  };

  static int checked_count(std::size_t count) {
    if (count > INT_MAX) throw std::length_error("an MPI message of more than 2^31 - 1 items");
    return static_cast<int>(count);
  }

  static std::vector<int> offsets(const std::vector<int>& counts) {
    std::vector<int> starts{0};
    for (const int count : counts)
      starts.push_back(checked_count(std::size_t(starts.back()) + count));
    return starts;
  }

  int rank_ = 0;
  int ranks_ = 1;
  double mpi_seconds_ = 0;
};
