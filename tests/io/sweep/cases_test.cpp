// --vary, --table, and the names and cells that come of them.
#include <gmock/gmock.h>

#include <set>

#include "io/sweep/case_table.hpp"
#include "io/sweep/variant.hpp"
#include "io/text/csv.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Texts = std::vector<std::string>;

Texts lines_of(const std::vector<Variant>& variants) {
  Texts lines;
  for (const Variant& variant : variants) {
    std::string& line = lines.emplace_back();
    for (const std::string& word : variant.overrides()) line += (line.empty() ? "" : " ") + word;
  }
  return lines;
}

Texts from_table(const std::string& text) {
  return lines_of(parse_case_table(text, "runs.csv", {"Re", "N"}));
}

std::string name_of(const std::string& value) {
  return Variant{{{"title", value}}, ""}.directory();
}

TEST(Vary, SplitsOutsideBracketsAndQuotes) {
  EXPECT_THAT(lines_of(product_of(Texts{"a.b=[1,2], max(1,2)", "title='x,y',z"})),
              ElementsAre("a.b=[1,2] title='x,y'", "a.b=[1,2] title=z", "a.b=max(1,2) title='x,y'",
                          "a.b=max(1,2) title=z"));
}

TEST(Vary, NamesWhatIsWrong) {
  const std::string digits = "=0,1,2,3,4,5,6,7,8,9";
  const std::vector<std::pair<Texts, std::string>> faults{
      {{"a"}, "KEY=A,B,C"},
      {{"a=1,"}, "missing"},
      {{"a=100,1e2"}, "given twice"},
      {{"a=1", "a=2"}, "varied twice"},
      {{"a" + digits, "b" + digits, "c" + digits, "d" + digits, "e" + digits, "f=1,2"}, "limit"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { product_of(fault.first); },
                ThrowsMessage<InputError>(HasSubstr(fault.second)));
  }
}

TEST(CaseTable, ReadsAsSpreadsheetsSaveIt) {
  for (const char* text : {
           "parameters.Re,time.cfl\n100,0.5\n1.125,1e-1\n",
           "\xEF\xBB\xBFparameters.Re,time.cfl\r\n100,0.5\r\n1.125,1e-1",
           "parameters.Re;time.cfl\r100;0,5\r1,125;1e-1\r",
           "parameters.Re\ttime.cfl\n100\t0,5\n1,125\t1e-1\n",
           "parameters.Re,time.cfl\n100,\"0,5\"\n\"1,125\",1e-1\n",
           "sep=;\nRuns, of \"May\" (a;b\nparameters.Re;time.cfl\n100;0.5\n1.125;1e-1",
           ";;\n;parameters.Re;time.cfl;\n;100;0.5;\n;;\n;1.125;1e-1;",
           " \"parameters.Re\" , time.cfl \n\n 100\xC2\xA0, 0.5\n# a note\n1.125 ,\"1e-1\"\n,\n",
           "#,parameters.Re,time.cfl,# remarks\n#1,100,0.5,checked\n#2,1.125,1e-1,\n",
       }) {
    EXPECT_THAT(from_table(text),
                ElementsAre("parameters.Re=100 time.cfl=0.5", "parameters.Re=1.125 time.cfl=1e-1"))
        << text;
  }
}

TEST(CaseTable, ReadsAsProgramsWriteIt) {
  for (const char* text : {
           "# parameters.Re,parameters.N\n4.0e+02,8.0e+00\n2.5e-01,1.6e+01\n",  // numpy.savetxt
           "# Re N\n4.0e+02 8.0e+00\n2.5e-01 1.6e+01\n# the end\n",
           "# Sweep over Re\n# Re, N\n# 100 4\n400 8\n# Re, N\n0.25 16\n",
           "# Re\tN  \n400   8\n# a \"remark\n0.25\t16\n# a\"\n",
           ",Re,N\n0,400.0,8\n1,0.25,16\n",  // pandas
           ",Unnamed: 0,Re,N\n0,7,400.0,8\n1,3,0.25,16\n",
           "\"\",\"Re\",\"N\"\n\"1\",400,8\n\"fine\",0.25,16\n",  // R
           " Re N\n  4.0D+02      8\n  0.25d0   16  \n",          // Fortran
       }) {
    Texts names;
    for (const Variant& variant : parse_case_table(text, "runs.csv", {"Re", "N"})) {
      names.push_back(variant.directory());
    }
    EXPECT_THAT(names, ElementsAre("N=8_Re=400", "N=16_Re=0.25")) << text;
  }
}

TEST(CaseTable, TakesNoCommentOrTitleForTheHeader) {
  for (const char* text : {
           "# parameters.N,time.cfl\nRe\n100\n",
           "# Runs, parameters.N\nparameters.Re\n# N\n100\n",
           "Runs, N, May\nSweep over N\n2027\nparameters.Re\n100\n",
           "Re\nparameters.Re\n100\n",
           "# run,parameters.Re\n1,100\n",
           "# notes on N,parameters.Re,# N\n0.5,100,8\n",
       }) {
    EXPECT_THAT(from_table(text), ElementsAre("parameters.Re=100")) << text;
  }
}

TEST(CaseTable, KeepsCommasThatAreNotDecimal) {
  EXPECT_THAT(
      from_table("initial.velocity,title\n[1,0],\"1,5\"\n\"[0,1]\",\"a \"\"b\"\"\"\n"),
      ElementsAre("initial.velocity=[1,0] title=1,5", "initial.velocity=[0,1] title=a \"b\""));
  EXPECT_THAT(from_table("time.cfl\n0,5\n"), ElementsAre("time.cfl=0.5"));
}

TEST(CaseTable, NamesWhatIsAmbiguous) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"parameters.Re\n1,000\n", "runs.csv:2: the ',' in 1,000 could mark decimals or thousands"},
      {"parameters.Re;time.cfl\n1.000;0,5\n", "runs.csv:2: the '.' in 1.000 could mark"},
      {"parameters.Re,time.cfl\n\"1,000\",0.5\n", "thousands"},
      {"parameters.Re,time.cfl\n100,0,5\n", "runs.csv:2: '5' is in column 3"},
      {"parameters.Re,time.cfl\n\n100,\n", "runs.csv:3: '100' has no value for time.cfl"},
      {"time.cfl\n1/2/2027\n", "date"},
      {"parameters.Re,time.cfl\n#DIV/0!,0.5\n100,0.5\n", "runs.csv:2: parameters.Re is #DIV/0!"},
      {"parameters.Re;time.cfl\n100;#NV\n", "runs.csv:2: time.cfl is #NV"},
      {"time.cfl\n0.5\n0,50\n", "runs.csv:2 and runs.csv:3"},
      {"nu,cfl\n100,0.5\n", "no header"},
      {"Re,cfl\n100,0.5\n", "runs.csv:1: 'cfl' is neither a full key"},
      {"# cfl Re\n0.5 100\n", "runs.csv:1: 'cfl' is neither a full key"},
      {"# cfl,Re\n0.5,100\n", "runs.csv:1: '# cfl' could be a mistaken key or head notes"},
      {"# re,N\n100,8\n", "runs.csv:1: '# re' could be a mistaken key"},
      {"#Re,N\n100,8\n", "runs.csv:1: '#Re' could be a key or head notes"},
      {"# Re N\n# N Re\n100 8\n", "runs.csv:2: '# N Re' could be the header, as could line 1"},
      {"# Re N\n100 8\n# N Re\n8 200\n", "runs.csv:3: '# N Re' could be the header"},
      {",Re\n0.5,100\n", "runs.csv:2: '0.5' is in column 1"},
      {"time.cfl\n", "no cases"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { from_table(fault.first); },
                ThrowsMessage<InputError>(HasSubstr(fault.second)));
  }
}

TEST(Directory, IgnoresOrderAndSpelling) {
  EXPECT_EQ((Variant{{{"parameters.Re", "1e2"}, {"mesh.x.cells", "8"}}, ""}.directory()),
            "mesh.x.cells=8_Re=100");
  EXPECT_EQ(name_of("\"single\""), name_of("single"));
}

TEST(Directory, IsShortHarmlessAndDistinct) {
  const std::string long_text(300, 'a');
  std::set<std::string> names;
  for (const std::string& value :
       Texts{"a/b", "a b", "a_b", "../..", "$(x)", "a\nb", long_text + "1", long_text + "2"}) {
    const std::string name = name_of(value);
    EXPECT_THAT(name, testing::MatchesRegex("title=[a-zA-Z0-9_.+-]{1,120}"));
    EXPECT_TRUE(names.insert(name).second) << name;
  }
}

TEST(Csv, AnOpenBracketReadsBack) {
  const Texts cells{"a (b", "c"};
  const std::string line = csv_line(cells);
  CsvReader reader(line, ',');
  ASSERT_TRUE(reader.next());
  EXPECT_EQ(reader.cells(), cells);
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_line(Texts{"-1.5", "-x", "=A1", "@a", "a,\"b\"", ""}),
            "-1.5,'-x,'=A1,'@a,\"a,\"\"b\"\"\",\n");
}

}  // namespace
}  // namespace squall
