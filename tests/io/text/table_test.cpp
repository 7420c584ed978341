// The header, lines and numbers of a table with several columns.
#include "io/text/table.hpp"

#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;

TEST(NumberTable, GivesHeadingsAndNumbersByColumn) {
  for (const std::string_view text : {
           "# Measured in May\n# y u\n0 1.5\n1 2.5D0\n",
           "Measured in May\ny,u\n0,1.5\n1,2.5\n",
           "y\tu\n# by hand\n0\t1.5\n1\t2.5 # roughly\n",
       }) {
    const TextTable table = parse_number_table(text, "u.txt", 10);
    EXPECT_THAT(table.header.cells, ElementsAre("y", "u")) << text;
    ASSERT_EQ(table.rows.size(), 2) << text;
    EXPECT_EQ(table.rows[1].line, 4);
    EXPECT_EQ(table.number(table.rows[1], 1), 2.5);
    EXPECT_EQ(refusal([&] { return table.number(table.rows[1], 2); }),
              "u.txt:4: column 3 has an empty cell");
  }
}

TEST(NumberTable, TakesNoRemarkForItsHeader) {
  EXPECT_THAT(parse_number_table("# Measured in May\n0 1\n", "u.txt", 10).header.cells,
              ElementsAre());
}

}  // namespace
}  // namespace squall::test
