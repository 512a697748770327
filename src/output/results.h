#pragma once

#include "forelink/findings.h"
#include "forelink/study.h"
#include "output/rows.h"

namespace forelink {

// Results as the command line, the server and Python all give them. docs/commands.md lists the keys, which
// are stable.

std::vector<std::string> texts_of(const std::vector<Message>& messages, Wording wording);
std::map<std::string, std::size_t> counts_by_year(const std::map<int, std::size_t>& years);
Fields model_fields(const ModelInfo& model);
Fields study_fields(const StudyInfo& study);
Rows backtest_rows(const Backtest& backtest);
Rows paper_backtest_rows(const PaperBacktest& backtest);
Fields ingest_fields(const IngestSummary& summary);
Fields fetch_fields(const FetchedQuery& query);
Fields build_fields(const BuildInfo& build);
Fields stated_fields(const Stated& stated);
Fields paper_fields(const CitedPaper& paper);
Fields finding_fields(const PaperFinding& finding);
Fields term_fields(const TermSummary& term);
Fields field_fields(const FieldInfo& field);
Fields check_fields(const Forecast& forecast);
Fields completion_fields(const Completion& term);
Fields concept_fields(const Concept& term);
Fields decision_fields(const TermDecision& decision);
/// `like` says which of the columns there are.
Fields hypothesis_fields(const Hypothesis& row, const Forecast& like, bool with_note, bool with_count);
bool has_pubmed_counts(const Forecast& forecast);
Rows hypothesis_rows(const Forecast& forecast, bool with_notes = false);
/// Has the rows under `hypotheses`, with the sentences that go with them.
Fields forecast_fields(const Forecast& forecast, Wording wording, bool with_notes = false);
Fields explanation_fields(const Explanation& explanation, Wording wording = nullptr);

/// The `columns` of each result that Python or the page reads, by the result's name.
Json result_columns();

/// `with_notes` adds the column that says why a pair has no probability. A table has only what fits a screen.
void write_forecast(std::ostream& out, Format format, const Forecast& forecast, bool with_notes);

}  // namespace forelink
