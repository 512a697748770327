#include <libxml/HTMLparser.h>
#include <libxml/parser.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>

#include "base/data_file.h"
#include "base/text.h"
#include "read/values.h"

namespace forelink {
namespace {

enum class Markup : std::uint8_t { kNone, kInline, kBlock, kHidden };

/// Any element with a prefix, such as "jats:italic", is markup.
Markup markup_of(std::string_view name) {
  static const auto kElements = [] {
    std::unordered_map<std::string, Markup> elements;
    const DataMap lists = data_map("words/markup.tsv");
    for (const auto& each : lists.at("inline")) elements[each] = Markup::kInline;
    for (const auto& each : lists.at("block")) elements[each] = Markup::kBlock;
    for (const auto& each : lists.at("hidden")) elements[each] = Markup::kHidden;
    return elements;
  }();
  const auto colon = name.find(':');
  const auto found = kElements.find(fold_case(name.substr(colon + 1)));
  if (found != kElements.end()) return found->second;
  return colon != kNotFound && colon + 1 < name.size() ? Markup::kInline : Markup::kNone;
}

std::string_view name_at(std::string_view text) {
  const auto end = std::ranges::find_if_not(
      text, [](char c) { return is_letter(c) || is_digit(c) || c == ':' || c == '-'; });
  return text.substr(0, static_cast<std::size_t>(end - text.begin()));
}

/// A browser would take the "<" of "a<b and c>d" or of "<LOD" for a tag too, and hide the text.
bool opens_tag(std::string_view text) {
  text.remove_prefix(text.starts_with("</") ? 2 : 1);
  const std::string_view name = name_at(text);
  if (name.empty() || !is_letter(name[0]) || markup_of(name) == Markup::kNone) return false;
  const auto end = text.find_first_of("<>");
  if (end == kNotFound || text[end] != '>') return false;
  const std::string_view attributes = trim(text.substr(name.size(), end - name.size()));
  if (attributes.empty() || attributes == "/") return true;
  return is_space(text[name.size()]) && attributes.substr(name_at(attributes).size()).starts_with('=');
}

bool opens_entity(std::string_view text) {
  text.remove_prefix(text.starts_with("&#") ? 2 : 1);
  const std::string_view name = name_at(text.substr(0, 32));
  return !name.empty() && text.substr(name.size()).starts_with(';');
}

bool opens_markup(std::string_view text) {
  return text[0] == '<' ? opens_tag(text) : opens_entity(text);
}

bool has_markup(std::string_view text) {
  for (const char mark : {'<', '&'}) {
    for (auto at = text.find(mark); at != kNotFound; at = text.find(mark, at + 1)) {
      if (opens_markup(text.substr(at))) return true;
    }
  }
  return false;
}

/// Escapes each "<" and "&" that is plain text.
std::string strict_html(std::string_view text) {
  std::string html;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if ((c != '<' && c != '&') || opens_markup(text.substr(at))) {
      html += c;
    } else {
      html += c == '<' ? "&lt;" : "&amp;";
    }
  }
  return html;
}

void append_visible_text(const xmlNode* node, std::string& out) {
  for (; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) out += reinterpret_cast<const char*>(node->content);
    if (node->type != XML_ELEMENT_NODE) continue;
    const Markup markup = markup_of(reinterpret_cast<const char*>(node->name));
    if (markup == Markup::kBlock) out += ' ';
    if (markup != Markup::kHidden) append_visible_text(node->children, out);
    if (markup == Markup::kBlock) out += ' ';
  }
}

/// Returns nothing if the text has no markup, or markup that would hide its end.
std::optional<std::string> parsed_html(std::string_view text) {
  if (!has_markup(text)) return std::nullopt;
  constexpr std::string_view kEnd = "[the end]";
  const std::string html = "<body>" + strict_html(text).append(kEnd);
  [[maybe_unused]] static const bool kIsReady = (xmlInitParser(), true);
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                     HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET),
      &xmlFreeDoc);
  std::string plain;
  if (document) append_visible_text(document->children, plain);
  plain = squeeze_spaces(plain);
  if (!plain.ends_with(kEnd)) return std::nullopt;
  plain.resize(plain.size() - kEnd.size());
  return squeeze_spaces(with_plain_spaces(plain));
}

}  // namespace

std::string from_html(std::string_view text) {
  const auto once = parsed_html(text);
  // Crossref and Europe PMC escape some tags a second time: "&lt;i&gt;".
  return once ? parsed_html(*once).value_or(*once) : std::string(text);
}

}  // namespace forelink
