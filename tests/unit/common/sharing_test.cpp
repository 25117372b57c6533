// How work and GPUs are shared out.

#include <gtest/gtest.h>

#include <random>

#include "common/parallel.hpp"
#include "common/placement.hpp"
#include "common/split.hpp"

namespace {

std::vector<int> gpus_of_host(int ranks, int gpus, const std::vector<int>& map = {}) {
  std::vector<int> chosen(ranks);
  for (int rank = 0; rank < ranks; ++rank) chosen[rank] = choose_gpu(rank, gpus, map);
  return chosen;
}

TEST(Binding, EachHostStartsAtItsOwnFirstGpu) {
  EXPECT_EQ(gpus_of_host(4, 4), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(gpus_of_host(5, 2), (std::vector{0, 1, 0, 1, 0}));
  EXPECT_EQ(gpus_of_host(2, 8), (std::vector{0, 1}));
}

TEST(Binding, ARankThatIsShownOneGpuTakesIt) {
  EXPECT_EQ(gpus_of_host(3, 1), (std::vector{0, 0, 0}));
}

TEST(Binding, AMapOverridesTheOrder) {
  EXPECT_EQ(gpus_of_host(5, 4, {3, 3, 1}), (std::vector{3, 3, 1, 3, 3}));
  EXPECT_THROW(choose_gpu(1, 2, {0, 2}), BadInput);
}

TEST(Launcher, TheInnermostOneDecides) {
  setenv("SLURM_STEP_NUM_TASKS", "4", 1);
  EXPECT_NO_THROW(check_launcher(4));
  EXPECT_THROW(check_launcher(1), std::runtime_error);
  setenv("PMI_SIZE", "1", 1);
  EXPECT_NO_THROW(check_launcher(1));
  unsetenv("PMI_SIZE");
  unsetenv("SLURM_STEP_NUM_TASKS");
}

TEST(Split, SharesAreContiguousAndEven) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::int64_t items = random() >> (1 + trial % 63);
    const int parts = 1 + random() % 50;
    std::int64_t next = 0;
    for (int part = 0; part < parts; ++part) {
      const Range share = share_of(items, part, parts);
      ASSERT_EQ(share.begin, next);
      ASSERT_LE(static_cast<std::uint64_t>(share.size() - items / parts), 1U);
      next = share.end;
    }
    ASSERT_EQ(next, items);
  }
}

TEST(ParallelFor, VisitsEveryItemOnce) {
  for (const int items : {0, 1, 63, 10007}) {
    std::vector<int> visits(items);
    parallel_for(items, [&](Range piece) {
      for (auto i = piece.begin; i < piece.end; ++i) ++visits[i];
    });
    EXPECT_EQ(visits, std::vector<int>(items, 1));
  }
}

TEST(ParallelFor, PassesAnExceptionOn) {
  const auto fail_last = [](Range piece) {
    if (piece.end == 1000) throw BadInput("last");
  };
  EXPECT_THROW(parallel_for(1000, fail_last), BadInput);
}

}  // namespace
