#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "read/text_stream.h"

struct XML_ParserStruct;

namespace forelink {

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  /// Empty if absent.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

/// Streams XML and calls back for the elements at given paths, such as "MedlineCitation/PMID".
///
/// A path's first element is a record, and may lie at any depth; the rest must follow exactly, so that a
/// cited paper's PMID is never taken for the citing one's. Documents may follow one another in one file.
/// Nothing is fetched, and a document that declares entities is refused.
class XmlReader {
 public:
  explicit XmlReader(TextStream& text);
  ~XmlReader();
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;

  void on_open(std::string_view path, std::function<void(const XmlAttributes&)> handler);
  /// All the text inside the element, inline markup's included, with white space squeezed.
  void on_text(std::string_view path, std::function<void(std::string)> handler);
  void on_close(std::string_view path, std::function<void()> handler);

  void read();
  [[nodiscard]] std::size_t line() const;

 private:
  struct Node;
  struct Callbacks;

  Node& node_at(std::string_view path);
  void start_document();
  void parse(std::string_view piece, bool last);
  void open(std::string_view name, const XmlAttributes& attributes);
  void close();

  TextStream* text_;
  std::unique_ptr<Node> root_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::exception_ptr failure_;
  /// The open elements that lie on a path, below `root_`.
  std::vector<const Node*> matched_;
  std::size_t depth_ = 0;
  /// How deep the parser is in elements of a record that lie on no path.
  std::size_t unmatched_ = 0;
  std::string content_;
  std::size_t lines_before_ = 0;
  std::size_t bytes_in_record_ = 0;
  /// Set when the root element closes: the text after it.
  std::optional<std::string> remainder_;
  bool any_document_ = false;
  bool document_begun_ = false;
};

}  // namespace forelink
