#include "read/xml.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <pugixml.hpp>
#include <vector>

#include "base/text.h"
#include "read/limits.h"

namespace forelink {
namespace {

constexpr std::string_view kAfterName = " \t\n/>";
constexpr std::string_view kXmlTruncated =
    "the XML ends before its elements close, so the file is truncated. Download it again.";
constexpr std::string_view kOutsideElements =
    "the XML is not well formed (this lies outside every element). Mend that line, or download the file "
    "again.";

std::string_view local_name(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

/// This is several times as fast as `find` where the mark's first character is frequent.
std::size_t search(std::string_view text, std::string_view mark, std::size_t from) {
  if (from >= text.size()) return kNotFound;
  const void* found = memmem(&text[from], text.size() - from, mark.data(), mark.size());
  return found != nullptr ? static_cast<std::size_t>(static_cast<const char*>(found) - text.data())
                          : kNotFound;
}

bool nests_too_deep(const pugi::xml_node& element, std::size_t depth) {
  if (depth > kMaxNesting) return true;
  for (auto child = element.first_child(); !child.empty(); child = child.next_sibling()) {
    if (nests_too_deep(child, depth + 1)) return true;
  }
  return false;
}

/// The parser would turn "&#0;" or "&#xD800;" into bytes that are no text.
bool has_impossible_character(std::string_view record) {
  for (auto at = record.find('&'); at != kNotFound; at = record.find('&', at + 1)) {
    if (!record.substr(at).starts_with("&#")) continue;
    const bool hexadecimal = record.substr(at).starts_with("&#x");
    const auto digits = record.substr(at + (hexadecimal ? 3 : 2));
    std::int32_t code = 0;
    const auto read =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, hexadecimal ? 16 : 10);
    if (read.ptr != digits.data() && (code <= 0 || !utf8proc_codepoint_valid(code))) return true;
  }
  return false;
}

void append_text(const pugi::xml_node& element, std::string& out) {
  for (auto child = element.first_child(); !child.empty(); child = child.next_sibling()) {
    child.type() == pugi::node_element ? append_text(child, out) : void(out += child.value());
  }
}

std::string nesting_problem() {
  return fmt::format("elements nest deeper than the limit of {}", kMaxNesting);
}

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (auto each = element_->first_attribute(); !each.empty(); each = each.next_attribute()) {
    if (local_name(each.name()) == name) return each.value();
  }
  return {};
}

struct XmlReader::Node {
  std::string name;
  std::vector<std::unique_ptr<Node>> children;
  std::function<void(const XmlAttributes&)> open;
  std::function<void(std::string_view)> text;
  std::function<void()> close;

  [[nodiscard]] Node* child(std::string_view wanted) const {
    const auto found = std::ranges::find_if(children, [&](const auto& node) { return node->name == wanted; });
    return found != children.end() ? found->get() : nullptr;
  }
};

XmlReader::XmlReader(TextStream& text)
    : text_(&text), root_(std::make_unique<Node>()), broken_([&text](auto line, auto problem) {
        text.fail(line, fmt::format("{}. Mend it, or download the file again.", problem));
      }) {}

XmlReader::~XmlReader() = default;

XmlReader::Node& XmlReader::node_at(std::string_view path) {
  Node* node = root_.get();
  for (const auto& name : split(path, '/')) {
    if (node->child(name) == nullptr) node->children.emplace_back(std::make_unique<Node>())->name = name;
    node = node->child(name);
  }
  return *node;
}

void XmlReader::on_open(std::string_view path, std::function<void(const XmlAttributes&)> handler) {
  node_at(path).open = std::move(handler);
}

void XmlReader::on_text(std::string_view path, std::function<void(std::string)> handler) {
  on_exact_text(path, [take = std::move(handler)](std::string_view text) { take(squeeze_spaces(text)); });
}

void XmlReader::on_exact_text(std::string_view path, std::function<void(std::string_view)> handler) {
  node_at(path).text = std::move(handler);
}

void XmlReader::on_close(std::string_view path, std::function<void()> handler) {
  node_at(path).close = std::move(handler);
}

void XmlReader::on_broken(std::function<void(std::size_t, std::string_view)> handler) {
  broken_ = std::move(handler);
}

std::size_t XmlReader::find(std::string_view mark, std::size_t from) {
  for (std::size_t seen = 0;;) {
    const std::string_view text = text_->peek_beyond(seen);
    if (const auto at = search(text, mark, from); at != kNotFound) return at;
    if (text.size() == seen) text_->fail(text_->line(), kXmlTruncated);
    seen = text.size();
  }
}

bool XmlReader::skip_text() {
  for (auto text = text_->peek(1); !text.empty(); text = text_->peek(1)) {
    const auto size = std::min(text.find('<'), text.size());
    // "]>" ends a DOCTYPE that has declarations.
    const auto stray = depth_ == 0 ? text.substr(0, size).find_first_not_of(" \t\n]>") : kNotFound;
    text_->consume(std::min(stray, size));
    if (stray != kNotFound) text_->fail(text_->line(), kOutsideElements);
    if (size < text.size()) return true;
  }
  if (depth_ > 0) text_->fail(text_->line(), kXmlTruncated);
  return false;
}

bool XmlReader::skip_markup() {
  const std::string_view head = text_->peek(16);
  const auto skip_past = [&](std::string_view mark) {
    text_->consume(find(mark, 2) + mark.size());
    return true;
  };
  if (head.starts_with("<!--")) return skip_past("-->");
  if (head.starts_with("<![CDATA[")) return skip_past("]]>");
  if (head.starts_with("<?")) return skip_past("?>");
  if (head.starts_with("<!ENTITY")) {
    text_->fail(text_->line(),
                "the XML declares an entity, which no export needs and which could expand without limit. "
                "Remove the <!ENTITY> declarations.");
  }
  if (head.starts_with("<!")) {
    const std::size_t end = find(">", 2);
    text_->consume(std::min(text_->peek(1).substr(0, end).find('['), end) + 1);
    return true;
  }
  if (!head.starts_with("</")) return false;
  if (depth_-- == 0) text_->fail(text_->line(), kOutsideElements);
  return skip_past(">");
}

std::size_t XmlReader::record_size(const std::string& name, std::size_t tag_size) {
  const std::string end_tag = "</" + name;
  for (std::size_t from = tag_size;;) {
    from = find(end_tag, from) + end_tag.size();
    const std::size_t end = find(">", from);
    if (trim(text_->peek(1).substr(from, end - from)).empty()) return end + 1;
    from = end;
  }
}

void XmlReader::visit(const Node& node, const pugi::xml_node& element) {
  if (node.open) node.open(XmlAttributes(element));
  for (auto child = element.first_child(); !node.children.empty() && !child.empty();
       child = child.next_sibling()) {
    if (child.type() != pugi::node_element) continue;
    if (const Node* below = node.child(local_name(child.name()))) visit(*below, child);
  }
  if (node.text) {
    content_.clear();
    append_text(element, content_);
    node.text(content_);
  }
  if (node.close) node.close();
}

void XmlReader::parse_record(const Node& node, const std::string& name, std::size_t size) {
  line_ = text_->line();
  if (size > kMaxRecordBytes) text_->fail_oversized(line_);
  const std::string_view source = text_->peek(size).substr(0, size);
  pugi::xml_document document;
  // The text is UTF-8 by now, whatever the document's declaration says.
  const auto parsed = document.load_buffer(source.data(), size,
                                           pugi::parse_escapes | pugi::parse_cdata | pugi::parse_ws_pcdata,
                                           pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!parsed) {
    // A record that lacks its end tag runs on into the next, which may be whole.
    std::size_t begin = 0;
    const std::string start_tag = "<" + name;
    const std::string problem =
        fmt::format("the record is not well-formed XML ({})", fold_case(parsed.description()));
    broken_(line_, problem);
    for (auto at = search(source, start_tag, 1); at != kNotFound; at = search(source, start_tag, at + 1)) {
      if (source.find_first_of(kAfterName, at) != at + start_tag.size()) continue;
      if (begin > 0) broken_(text_->line(), problem);
      text_->consume(at - begin);
      begin = at;
    }
    if (begin > 0) return;
  } else if (nests_too_deep(document.first_child(), depth_)) {
    broken_(line_, nesting_problem());
  } else if (has_impossible_character(source)) {
    broken_(line_, "the record refers by number to a character that text cannot hold");
  } else {
    visit(node, document.first_child());
  }
  text_->consume(size);
}

bool XmlReader::read_record() {
  while (skip_text()) {
    if (skip_markup()) continue;
    const std::size_t tag_size = find(">", 1) + 1;
    const std::string_view tag = text_->peek(1).substr(0, tag_size);
    const std::string name(tag.substr(1, tag.find_first_of(kAfterName) - 1));
    const bool is_empty = tag.ends_with("/>");
    if (const Node* node = root_->child(local_name(name))) {
      parse_record(*node, name, is_empty ? tag_size : record_size(name, tag_size));
      return true;
    }
    if (!is_empty && ++depth_ > kMaxNesting) text_->fail(text_->line(), nesting_problem() + ". Remove them.");
    text_->consume(tag_size);
  }
  return false;
}

void XmlReader::read() {
  while (read_record()) {
  }
}

}  // namespace forelink
