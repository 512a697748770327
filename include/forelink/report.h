#pragma once

#include <string>

#include "forelink/backtest.h"
#include "forelink/paper_backtest.h"

namespace forelink {

// Each returns one page of HTML, with its charts, that loads nothing from elsewhere.

std::string html_report(const Backtest& backtest);
std::string html_report(const PaperBacktest& backtest);

/// What was tested, in a sentence.
std::string describe_backtest(const Backtest& backtest);
std::string describe_backtest(const PaperBacktest& backtest);

}  // namespace forelink
