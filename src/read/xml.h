#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "read/text_stream.h"

namespace pugi {
class xml_node;  // NOLINT(readability-identifier-naming): pugixml's name.
}

namespace forelink {

class XmlAttributes {
 public:
  explicit XmlAttributes(const pugi::xml_node& element) : element_(&element) {}
  /// An absent attribute is empty.
  std::string_view operator[](std::string_view name) const;

 private:
  const pugi::xml_node* element_;
};

/// Streams XML a record at a time, and calls back for the elements at given paths, such as
/// "MedlineCitation/PMID". Namespace prefixes do not count.
///
/// A path's first element is a record, and may lie at any depth; the rest must follow exactly, so that a
/// cited paper's PMID is never taken for the citing one's. Each record is parsed alone, so a broken one
/// spoils no other. Documents may follow one another in one file. Nothing is fetched, and a document that
/// declares entities is refused.
class XmlReader {
 public:
  explicit XmlReader(TextStream& text);
  ~XmlReader();
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;

  void on_open(std::string_view path, std::function<void(const XmlAttributes&)> handler);
  /// All the text inside the element, inline markup's included, with white space squeezed.
  void on_text(std::string_view path, std::function<void(std::string)> handler);
  /// Passes the same text, but keeps its white space.
  void on_exact_text(std::string_view path, std::function<void(std::string_view)> handler);
  void on_close(std::string_view path, std::function<void()> handler);
  /// Without this, a broken record fails the file.
  void on_broken(std::function<void(std::size_t line, std::string_view problem)> handler);

  /// Returns false at the end of the file.
  bool read_record();
  void read();
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  struct Node;
  Node& node_at(std::string_view path);
  /// The place of `mark` in the unread text, from `from` on. Throws if the file ends first.
  std::size_t find(std::string_view mark, std::size_t from);
  /// Moves to the next "<"; false if there is none.
  bool skip_text();
  /// Passes over a comment, declaration or end tag; false if the text begins with a start tag.
  bool skip_markup();
  std::size_t record_size(const std::string& name, std::size_t tag_size);
  void parse_record(const Node& node, const std::string& name, std::size_t size);
  void visit(const Node& node, const pugi::xml_node& element);

  TextStream* text_;
  std::unique_ptr<Node> root_;
  std::function<void(std::size_t, std::string_view)> broken_;
  /// How many elements are open around the records.
  std::size_t depth_ = 0;
  std::size_t line_ = 1;
  std::string content_;
};

}  // namespace forelink
