#pragma once

#include <string>
#include <vector>

#include "forelink/papers.h"
#include "read/paper.h"
#include "read/text_stream.h"

namespace forelink {

/// Tells the format from the content, and passes each record to `sink`. Throws `WrongFormat` if the file
/// holds no papers, and `Error` if it holds papers that cannot be read.
void read_any_format(TextStream& text, const ReadOptions& options, PaperSink& sink);

std::vector<std::string> readable_formats();

}  // namespace forelink
