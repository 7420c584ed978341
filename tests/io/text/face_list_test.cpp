#include "io/text/table.hpp"

#include <utility>

#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FaceList, ReadsWhatEditorsAndSpreadsheetsSave) {
  for (const std::string_view text : {
           "-1\n0.25\n2\n",
           "-1\r\n0.25\r\n2",
           "-1\r0.25\r2\r",
           "\uFEFF-1\n0.25\n2\n",
           "Mesh 2, faces\n\n\"y [m]\"\n-1\n\n0.25\n2\n",
           "\u03B7 (m)\n-1\n0.25\n2\n",
           "# 3 faces\n  -1.0E+00  # wall\n  +2.5E-01\n  2.\n",
           "\"-1\",,\n\"0.25\",,\n\"2\",,\n,,\n",
           ";-1;\n;0.25;\n;2;\n",
           "-1\n#careful!\n0.25\n2\n",
           "-1,0.25,2\n",
           "-1, 0.25, 2\n",
           "-1 0.25, 2;\n",
           ",faces\n-1,0.25,2\n",
           "-1\t.25\t2\n",
       }) {
    EXPECT_THAT(parse_face_list(text, "y.txt"), ElementsAre(-1, 0.25, 2)) << text;
  }
}

TEST(FaceList, ReadsWhatProgramsWrite) {
  for (const std::string_view text : {
           "# made on day 2\n# y\n-1.0e+00\n2.5e-01\n2.0e+00\n# the end\n",  // numpy.savetxt
           ",y\n0,-1.0\n1,0.25\n2,2.0\n",                                    // pandas
           ",0\n0,-1.0\n1,0.25\n2,2.0\n",
           "\t0\n0\t-1.0\n1\t0.25\n2\t2.0\n",
           ",Unnamed: 0,y\n0,4,-1.0\n1,5,0.25\n2,7,2.0\n",
           ",0,1,2\n0,-1.0,0.25,2.0\n",
           "\"\",\"x\"\n\"1\",-1\n\"2\",0.25\n\"3\",2\n",  // R
           " -1.0D+000\n  0.25d0\n  2.D0\n",               // Fortran
           "  -1.0000000000000000       0.25000000000000000        2.0000000000000000     \n",
       }) {
    EXPECT_THAT(parse_face_list(text, "y.txt"), ElementsAre(-1, 0.25, 2)) << text;
  }
}

TEST(FaceList, RefusesWhatCouldBeMisread) {
  const std::vector<std::pair<std::string, std::string>> problems{
      {"0\r\n0,25\r\n1\r\n", "y.txt:2: '0,25' has a decimal comma"},
      {"0,1;2,5;7", "decimal comma"},
      {R"("0,1","2,5")", "decimal comma"},
      {"-1 0,5 10\n", "y.txt:1"},
      {",y\n0.5,1\n1.5,2\n", "y.txt:2: '0.5,1' has a decimal comma or a second column"},
      {"0 0.5\n1 1.5\n", "one column or in one row"},
      {"0\n0.5\n0.5\n", "y.txt:3: '0.5' follows 0.5"},
      {"0\nn/a\n1\n", "y.txt:2: 'n/a' is not a number"},
      {"0\n#REF!\n1\n", "y.txt:2: '#REF!' is not a number"},
      {"0,0.5,#DIV/0!,1\n", "y.txt:1: '#DIV/0!' is not a number"},
      {"0,0.5,,1\n", "has an empty cell"},
      {"y\nN/A\n0.5\n1\n", "y.txt:2: 'N/A' is not a number"},
      {"y\nabout 0\n0.5\n1\n", "y.txt:2: 'about 0' is neither"},
      {"y\n\uFF10\n0.5\n1\n", "y.txt:2"},
      {"y=0\n0.5\n1\n", "y.txt:1: 'y=0' is neither"},
      {",y\n0,\n1,\n", "y.txt:2: column 2 has an empty cell"},
      {"nan\n0\n1\n", "y.txt:1"},
      {"\u22121\n0\n1\n", "y.txt:1: '\u22121' is not a number: '\u2212' is a typographic minus"},
      {"y\n0\n\"\"\n1\n", "y.txt:3: '\"\"' is an empty cell"},
      {"0\n#NV\n1\n", "y.txt:2: '#NV' is not a number"},
      {"0\n50%\n", "y.txt:2"}};
  for (const auto& problem : problems) {
    EXPECT_THAT(refusal([&] { parse_face_list(problem.first, "y.txt"); }),
                HasSubstr(problem.second));
  }
}

TEST(FaceList, IsFoundBesideTheCaseAndThenBesideItsCopy) {
  TemporaryFolder folder;
  folder.write("my café/faces.txt", "0\n0.1\n2\n");
  folder.write("my café/other/faces.txt", "0\n0.7\n1\n");
  const std::string text =
      replaced(replaced(small_case, "range = [0, 2], cells = 4", "faces = 'faces.txt'"),
               "range = [0, 1], cells = 8", "faces = 'other/faces.txt'");
  const LoadedCase first = load_case(folder.write("my café/flow.toml", text));
  EXPECT_EQ(first.name, "flow");
  EXPECT_THAT(first.setup.mesh.faces[1], ElementsAre(0, 0.7, 1));

  std::filesystem::create_directories(folder.path() / "run/inputs");
  for (const InputFile& input : first.inputs) {
    std::filesystem::rename(input.source, folder.path() / "run" / input.copy);
  }
  const LoadedCase second = load_case(folder.write("run/case.toml", first.text));
  EXPECT_EQ(second.setup.mesh.faces, first.setup.mesh.faces);
  EXPECT_EQ(second.physics, first.physics);
  EXPECT_EQ(second.text, first.text);
}

TEST(FaceList, InAnOverrideIsRelativeToTheWorkingDirectory) {
  TemporaryFolder folder;
  const auto list = std::filesystem::relative(folder.write("y.txt", "0\n0.3\n1\n"));
  const std::string file = folder.write("a/b/flow.toml", small_case);
  const Overrides overrides{"mesh.y.faces=" + list.string()};
  const LoadedCase loaded = load_case(file, overrides);
  EXPECT_THAT(loaded.setup.mesh.faces[1], ElementsAre(0, 0.3, 1));

  folder.write("y.txt", "0\n0.31\n1\n");
  EXPECT_NE(load_case(file, overrides).physics.at("mesh.y"), loaded.physics.at("mesh.y"));
}

}  // namespace
}  // namespace squall::test
