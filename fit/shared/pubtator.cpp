#include "pubtator.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "read/text_stream.h"

namespace forelink {
namespace {

/// Reads "672,675", "D1|D2" and "22059(Tax:10090)". A mention without an id has "-" or "-1".
std::vector<std::string> bare_ids(std::string_view cell, std::string_view type) {
  // A variant's id has bars of its own: "p|SUB|V|600|E".
  const std::string listed =
      replace_all(type == "SequenceVariant" ? cell : replace_all(cell, "|", ","), ";", ",");
  std::vector<std::string> ids = split(listed, ',');
  for (std::string& id : ids) id.resize(std::min(id.size(), id.find('(')));
  std::erase_if(ids, [](const std::string& id) { return id.empty() || id[0] == '-'; });
  return ids;
}

/// Takes a line without its document's id. Returns false if it is neither a mention nor a relation.
bool add_annotation(std::string_view line, LabeledDocument& document) {
  const std::string_view first = take_field(line, '\t');
  const std::string_view second = take_field(line, '\t');
  const std::string_view third = take_field(line, '\t');
  if (third.empty()) return false;
  const auto begin = parse_whole(first);
  const auto end = parse_whole(second);
  if (!begin) {
    document.relations.push_back({std::string(first), std::string(second), std::string(third)});
    return true;
  }
  if (!end) return false;
  const std::string_view type = take_field(line, '\t');
  document.mentions.push_back({static_cast<std::size_t>(*begin), static_cast<std::size_t>(*end),
                               std::string(type), bare_ids(take_field(line, '\t'), type)});
  return true;
}

}  // namespace

std::vector<LabeledDocument> read_labeled_documents(const std::filesystem::path& path) {
  TextStream text(std::make_unique<ByteStream>(path));
  std::vector<LabeledDocument> documents;
  while (const auto line = text.read_line()) {
    if (trim(*line).empty()) continue;
    const std::string_view id = line->substr(0, line->find_first_of("|\t"));
    const std::string_view rest = line->substr(id.size());
    if (documents.empty() || documents.back().id != id) documents.emplace_back().id = id;
    if (rest.starts_with("|t|")) {
      documents.back().title = rest.substr(3);
    } else if (rest.starts_with("|a|")) {
      documents.back().abstract = rest.substr(3);
    } else if (!rest.starts_with('\t') || !add_annotation(rest.substr(1), documents.back())) {
      text.fail(text.line() - 1,
                "this line is no title, abstract, mention or relation in PubTator's format.");
    }
  }
  return documents;
}

}  // namespace forelink
