#pragma once

#include <ostream>

#include "forelink/study.h"
#include "output/results.h"

namespace forelink {

// What each result looks like. docs/commands.md lists the columns and keys, which are stable.

void write_study(std::ostream& out, Format format, const StudyInfo& study);
void write_ingest(std::ostream& out, Format format, const IngestSummary& summary, const StudyInfo& study);
void write_model(std::ostream& out, Format format, const ModelInfo& model);
void write_explanation(std::ostream& out, Format format, const Explanation& explanation);
void write_findings(std::ostream& out, Format format, const std::vector<PaperFinding>& findings);
void write_backtest(std::ostream& out, Format format, const Backtest& backtest);
/// The same, but TSV and CSV have a row for each group, and a table has the groups too.
void write_backtest_groups(std::ostream& out, Format format, const Backtest& backtest);
void write_paper_backtest(std::ostream& out, Format format, const PaperBacktest& backtest);
/// A line of JSON, TSV or CSV; the first of the last two is preceded by a header.
void write_paper(std::ostream& out, Format format, const PaperRecord& paper, bool is_first);

}  // namespace forelink
