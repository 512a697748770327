#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "output/tables.h"

namespace forelink {
namespace {

constexpr std::size_t kTitleBytes = 70;

std::string shortened(const std::string& title) {
  const auto space = title.rfind(' ', kTitleBytes);
  return title.size() <= kTitleBytes || space == std::string::npos ? title : title.substr(0, space) + " ...";
}

/// A short number is more likely a row's.
bool has_pmid(const PaperRecord& paper) {
  return paper.pmid.size() > 5;
}

std::string link_to(const PaperRecord& paper) {
  if (!paper.doi.empty()) return "https://doi.org/" + paper.doi;
  return has_pmid(paper) ? "https://pubmed.ncbi.nlm.nih.gov/" + paper.pmid + "/" : "";
}

/// One record for each paper, with a note for each of its rows.
void write_ris(std::ostream& out, const Screening& screening, std::span<const ScreenedPaper> rows) {
  std::vector<std::size_t> order;
  std::vector<std::vector<std::string>> notes(screening.pile.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const ScreenedPaper& row = rows[k];
    const std::string& label = screening.labels[row.label].name;
    if (notes[row.paper].empty()) order.push_back(row.paper);
    notes[row.paper].push_back(fmt::format("Forelink rank {}, probability {:.3f}{}. Words: {}", k + 1,
                                           row.probability, label.empty() ? "" : " of " + label,
                                           join(row.words, ", ")));
  }
  const auto field = [&](std::string_view tag, std::string_view value) {
    if (!value.empty()) out << tag << "  - " << printable(value) << "\r\n";
  };
  for (const std::size_t place : order) {
    const PaperRecord& paper = screening.pile[place];
    field("TY", "JOUR");
    field("ID", paper.id);
    field("TI", paper.title.empty() ? paper.id : paper.title);
    field("PY", paper.year ? std::to_string(*paper.year) : "");
    field("AB", paper.abstract);
    for (const auto& term : paper.terms) field("KW", term);
    field("DO", paper.doi);
    if (has_pmid(paper)) {
      field("AN", paper.pmid);
      field("DB", "PubMed");
    }
    field("UR", link_to(paper));
    for (const auto& note : notes[place]) field("N1", note);
    out << "ER  - \r\n\r\n";
  }
}

Json label_fields(const LabelSummary& label) {
  Json fields{{"positives", label.positives},
              {"positive_share", label.positive_share},
              {"remaining", label.remaining},
              {"remaining_low", label.remaining_low},
              {"remaining_high", label.remaining_high},
              {"estimates", label.estimates},
              {"estimators_disagree", label.estimators_disagree},
              {"auc", label.auc},
              {"label_frequency", label.label_frequency},
              {"plain_label_frequency", label.plain_label_frequency},
              {"calibration", Json::array()}};
  for (const ScoreBin& bin : label.calibration) {
    fields["calibration"].push_back({{"score", bin.score},
                                     {"papers", bin.papers},
                                     {"labeled_share", bin.labeled_share},
                                     {"plain_model", bin.plain_model},
                                     {"labeling_model", bin.labeling_model}});
  }
  return fields;
}

}  // namespace

void write_screening(std::ostream& out, Format format, const Screening& screening, std::size_t top) {
  const auto shown = std::span(screening.rows).first(std::min(top, screening.rows.size()));
  if (format == Format::kRis) {
    write_ris(out, screening, shown);
    return;
  }
  const bool many = !screening.labels[0].name.empty();
  const bool for_people = format == Format::kTable;
  const bool has_text = std::ranges::any_of(screening.pile, [](const PaperRecord& paper) {
    return !paper.title.empty() || !paper.abstract.empty();
  });
  std::vector<std::string> columns{"id", "probability"};
  if (screening.stopping && !for_people) columns.emplace_back("decision");
  if (many) columns.insert(columns.end(), {"label", "label_rank"});
  columns.insert(columns.end(), {"rank", "expected_recall", "words"});
  if (has_text) columns.emplace_back("title");
  if (has_text && !for_people) columns.insert(columns.end(), {"year", "doi", "pmid", "url", "abstract"});

  Json rows = Json::array();
  for (const ScreenedPaper& row : shown) {
    const PaperRecord& paper = screening.pile[row.paper];
    Json fields{{"id", paper.id}, {"probability", row.probability}};
    if (screening.stopping) fields["decision"] = "";
    if (many) fields.update({{"label", screening.labels[row.label].name}, {"label_rank", row.label_rank}});
    fields["rank"] = rows.size() + 1;
    fields["expected_recall"] = row.expected_recall;
    fields["words"] = row.words;
    if (has_text) {
      fields.update({{"title", for_people ? shortened(paper.title) : paper.title},
                     {"year", or_null(paper.year)},
                     {"doi", paper.doi},
                     {"pmid", has_pmid(paper) ? paper.pmid : ""},
                     {"url", link_to(paper)},
                     {"abstract", paper.abstract}});
    }
    rows.push_back(std::move(fields));
  }
  write_rows(out, format, columns, rows);
}

void write_screening_summary(std::ostream& out, const Screening& screening) {
  Json fields{{"unlabeled", screening.pile.size()},
              {"undecided", screening.undecided},
              {"negatives", screening.negatives},
              {"left_out", screening.left_out},
              {"estimator", screening.estimator},
              {"caveat",
               "The counts take the known positives for a random sample of all, and are no rule for stopping "
               "a review."}};
  if (screening.labels[0].name.empty()) {
    fields.update(label_fields(screening.labels[0]));
    for (const auto& [key, recall] : {std::pair("0.5", 0.5), {"0.8", 0.8}, {"0.9", 0.9}, {"0.95", 0.95}}) {
      const auto above =
          std::ranges::lower_bound(screening.rows, recall, {}, &ScreenedPaper::expected_recall) -
          screening.rows.begin();
      fields["depth_for_expected_recall"][key] =
          std::min(static_cast<std::size_t>(above) + 1, screening.rows.size());
    }
  } else {
    double none = 1;
    for (const LabelSummary& label : screening.labels) {
      fields["labels"][label.name] = label_fields(label);
      none *= 1 - label.positive_share;
    }
    fields["positive_share"] = 1 - none;
  }
  if (const auto& test = screening.stopping) {
    fields["stopping"] = {{"screened", test->screened}, {"included", test->included},
                          {"recall", test->recall},     {"confidence", test->confidence},
                          {"p_value", test->p_value},   {"may_stop", test->may_stop}};
  }
  write_fields(out, Format::kJson, fields);
}

}  // namespace forelink
