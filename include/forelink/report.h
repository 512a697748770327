#pragma once

#include <string>
#include <vector>

#include "forelink/backtest.h"
#include "forelink/paper_backtest.h"
#include "forelink/screen.h"

namespace forelink {

// Each returns one page of HTML, with its charts, that loads nothing from elsewhere.

std::string html_report(const Backtest& backtest);
std::string html_report(const PaperBacktest& backtest);
std::string html_report(const Screening& screening);

/// What was tested, in a sentence.
std::string describe_backtest(const Backtest& backtest);
std::string describe_backtest(const PaperBacktest& backtest);

/// How many positives remain, what that may not be used for, and the stopping test.
std::vector<std::string> describe_screening(const Screening& screening);

}  // namespace forelink
