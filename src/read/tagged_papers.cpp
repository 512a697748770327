#include <algorithm>

#include "base/text.h"
#include "read/named_fields.h"
#include "read/readers.h"
#include "read/tagged.h"

namespace forelink {
namespace {

using End = TaggedSyntax::End;

bool is_tag(std::string_view tag) {
  return tag.size() >= 2 && !is_digit(tag[0]) &&
         std::ranges::all_of(tag, [](char c) { return is_capital(c) || is_digit(c); });
}

/// "TI  - value" in RIS, and "PMID- value" too in MEDLINE. Some programs write RIS with one space.
TagAndValue split_dashed(std::string_view line, std::string_view /*open_tag*/) {
  const auto dash = line.substr(0, 5).find('-');
  if (dash == kNotFound || dash < 3 || (dash + 1 < line.size() && !is_space(line[dash + 1])))
    return std::nullopt;
  const auto tag = trim(line.substr(0, dash));
  return is_tag(tag) && !is_space(line[0]) && (dash == 4 || tag.size() == 2)
             ? TagAndValue({tag, line.substr(dash + 1)})
             : std::nullopt;
}

/// RIS does not indent an abstract's lines, and one may begin "FEV - a measure of breath". So inside an
/// abstract a tag must be spaced as the file's first was.
class RisLines {
 public:
  TagAndValue operator()(std::string_view line, std::string_view open_tag) {
    const auto field = split_dashed(line, open_tag);
    if (!field) return field;
    if (dash_ == 0) dash_ = line.find('-');
    if (open_tag != "AB" && open_tag != "N2") return field;
    const bool is_usual = field->first.size() == 2 && (line.find('-') == dash_ || line.find('-') == 4);
    const bool is_closing = field->first == "ER";
    return (is_closing ? trim(field->second).empty() || line[4] == '-' : is_usual) ? field : std::nullopt;
  }

 private:
  std::size_t dash_ = 0;
};

TagAndValue split_spaced(std::string_view line, std::string_view /*open_tag*/) {
  return is_tag(line.substr(0, 2)) && (line.size() == 2 || line[2] == ' ')
             ? TagAndValue({line.substr(0, 2), line.substr(2)})
             : std::nullopt;
}

/// "%T value".
TagAndValue split_endnote(std::string_view line, std::string_view /*open_tag*/) {
  const bool has_tag =
      line.size() >= 2 && line[0] == '%' && line[1] > ' ' && (line.size() == 2 || line[2] == ' ');
  return has_tag ? TagAndValue({line.substr(0, 2), line.substr(2)}) : std::nullopt;
}

/// "TI: value".
TagAndValue split_cochrane(std::string_view line, std::string_view /*open_tag*/) {
  if (line.starts_with("Record #")) return TagAndValue({kOpeningLine, ""});
  const auto colon = line.substr(0, 4).find(':');
  const auto tag = line.substr(0, colon);
  return (colon == 2 && is_tag(tag)) || tag == "DOI" ? TagAndValue({tag, line.substr(colon + 1)})
                                                     : std::nullopt;
}

TagAndValue split_ovid_tagged(std::string_view line, std::string_view open_tag) {
  return opens_ovid_record(line) ? TagAndValue({kOpeningLine, ""}) : split_dashed(line, open_tag);
}

/// A field's name has a line of its own, and its value is indented below that.
TagAndValue split_ovid_labeled(std::string_view line, std::string_view /*open_tag*/) {
  if (opens_ovid_record(line)) return TagAndValue({kOpeningLine, ""});
  if (line.empty() || is_space(line[0])) return std::nullopt;
  const auto colon = std::min(line.find(':'), line.size());
  return TagAndValue({trim(line.substr(0, colon)), line.substr(std::min(colon + 1, line.size()))});
}

/// A record may have other abstracts in several languages, each followed by its language.
void keep_one_other_abstract(TaggedRecord& record) {
  auto& fields = record.fields;
  const auto english = std::ranges::adjacent_find(fields, [](const auto& text, const auto& language) {
    return text.tag == "OAB" && language.tag == "OABL" && language.value == "eng";
  });
  if (english == fields.end()) return;
  for (auto each = fields.begin(); each != fields.end(); ++each) {
    if (each->tag == "OAB" && each != english) each->value.clear();
  }
}

void read_with(TextStream& text, const TaggedSyntax& syntax, NamedFieldReader::Layout layout,
               const ReadOptions& options, PaperSink& sink, void (*prepare)(TaggedRecord&) = nullptr) {
  NamedFieldReader reader(layout, options, sink);
  read_tagged(text, syntax, [&](TaggedRecord& record) {
    if (prepare != nullptr) prepare(record);
    reader.add(record);
  });
  reader.finish(text.name());
}

}  // namespace

bool opens_ovid_record(std::string_view line) {
  line = trim(line);
  return line.size() > 2 && line.starts_with('<') && line.ends_with('>') && is_digit(line[1]) &&
         line.find_first_not_of("0123456789. ", 1) == line.size() - 1;
}

void read_medline(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_with(text, {split_dashed, "PMID", End::kLooseText}, {"tags/medline.tsv", ""}, options, sink,
            keep_one_other_abstract);
}

void read_ris(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_with(text, {RisLines(), "TY", End::kClosingTag}, {"tags/ris.tsv", "ris", true}, options, sink);
}

void read_web_of_science(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_with(text, {split_spaced, "PT", End::kClosingTag}, {"tags/web_of_science.tsv", ""}, options, sink);
}

void read_endnote_tagged(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_with(text, {split_endnote, "%0"}, {"tags/endnote.tsv", "endnote", true}, options, sink);
}

void read_cochrane(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_with(text, {split_cochrane, kOpeningLine}, {"tags/cochrane.tsv", "cochrane"}, options, sink);
}

void read_ovid(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  constexpr std::size_t kSeenBytes = std::size_t{1} << 16U;
  const auto lines = split(with_plain_tags(text.peek(kSeenBytes).substr(0, kSeenBytes)), '\n');
  const auto opening = std::ranges::find_if(lines, opens_ovid_record);
  if (lines.end() - opening > 1 && !split_dashed(opening[1], "")) {
    read_with(text, {split_ovid_labeled, kOpeningLine}, {"", "ovid", true}, options, sink);
  } else {
    read_with(text, {split_ovid_tagged, kOpeningLine, End::kLooseText}, {"tags/ovid.tsv", "ovid", true},
              options, sink);
  }
}

}  // namespace forelink
