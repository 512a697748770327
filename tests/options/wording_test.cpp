#include "options/wording.h"

#include <gmock/gmock.h>

#include "base/message.h"
#include "forelink/context.h"

namespace forelink {
namespace {

TEST(Message, IsSpelledByEachFront) {
  const Message advice = message("Give <as-of>, <until {}>, <rank likely> or <max-terms {}>.", "2020-06", 9);
  EXPECT_EQ(advice.text(), "Give --as-of, --until 2020-06, --rank likely or --max-terms 9.");
  EXPECT_EQ(advice.text(as_keyword), R"(Give as_of=, until="2020-06", rank="likely" or max_terms=9.)");
  EXPECT_EQ(advice.text(as_parameter),
            "Give 'as_of', cut-off 2020-06, rank=likely or --max-terms 9 (on the command line).");
  EXPECT_EQ(advice.text(as_words), "Give as of, cut-off 2020-06, rank likely or max terms 9.");
}

TEST(Message, NamesACommandOnlyWhereThatHelps) {
  const Message inner = message("[Run: forelink train{}|Train <model walk>.]", message(" <model walk>"));
  const Message outer = message("stale. {} Or: [forelink fetch <mesh>]", inner);
  EXPECT_EQ(outer.text(), "stale. Run: forelink train --model walk Or: forelink fetch --mesh");
  EXPECT_EQ(outer.text(as_keyword), R"(stale. Train model="walk". Or: forelink fetch --mesh)");
}

TEST(Message, LeavesTheUsersTextAsItIs) {
  for (const std::string typed : {"--until", "<until>", "[a|b]", "a> b] \\<top> {} \\", ""}) {
    EXPECT_EQ(Message(typed).text(as_keyword), typed);
    EXPECT_EQ(message("[{0}|{0}] <top>", message("{}", typed)).text(as_keyword), typed + " top=");
  }
  EXPECT_EQ(message("<term {}>.", "a> [b").text(), "--term a> [b.");
}

TEST(Message, ReachesAProgramAsPlainText) {
  const Message advice = message("'{}': give <as-of>.", "<x>");
  EXPECT_STREQ(UsageError(advice).what(), "'<x>': give --as-of.");
  std::string heard;
  Context context;
  context.on_note = context.on_warning = [&](std::string_view text) { heard += text; };
  context.note(advice);
  context.wording = as_keyword;
  context.warn(advice);
  EXPECT_EQ(heard, "'<x>': give --as-of.'<x>': give as_of=.");
}

}  // namespace
}  // namespace forelink
