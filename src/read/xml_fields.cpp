#include <algorithm>

#include "base/data_file.h"
#include "base/text.h"
#include "read/named_fields.h"
#include "read/readers.h"
#include "read/xml.h"

namespace forelink {
namespace {

/// Reads XML in which each field is the text at a path below the record's element.
void read_by_paths(TextStream& text, const std::string& element, NamedFieldReader::Layout layout,
                   const ReadOptions& options, PaperSink& sink) {
  NamedFieldReader reader(layout, options, sink);
  XmlReader xml(text);
  TaggedRecord record;
  xml.on_broken([&](auto line, auto problem) { sink.broken(line, problem); });
  xml.on_open(element, [&](const XmlAttributes&) { record = {{}, xml.line()}; });
  xml.on_open(element + "/ref-type",
              [&](const XmlAttributes& type) { record.reference_type = type["name"]; });
  for (const auto& [field, paths] : data_map(layout.tags_file)) {
    for (const std::string& path : paths) {
      xml.on_exact_text(join({element, path}, "/"), [&record, path](std::string_view value) {
        // EndNote ends its lines with "&#xD;".
        record.fields.push_back({path, replace_all(value, "\r", "\n")});
      });
    }
  }
  xml.on_close(element, [&] { reader.add(record); });
  xml.read();
  reader.finish(text.name());
}

}  // namespace

void read_endnote_xml(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_by_paths(text, "record", {"tags/endnote_xml.tsv", "endnote", true}, options, sink);
}

void read_europe_pmc_xml(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  read_by_paths(text, "result", {"tags/europe_pmc_xml.tsv", "europepmc"}, options, sink);
}

}  // namespace forelink
