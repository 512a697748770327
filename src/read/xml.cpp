#include "read/xml.h"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "read/limits.h"

namespace forelink {

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (name == pair[0]) return pair[1];
  }
  return {};
}

struct XmlReader::Node {
  std::string name;
  std::vector<std::unique_ptr<Node>> children;
  std::function<void(const XmlAttributes&)> open;
  std::function<void(std::string)> text;
  std::function<void()> close;

  [[nodiscard]] Node* child(std::string_view wanted) const {
    const auto found = std::ranges::find_if(children, [&](const auto& node) { return node->name == wanted; });
    return found != children.end() ? found->get() : nullptr;
  }
};

/// Expat is C, so an exception must not pass through it: it is held, and thrown when the parser returns.
struct XmlReader::Callbacks {
  template <typename Action>
  static void guarded(void* data, Action action) {
    auto& reader = *static_cast<XmlReader*>(data);
    if (reader.failure_ || reader.remainder_) return;
    try {
      action(reader);
    } catch (...) {
      reader.failure_ = std::current_exception();
      XML_StopParser(reader.parser_.get(), XML_FALSE);
    }
  }

  static void open(void* data, const char* name, const char** attributes) {
    guarded(data, [&](XmlReader& reader) { reader.open(name, XmlAttributes(attributes)); });
  }
  static void close(void* data, const char* /*name*/) {
    guarded(data, [](XmlReader& reader) { reader.close(); });
  }
  static void characters(void* data, const char* text, int size) {
    guarded(data, [&](XmlReader& reader) {
      if (reader.matched_.back()->text) reader.content_.append(text, static_cast<std::size_t>(size));
    });
  }
  static void entity(void* data, const char* /*name*/, int /*is_parameter*/, const char* /*value*/,
                     int /*size*/, const char* /*base*/, const char* /*system_id*/, const char* /*public_id*/,
                     const char* /*notation*/) {
    guarded(data, [](XmlReader& reader) {
      reader.text_->fail(reader.line(),
                         "the XML declares an entity, which no export needs and which could expand "
                         "without limit. Remove the <!ENTITY> declarations.");
    });
  }
};

XmlReader::XmlReader(TextStream& text)
    : text_(&text),
      root_(std::make_unique<Node>()),
      parser_(nullptr, &XML_ParserFree),
      matched_{root_.get()} {}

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
  node_at(path).text = std::move(handler);
}

void XmlReader::on_close(std::string_view path, std::function<void()> handler) {
  node_at(path).close = std::move(handler);
}

std::size_t XmlReader::line() const {
  return lines_before_ + (parser_ ? XML_GetCurrentLineNumber(parser_.get()) : 1);
}

void XmlReader::start_document() {
  // The text is UTF-8 by now, whatever the document's declaration says.
  parser_.reset(XML_ParserCreate("UTF-8"));
  if (!parser_) throw std::bad_alloc();
  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(parser_.get(), &Callbacks::open, &Callbacks::close);
  XML_SetCharacterDataHandler(parser_.get(), &Callbacks::characters);
  XML_SetEntityDeclHandler(parser_.get(), &Callbacks::entity);
  document_begun_ = false;
}

void XmlReader::open(std::string_view name, const XmlAttributes& attributes) {
  document_begun_ = true;
  if (++depth_ > kMaxNesting) {
    text_->fail(line(),
                fmt::format("elements nest deeper than the limit of {}. Remove this record.", kMaxNesting));
  }
  const bool in_record = matched_.size() > 1;
  if (!in_record) bytes_in_record_ = 0;
  const Node* node = unmatched_ == 0 ? matched_.back()->child(name) : nullptr;
  if (node == nullptr) {
    unmatched_ += in_record ? 1 : 0;
    return;
  }
  matched_.push_back(node);
  if (node->text) content_.clear();
  if (node->open) node->open(attributes);
}

void XmlReader::close() {
  if (unmatched_ > 0) {
    --unmatched_;
  } else if (matched_.size() > 1) {
    const Node* node = matched_.back();
    if (node->text) node->text(squeeze_spaces(content_));
    if (node->close) node->close();
    matched_.pop_back();
  }
  if (--depth_ > 0) return;
  int offset = 0;
  int size = 0;
  const char* buffer = XML_GetInputContext(parser_.get(), &offset, &size);
  remainder_ = buffer != nullptr
                   ? std::string(buffer + offset + XML_GetCurrentByteCount(parser_.get()), buffer + size)
                   : "";
  lines_before_ = line() - 1;
  any_document_ = true;
  XML_StopParser(parser_.get(), XML_FALSE);
}

void XmlReader::parse(std::string_view piece, bool last) {
  std::string held;
  while (true) {
    if (!parser_) {
      // Expat allows nothing, not even a blank line, before a document's declaration.
      const auto blank = std::min(piece.find_first_not_of(" \t\n"), piece.size());
      lines_before_ += static_cast<std::size_t>(std::ranges::count(piece.substr(0, blank), '\n'));
      piece.remove_prefix(blank);
      if (piece.empty()) return;
      start_document();
    }
    const auto status = XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), last ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (remainder_) {
      held = std::move(*remainder_);
      remainder_.reset();
      parser_.reset();
      piece = held;
      continue;
    }
    if (status == XML_STATUS_OK) return;
    const auto error = XML_GetErrorCode(parser_.get());
    // A comment may follow the last document.
    if (error == XML_ERROR_NO_ELEMENTS && any_document_ && !document_begun_) return;
    if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
        error == XML_ERROR_UNCLOSED_CDATA_SECTION) {
      text_->fail(line(),
                  "the XML ends before its elements close, so the file is truncated. Download it again.");
    }
    text_->fail(line(),
                fmt::format("the XML is not well formed ({}). Mend that line, or download the file again.",
                            XML_ErrorString(error)));
  }
}

void XmlReader::read() {
  for (auto piece = text_->peek(1); !piece.empty(); piece = text_->peek(1)) {
    if (bytes_in_record_ > kMaxRecordBytes) text_->fail_oversized(line());
    bytes_in_record_ += piece.size();
    parse(piece, false);
    text_->consume(piece.size());
  }
  parse({}, true);
}

}  // namespace forelink
