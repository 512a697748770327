#include "forelink/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/parallel.h"
#include "base/text.h"
#include "findings/reader.h"
#include "read/values.h"
#include "terms/tagging/tagger.h"

namespace forelink {
namespace {

constexpr std::size_t kPapersReadAtOnce = 2048;

/// "PMID: 123" and "https://doi.org/10.1/X" become "123" and "10.1/x".
std::string plain_id(std::string_view id) {
  std::string folded = fold_case(clean_id(trim(id)));
  for (const std::string_view prefix : {"pmid:", "doi.org/", "doi:"}) {
    if (const auto at = folded.find(prefix); at != kNotFound)
      return std::string(trim(std::string_view(folded).substr(at + prefix.size())));
  }
  return folded;
}

/// All that a record is known by. Records that share one of these are one paper.
std::vector<std::string> ids_of(const PaperRecord& paper) {
  std::vector ids{plain_id(paper.id), plain_id(paper.pmid), plain_id(paper.doi)};
  std::erase(ids, "");
  return ids;
}

struct Answer {
  std::size_t question = 0;
  /// Between two records of one paper, the one with more text answers.
  std::size_t text_size = 0;
  PaperFinding finding;
};

Answer answer_from(const PaperRecord& paper, const Passage& passage, const Question& question,
                   const TermPlaces& a, const TermPlaces& b) {
  const Finding found = FindingReader::built_in().read(passage, a, b, kOddsOfGivenOrder);
  PaperFinding finding{
      .question = question, .year = paper.year, .pmid = paper.pmid, .doi = paper.doi, .title = paper.title};
  if (question.id.empty()) finding.question.id = paper.id;
  if (found.sentence) finding.sentence = passage.text_of(passage.sentences[*found.sentence]);
  if (const auto effect = found.effect) {
    finding.effect = name_of(*effect);
    finding.confidence = found.confidence;
    finding.actor = found.b_acts ? question.term_b : question.term_a;
  }
  if (paper.left_out.find("retract") != kNotFound) {
    finding.note = paper.left_out;
  } else if (paper.abstract.empty()) {
    finding.note = "no abstract";
  } else if (!a.is_mentioned() || !b.is_mentioned()) {
    finding.note = a.is_mentioned() ? "term_b is not named" : "term_a is not named";
  }
  return {0, passage.text.size(), std::move(finding)};
}

class Questionnaire {
 public:
  Questionnaire(const Context& context, const std::vector<Question>& questions)
      : context_(&context), questions_(&questions), answers_(questions.size()) {
    for (std::size_t k = 0; k < questions.size(); ++k) {
      by_id_[plain_id(questions[k].id)].push_back(k);
      for (const std::string& name : {questions[k].term_a, questions[k].term_b}) {
        if (!terms_.contains(name)) terms_.emplace(name, free_text(name));
      }
    }
  }

  void add(const PaperRecord& paper) {
    waiting_.push_back(paper);
    if (waiting_.size() == kPapersReadAtOnce) read_waiting();
  }

  std::vector<PaperFinding> finish() {
    read_waiting();
    std::vector<PaperFinding> rows;
    std::vector<std::string> unknown;
    std::vector<std::string> unnamed;
    for (std::size_t k = 0; k < answers_.size(); ++k) {
      const Question& question = (*questions_)[k];
      for (Answer& answer : answers_[k]) rows.push_back(std::move(answer.finding));
      if (!answers_[k].empty()) continue;
      if (question.id.empty()) {
        unnamed.push_back(question.term_a + " ~ " + question.term_b);
      } else {
        unknown.push_back(question.id);
        rows.push_back({.question = question, .note = "no paper has this id"});
      }
    }
    if (!unknown.empty())
      context_->warn(fmt::format("no paper has the id of {}, such as '{}'. Give its own id, PMID or DOI.",
                                 counted(unknown.size(), "row"), printable(unknown[0])));
    if (!unnamed.empty())
      context_->warn(fmt::format("no paper names both terms of {}, such as {}. Try the papers' own words.",
                                 counted(unnamed.size(), "pair"), printable(unnamed[0])));
    return rows;
  }

 private:
  [[nodiscard]] std::vector<Answer> answers_from(const PaperRecord& paper) const {
    std::vector<std::size_t> asked;
    auto ids = ids_of(paper);
    ids.emplace_back();
    for (const std::string& id : ids) {
      if (const auto found = by_id_.find(id); found != by_id_.end())
        asked.insert(asked.end(), found->second.begin(), found->second.end());
    }
    if (asked.empty()) return {};
    std::ranges::sort(asked);
    asked.erase(std::ranges::unique(asked).begin(), asked.end());

    const std::string text = paper_text(paper.title, paper.abstract);
    const Passage passage(text);
    std::map<std::string_view, TermPlaces> places;
    const auto places_of = [&](const std::string& name) -> const TermPlaces& {
      return places.try_emplace(name, passage, terms_.at(name)).first->second;
    };
    std::vector<Answer> answers;
    for (const std::size_t k : asked) {
      const Question& question = (*questions_)[k];
      if (question.id.empty() &&
          !(places_of(question.term_a).is_named() && places_of(question.term_b).is_named()))
        continue;
      answers.push_back(
          answer_from(paper, passage, question, places_of(question.term_a), places_of(question.term_b)));
      answers.back().question = k;
    }
    return answers;
  }

  void read_waiting() {
    std::vector<std::vector<Answer>> found(waiting_.size());
    parallel_for(*context_, waiting_.size(),
                 [&](std::size_t k, std::size_t) { found[k] = answers_from(waiting_[k]); });
    for (std::size_t k = 0; k < found.size(); ++k) {
      for (Answer& answer : found[k]) keep(waiting_[k], std::move(answer));
    }
    waiting_.clear();
  }

  void keep(const PaperRecord& paper, Answer answer) {
    const std::size_t question = answer.question;
    auto& answers = answers_[question];
    std::vector keys{paper.pmid, plain_id(paper.doi),
                     paper.title.empty()
                         ? ""
                         : fmt::format("{} {}", paper.year.value_or(0), letters_and_digits(paper.title))};
    std::erase(keys, "");
    std::size_t place = (*questions_)[question].id.empty() ? answers.size() : 0;
    for (const std::string& key : keys) {
      if (const auto found = places_.find({question, key}); found != places_.end()) place = found->second;
    }
    for (const std::string& key : keys) places_[{question, key}] = place;
    if (place == answers.size()) answers.emplace_back();
    if (answer.text_size >= answers[place].text_size) answers[place] = std::move(answer);
  }

  const Context* context_;
  const std::vector<Question>* questions_;
  /// The questions without an id are under the empty one.
  std::unordered_map<std::string, std::vector<std::size_t>> by_id_;
  std::unordered_map<std::string, AskedTerm> terms_;
  std::vector<PaperRecord> waiting_;
  std::vector<std::vector<Answer>> answers_;
  /// Where a question's answers have the paper with this PMID, DOI, or year and title.
  std::map<std::pair<std::size_t, std::string>, std::size_t> places_;
};

}  // namespace

std::vector<PaperFinding> findings(const Context& context, const std::vector<std::filesystem::path>& inputs,
                                   const std::vector<Question>& questions, const ReadOptions& options) {
  IngestOptions reading;
  reading.inputs = inputs;
  reading.terms_from = TermsFrom::kGiven;
  reading.read = options;
  reading.read.needs_dates = false;
  Questionnaire questionnaire(context, questions);
  read_papers(context, reading, [&](const PaperRecord& paper) { questionnaire.add(paper); });
  return questionnaire.finish();
}

}  // namespace forelink
