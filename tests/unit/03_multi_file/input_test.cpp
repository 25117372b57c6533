#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "common/errors.hpp"
#include "common/random.hpp"
#include "input/graph_file.hpp"

namespace {

using namespace std::string_literals;

const std::string kPattern = "%%MatrixMarket matrix coordinate pattern general\n";
const std::string kReal = "%%MatrixMarket matrix coordinate real general\n";

// The file's edges in its own numbering, as in "1>2 2>3", or "refused" and the message.
std::string read(const std::string& text, const std::string& ending = ".txt", double memory = 1e9) {
  const std::string path = testing::TempDir() + "graph" + std::to_string(getpid()) + ending;
  std::ofstream(path, std::ios::binary) << text;
  std::string result;
  try {
    const GraphFile graph = read_graph_file(path, memory);
    for (const Edge edge : graph.edges) {
      EXPECT_LT(std::max(edge.from, edge.to), graph.numbering.vertices) << text;
      result += result.empty() ? "" : " ";
      result +=
          std::to_string(graph.numbering.number_of(edge.from)) + (graph.symmetric ? "-" : ">");
      result += std::to_string(graph.numbering.number_of(edge.to));
    }
  } catch (const BadInput& error) {
    result = "refused" + std::string(error.what()).substr(path.size());
  }
  std::remove(path.c_str());
  return result;
}

void expect_refused(const std::string& result, const std::string& start) {
  EXPECT_EQ(result.substr(0, 7 + start.size()), "refused" + start);
}

TEST(EdgeList, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "1 2\n30 1\n",
           "1 2\r\n30 1",
           "1 2\r30 1\r",
           "\uFEFF1,2\n30,1\n",
           "\n  1   2  \n\n\t30\t\t1\n\n",
           "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n30\t1\n",
           "% asym posweighted\n% 2 3 3\n1 2 1 1200000000\n30 1 5 1200000001\n",
           "// made up\n1 2 # the first\n\"# one, two\"\n30, 1 # the second\n",
           "1 2 {'weight': 1, 'kind': 'a'}\n30 1 {}\n",
           "1;2;0,5\n30;1;1,5\n",
           "1\t2\t0,5\n30\t1\t1,5\n",
           "1|2\n30|1\n",
           "\"1\",\"2\"\n,,\n\"30\",\"1\",\n",
           "1.0 2.0\n3.000000000000000000e+01 1e+00\n",
           "001 02\n030 +1\n",
           "source,target\n1,2\n30,1\n",
           "Weight;Target;Source\n0,5;2;1\n1,5;1;30\n",
           ",from_id,to_id\n0,1,2\n1,30,1\n",
           "note,node2,node1\n\"a, b\",2,1\n,1,30\n",
           "start,end,source,target\n5,6,1,2\n7,8,30,1\n",
           "Label\tSource Node\tTarget Node\nno 1\t1\t2\n\t30\t1\n",
           "user friend\n1 2\n30 1\n",
           ",user,friend,weight\n0,1,2,9\n1,30,1,9\n",
           "sep=,\nMy small graph,,\n2024 export,,\n,,\nsrc,dst,w\n1,2,1\n30,1,1\n",
           "Friendships\n1 2\n30 1\n",
           "Roads from east to west\n1 2 7 8\n30 1 7 8\n",
       }) {
    EXPECT_EQ(read(text), "1>2 30>1") << text;
  }
}

TEST(EdgeList, KeepsSparseNumbersExact) {
  EXPECT_EQ(read("9223372036854775807 0\n9007199254740993 0\n"),
            "9223372036854775807>0 9007199254740993>0");
}

TEST(EdgeList, TakesKonectsWordThatItIsSymmetric) {
  EXPECT_EQ(read("% sym unweighted\n1 2\n"), "1-2");
  EXPECT_EQ(read("% symbols follow\n1 2\n"), "1>2");
}

TEST(EdgeList, RefusesWhatIsMalformed) {
  expect_refused(read(""), ": there are no edges");
  expect_refused(read("source,target\n"), ": there are no edges");
  expect_refused(read("1 2\r\n\r\n3"), ", line 3: an edge needs two vertices");
  expect_refused(read("1,2\n3,,4\n"), ", line 2: an edge needs two vertices");
  expect_refused(read("from\tto\tw\n3\t\t4\n"), ", line 2: an edge needs two vertices");
  expect_refused(read("1\n2 3\n"), ", line 1: an edge needs two vertices");
  expect_refused(read("1 x\n2 3\n"), ", line 1: 'x' is not a vertex");
  expect_refused(read("x 1\n2 3\n"), ", line 1: 'x' is not a vertex");
  expect_refused(read("1 2\nx 3\n"), ", line 2: 'x' is not a vertex");
  expect_refused(read("who,whom\nann,bo\nbo,cy\n"), ", line 2: 'ann' is not a vertex");
  expect_refused(read("1,2\n#N/A,3\n"), ", line 2: '#N/A' is not a vertex");
  expect_refused(read("1 -2\n"), ", line 1: '-2' is not a vertex");
  expect_refused(read("1 2.5\n"), ", line 1: '2.5' is not a vertex");
  expect_refused(read("1 0x10\n"), ", line 1: '0x10' is not a vertex");
  expect_refused(read("1 9223372036854775808\n"), ", line 1: '9223372036854775808' is not");
  expect_refused(read("\xFF\xFE"
                      "1\0 \0"
                      "2\0"s),
                 ", line 1: not plain text");
  expect_refused(read(std::string(1'000'001, '1')), ", line 1: the line is longer");
}

TEST(EdgeList, RefusesWhatIsAmbiguous) {
  expect_refused(read("1.000;2\n"), ", line 1: '1.000' may be a decimal or thousands");
  expect_refused(read("\"1,234\",2\n"), ", line 1: '1,234' may be a decimal or thousands");
  expect_refused(read("1.23457E+11,2\n"), ", line 1: '1.23457E+11' is not a vertex");
  expect_refused(read("edge,user,friend\n1,2,3\n"), ", line 1: cannot tell which columns");
  expect_refused(read("1 2\n2 1 3 4 5\n"), ", line 2: this looks like a row of an adjacency");
  expect_refused(read("2 3\n1 2\n2 1\n1 1\n"), ", line 1: this looks like the numbers of");
  expect_refused(read("from to\n\"1\" 5 6\n"), ", line 2: the row has one cell more");
  expect_refused(read("V1 V2\n\"1\" 5 6\n"), ", line 2: the row has one cell more");
  expect_refused(read("% bip unweighted\n1 1\n"), ", line 1: a bipartite file");
  expect_refused(read("3 3 1\n1 2\n", ".mtx"), ", line 1: a .mtx file must start");
}

TEST(MatrixMarket, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : {
           kPattern + "3 3 2\n1 2\n3 1\n",
           kReal + "% a comment\n\n 3\t3\t2\r\n1 2 -.5e3\r\n% another\n3 1 0",
           "\uFEFF" + kPattern + "3,3,2\n1,2\n3,1\n",
           "\n%matrixmarket MATRIX Coordinate complex general \n3 3 2\n1 2 0 1\n3 1 nan 0\n"s,
       }) {
    EXPECT_EQ(read(text), "1>2 3>1") << text;
  }
  EXPECT_EQ(read("%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 4\n"), "2-1");
  EXPECT_EQ(read(kPattern + "5 5 0\n"), "");
}

TEST(MatrixMarket, RefusesWhatIsMalformed) {
  expect_refused(read(kPattern), ", line 1: the file is truncated");
  expect_refused(read(kPattern + "3 3 2\n1 2\n"), ", line 3: the file is truncated: it has 1 of");
  expect_refused(read(kPattern + "3 3 2\n1 2\n3"), ", line 4: an edge needs two vertices");
  expect_refused(read(kReal + "3 3 1\n1 2"), ", line 3: '1 2' lacks the value");
  expect_refused(read(kPattern + "3 3 1\n1 2\n2 3\n"), ", line 4: the file goes on");
  expect_refused(read(kPattern + "3 3 1\n0 2\n"), ", line 3: vertex 0 is not from 1 to 3");
  expect_refused(read(kPattern + "3 3 1\n1 4\n"), ", line 3: vertex 4 is not from 1 to 3");
  expect_refused(read(kPattern + "3 4 1\n1 2\n"), ", line 2: the matrix is not square");
  expect_refused(read(kPattern + "1 2\n"), ", line 2: expected the numbers of rows");
  expect_refused(read(kPattern + "3 3 -1\n"), ", line 2: '-1' is not a count");
  expect_refused(read(kPattern + "0 0 0\n"), ", line 2: the graph has no vertices");
  expect_refused(read("%%MatrixMarket matrix array real general\n"), ", line 1: this is a dense");
  expect_refused(read("%%MatrixMarket matrix\n"), ", line 1: expected a banner");
}

TEST(GraphFile, RefusesWhatMemoryCannotHold) {
  expect_refused(read(kPattern + "900000000 900000000 1\n"),
                 ", line 2: 900000000 vertices and 1 edges need");
  expect_refused(read(kPattern + "3 3 4000000000\n", ".mtx", 1e15),
                 ", line 2: 3 vertices and 4000000000 edges are too many");
  expect_refused(read("1 2\n2 3\n", ".txt", 10), ", line 2: 3 vertices and 2 edges need");
}

TEST(GraphFile, ReadsOrRefusesDamagedFilesButNeverCrashes) {
  const std::string alphabet = "019 \t\n\r,;\"#%-.ex";
  const std::string originals[] = {kReal + "9 9 2\n1 2 3\n9 1 3\n", "t\nfrom,to,w\n1,2,3\n9,1,3\n"};
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    std::string text = originals[seed % 2];
    for (std::uint64_t change = 0; change <= seed % 5; ++change) {
      const std::uint64_t bits = random_bits(seed, change);
      text[bits % text.size()] = alphabet[(bits >> 32) % alphabet.size()];
    }
    refused += read(text).find("refused") == 0 ? 1 : 0;
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, 1900);
}

TEST(Numbering, FindsOnlyTheNumbersThatExist) {
  const Numbering sparse{3, 0, {5, 70, 900}};
  EXPECT_EQ(sparse.vertex_with(70), 1U);
  for (const int absent : {0, 6, 901}) EXPECT_FALSE(sparse.vertex_with(absent));

  const Numbering from_one{3, 1, {}};
  EXPECT_EQ(from_one.vertex_with(3), 2U);
  for (const int absent : {0, 4}) EXPECT_FALSE(from_one.vertex_with(absent));
}

}  // namespace
