#include "read/retractions.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "base/data_file.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

using Markers = std::vector<std::pair<std::string, LeftOut>>;

const Markers& markers_at(const std::string& place) {
  static const auto kMarkers = [] {
    std::map<std::string, Markers> markers;
    for (const auto& row : data_rows("words/retractions.tsv")) {
      for (const auto& words : split(row[2], '|'))
        markers[row[0]].emplace_back(words,
                                     row[1] == "notice" ? LeftOut::kRetractionNotice : LeftOut::kRetracted);
    }
    return markers;
  }();
  return kMarkers.at(place);
}

constexpr std::array<std::string_view, 8> kStops{":",        ". ", " - ",    "\u2014",
                                                 " \u2013 ", "\"", "\u201C", " '"};

std::string_view before_first_stop(std::string_view text) {
  for (const std::string_view stop : kStops) text = text.substr(0, text.find(stop));
  return text;
}

std::string_view after_last_stop(std::string_view text) {
  for (const std::string_view stop : kStops) {
    if (const auto at = text.rfind(stop); at != kNotFound) text.remove_prefix(at + stop.size());
  }
  return text;
}

/// Returns what is inside the brackets that end the text, if it has any.
std::string_view in_last_brackets(std::string_view text) {
  if (!text.ends_with(')') && !text.ends_with(']')) return "";
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += (text[at] == ')' || text[at] == ']' ? 1 : 0) - (text[at] == '(' || text[at] == '[' ? 1 : 0);
    if (depth == 0) return text.substr(at + 1);
  }
  return "";
}

LeftOut meaning_of_label(std::string_view label, bool is_prefix) {
  const std::string words = join(words_of(label), " ");
  for (const std::string place : {"label", "prefix", "beginning"}) {
    for (const auto& [marker, meaning] : markers_at(place)) {
      if (place == "beginning" ? (words + " ").starts_with(marker + " ")
                               : words == marker && (is_prefix || place == "label"))
        return meaning;
    }
  }
  return LeftOut::kNo;
}

LeftOut retraction_in_title(std::string_view title) {
  // Every marker has one of these, which few titles do.
  const auto is_in_title = [&](std::string_view part) { return title.find(part) != kNotFound; };
  constexpr std::array<std::string_view, 6> kParts{"etract",  "ETRACT", "ithdraw",
                                                   "ITHDRAW", "emoved", "EMOVED"};
  if (std::ranges::none_of(kParts, is_in_title)) return LeftOut::kNo;
  if (title.starts_with("RETRACTED ") &&
      std::ranges::any_of(title, [](char c) { return c >= 'a' && c <= 'z'; }))
    return LeftOut::kRetracted;
  if (title.starts_with("Retraction for ") && is_in_title(" et al")) return LeftOut::kRetractionNotice;

  title = trim(title.substr(0, title.find_last_not_of(". ") + 1));
  const bool opens_brackets = title.starts_with('[') || title.starts_with('(');
  const std::string_view head = opens_brackets ? title.substr(0, title.find_first_of(")]")) : title;
  for (const auto& [label, is_prefix] : {std::pair(before_first_stop(head), true),
                                         {before_first_stop(in_last_brackets(title)), false},
                                         {after_last_stop(title), false}}) {
    if (const LeftOut meaning = meaning_of_label(label, is_prefix); meaning != LeftOut::kNo) return meaning;
  }
  return LeftOut::kNo;
}

}  // namespace

LeftOut retraction_in(std::string_view title, std::span<const std::string> publication_types) {
  static const Markers& kTypes = markers_at("type");
  for (const auto& type : publication_types) {
    const std::string folded = fold_case(type);
    for (const auto& [known, meaning] : kTypes) {
      // Some exports run a record's types together.
      if (known.find(' ') != kNotFound ? folded.find(known) != kNotFound : folded == known) return meaning;
    }
  }
  // Many exports have no publication types, and publishers mark the title.
  return retraction_in_title(title);
}

void take_retracted(std::string_view cell, Paper& paper) {
  const auto is_retracted = parse_truth(cell);
  if (is_retracted.value_or(true)) paper.publication_types.emplace_back(kRetractedType);
  if (!is_retracted)
    paper.doubts.emplace_back("a value of retracted that is neither true nor false, and is taken for true",
                              cell);
}

}  // namespace forelink
