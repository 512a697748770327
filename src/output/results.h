#pragma once

#include "forelink/study.h"
#include "output/rows.h"

namespace forelink {

// Results as the command line, the server and Python all give them. docs/commands.md lists the keys, which
// are stable.

std::vector<std::string> texts_of(const std::vector<Message>& messages, Wording wording);
Json model_fields(const ModelInfo& model);
Json study_fields(const StudyInfo& study);
Json backtest_rows(const Backtest& backtest);
Json paper_backtest_rows(const PaperBacktest& backtest);
Json ingest_fields(const IngestSummary& summary);
Json fetch_fields(const FetchedQuery& query);
Json build_fields(const BuildInfo& build);
Json stated_fields(const Stated& stated);
Json paper_fields(const CitedPaper& paper);
Json term_fields(const TermSummary& term);
Json hypothesis_fields(const Hypothesis& row, const Forecast& forecast, bool with_note = false);
Json explanation_fields(const Explanation& explanation, Wording wording = nullptr);

/// `with_notes` adds the column that says why a pair has no probability. A table has only what fits a screen.
void write_forecast(std::ostream& out, Format format, const Forecast& forecast, bool with_notes);

}  // namespace forelink
