#include "base/source_text.h"
#include "edit/edit_set.h"

#include <gtest/gtest.h>

namespace musaport::test {
namespace {

class Edits : public testing::Test {
protected:
  std::string result() { return source.apply(std::move(edits).finish()); }

  SourceText source{"one two three"};
  EditSet edits{source.view()};
};

TEST_F(Edits, TheFirstClaimWins) {
  edits.keep({0, 3});
  EXPECT_FALSE(edits.replace({2, 5}, "x"));
  EXPECT_TRUE(edits.replace({4, 7}, "2"));
  EXPECT_FALSE(edits.replace({4, 13}, "x"));
  EXPECT_TRUE(edits.replace({7, 8}, "-"));
  EXPECT_EQ(result(), "one 2-three");
}

TEST_F(Edits, InsertionsKeepTheirOrderAndGoAroundAReplacement) {
  edits.insert(5, "!");
  edits.replace({4, 7}, "2");
  edits.insert(4, "a");
  edits.insert(4, "b");
  edits.quoteIfEdited({4, 7}, "'");
  edits.quoteIfEdited({8, 13}, "'");
  EXPECT_EQ(result(), "one 'ab2!' three");
}

TEST_F(Edits, AReplacementInMovedTextIsMadeInItsCopies) {
  edits.replace({5, 6}, "W");
  edits.insertCopy(13, {3, 13});
  edits.insertCopy(13, {0, 7});
  edits.markMoved({4, 13});
  edits.replace({8, 13}, "3");
  edits.replace({0, 3}, "1");
  EXPECT_EQ(result(), "1 two three tWo 31 tWo");
}

} // namespace
} // namespace musaport::test
