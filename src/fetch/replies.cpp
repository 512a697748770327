#include "fetch/replies.h"

#include "base/text.h"
#include "read/xml.h"

namespace forelink {
namespace {

void read_reply(std::string_view body, std::string_view root, const std::function<void(XmlReader&)>& watch) {
  if (const auto at = body.find("<ERROR>"); at != std::string_view::npos)
    throw Error("PubMed says: " + std::string(body.substr(at + 7, body.find('<', at + 1) - at - 7)));
  if (trim(body).starts_with('{')) throw Error("PubMed says: " + std::string(body));
  if (body.find(root) == std::string_view::npos)
    throw Error(trim(body).empty() ? "the reply is empty"
                                   : "the reply is a web page or other text, not PubMed's XML");
  try {
    TextStream text(ByteStream::of("the reply", body));
    XmlReader xml(text);
    watch(xml);
    xml.read();
  } catch (const Error&) {
    throw Error("the reply is truncated or broken");
  }
}

std::function<void(std::string)> append_id(std::vector<Pmid>& ids) {
  return [&ids](const std::string& text) {
    if (const auto id = parse_whole(text)) ids.push_back(static_cast<Pmid>(*id));
  };
}

}  // namespace

SearchReply read_search_reply(std::string_view body) {
  SearchReply reply;
  std::optional<std::int64_t> count;
  read_reply(body, "<eSearchResult", [&](XmlReader& xml) {
    xml.on_text("eSearchResult/Count", [&](const std::string& text) { count = parse_whole(text); });
    xml.on_text("eSearchResult/IdList/Id", append_id(reply.ids));
    for (const auto* path :
         {"eSearchResult/ErrorList/PhraseNotFound", "eSearchResult/ErrorList/FieldNotFound",
          "eSearchResult/WarningList/QuotedPhraseNotFound"})
      xml.on_text(path, [&](std::string text) { reply.not_found.push_back(std::move(text)); });
  });
  if (!count) throw Error("the reply has no count");
  reply.count = static_cast<std::size_t>(*count);
  return reply;
}

std::vector<Pmid> read_fetch_reply(std::string_view body) {
  std::vector<Pmid> ids;
  read_reply(body, "<PubmedArticleSet", [&](XmlReader& xml) {
    xml.on_text("PubmedArticle/MedlineCitation/PMID", append_id(ids));
    xml.on_text("PubmedBookArticle/BookDocument/PMID", append_id(ids));
  });
  return ids;
}

}  // namespace forelink
