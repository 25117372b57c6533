#include "common/options.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <random>

#include "common/variant.hpp"

namespace {

struct OptionsTest : testing::Test {
  OptionsTest() {
    options.number("count", count, 1, 100, "how many");
    options.number("ratio", ratio, 0, 1, "how much");
    options.flag("quiet", quiet, "say less");
    options.file("output", output, "where to");
    add_variant_option(options, variant);
  }

  // The complaint, or nothing.
  std::string parse(std::vector<std::string> words) {
    words.insert(words.begin(), "demo");
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
    try {
      options.parse(static_cast<int>(words.size()), argv.data());
    } catch (const BadInput& error) {
      return error.what();
    }
    return "";
  }

  Options options{"demo", "A test."};
  int count = 5;
  double ratio = 0.5;
  bool quiet = false;
  std::string output;
  Variant variant = Variant::tuned;
};

TEST_F(OptionsTest, SetsWhatIsGivenAndNothingElse) {
  EXPECT_EQ(parse({"--count", "7", "--variant=flat", "--quiet", "--output", "a b"}), "");
  EXPECT_EQ(count, 7);
  EXPECT_EQ(variant, Variant::flat);
  EXPECT_TRUE(quiet);
  EXPECT_EQ(output, "a b");
  EXPECT_EQ(ratio, 0.5);
  EXPECT_TRUE(options.given("count"));
  EXPECT_FALSE(options.given("ratio"));
}

TEST_F(OptionsTest, NamesTheOptionAndTheCause) {
  EXPECT_EQ(parse({"--count", "101"}), "--count: '101' is not a whole number from 1 to 100");
  EXPECT_EQ(parse({"--ratio", "nan"}), "--ratio: 'nan' is not a number from 0 to 1");
  EXPECT_EQ(parse({"--variant", "x"}), "--variant: 'x' is not one of tuned|plain|flat");
  EXPECT_EQ(parse({"--output", ""}), "--output: the file name is empty");
  EXPECT_EQ(parse({"--quiet", "--count"}), "--count needs a value");
  EXPECT_EQ(parse({"--quiet", "-xyz"}), "unknown option '-xyz'; try --help");
  EXPECT_EQ(parse({"stray", "--quiet"}), "unexpected argument 'stray'; try --help");
}

TEST_F(OptionsTest, HelpGivesRangesAndDefaults) {
  EXPECT_NE(options.help().find("how many (1 to 100, default 5)"), std::string::npos);
}

TEST_F(OptionsTest, NoCommandLineLeavesAValueOutOfRange) {
  const std::vector<std::string> words{"--count", "--ratio", "--variant", "--quiet", "--",  "-",
                                       "",        "0",       "1",         "-1",      "1e9", "inf",
                                       "50",      "0.25",    "plain",     "--count="};
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<std::string> line(random() % 5);
    for (std::string& word : line) word = words[random() % words.size()];
    parse(line);
    ASSERT_TRUE(count >= 1 && count <= 100 && ratio >= 0 && ratio <= 1);
  }
  EXPECT_NE(count, 5);
}

TEST(ParseNumber, ReadsEveryIntegerBackAndRefusesAnythingAfterIt) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::uint64_t value = random() >> (trial % 64);
    const std::string text = std::to_string(value);
    ASSERT_EQ(parse_number<std::uint64_t>(text, 0, UINT64_MAX), value);
    ASSERT_THROW(parse_number<std::uint64_t>(text + "x. ,"[trial % 4], 0, UINT64_MAX), BadInput);
    ASSERT_THROW(parse_number<std::uint64_t>("-" + text, 0, UINT64_MAX), BadInput);
  }
}

}  // namespace
