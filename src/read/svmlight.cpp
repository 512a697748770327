#include "read/svmlight.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace forelink {
namespace {

/// Takes the first word off the line.
std::string_view next_word(std::string_view& line) {
  const char* last = line.data() + line.size();
  const char* begin = std::find_if_not(last - line.size(), last, is_space);
  const char* end = std::find_if(begin, last, is_space);
  line = {end, last};
  return {begin, end};
}

std::pair<std::uint32_t, float> read_feature(const TextStream& text, std::size_t line,
                                             std::string_view word) {
  std::uint32_t index = 0;
  const char* last = word.data() + word.size();
  const auto [colon, error] = std::from_chars(word.data(), word.data() + word.size(), index);
  if (error != std::errc() || colon == last || *colon != ':') {
    text.fail(line, fmt::format("'{:.40}' is not a feature. Write each as INDEX:VALUE.", word));
  }
  const std::string_view written(colon + 1, last);
  if (written.size() == 1 && is_digit(written[0])) return {index, written[0] - '0'};
  const auto value = parse_number(written);
  if (!value || std::abs(*value) > 1e30) {
    text.fail(line, fmt::format(
                        "feature {} has the value '{:.40}', which is not a finite number. Mend or remove it.",
                        index, written));
  }
  return {index, static_cast<float>(*value)};
}

}  // namespace

bool is_svmlight(TextStream& text) {
  constexpr std::size_t kSniffedBytes = 1 << 16;
  const auto is_feature = [](std::string_view word) {
    const auto colon = word.find(':');
    return colon != std::string_view::npos &&
           (parse_whole(word.substr(0, colon)) || word.starts_with("qid:"));
  };
  for (const std::string& whole : split(text.peek(kSniffedBytes).substr(0, kSniffedBytes), '\n')) {
    std::string_view line = std::string_view(whole).substr(0, whole.find('#'));
    const auto first = next_word(line);
    const auto second = next_word(line);
    if (is_feature(first) || is_feature(second)) return true;
    // A comment, or a row without features, says nothing.
    if (!first.empty() && !(second.empty() && parse_number(first))) return false;
  }
  return false;
}

void read_svmlight(TextStream& text, const std::function<void(SvmlightRow&)>& take) {
  SvmlightRow row;
  for (std::size_t number = text.line(); const auto whole = text.read_line(); number = text.line()) {
    const auto hash = whole->find('#');
    std::string_view line = whole->substr(0, hash);
    std::string_view word = next_word(line);
    if (word.empty()) continue;
    row.comment = hash == std::string_view::npos ? "" : trim(whole->substr(hash + 1));
    row.labels.clear();
    row.features.clear();
    if (word.find(':') == std::string_view::npos)
      row.labels = split(std::exchange(word, next_word(line)), ',');
    for (; !word.empty(); word = next_word(line)) {
      if (!word.starts_with("qid:")) row.features.push_back(read_feature(text, number, word));
    }
    if (!std::ranges::is_sorted(row.features)) std::ranges::sort(row.features);
    const auto repeat = std::ranges::adjacent_find(row.features, {}, &std::pair<std::uint32_t, float>::first);
    if (repeat != row.features.end())
      text.fail(number, fmt::format("feature {} is given twice. Keep one value.", repeat->first));
    std::erase_if(row.features, [](const auto& feature) { return feature.second == 0; });
    take(row);
  }
}

}  // namespace forelink
