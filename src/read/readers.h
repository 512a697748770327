#pragma once

#include "forelink/papers.h"
#include "read/paper.h"
#include "read/text_stream.h"

namespace forelink {

// One function for each format; formats.cpp tells which one a file needs.

/// One object on each line, or objects that span lines, alone or in one array.
void read_json_papers(TextStream& text, const ReadOptions& options, PaperSink& sink);
/// CSV or TSV, with a row for each paper or for each of a paper's terms.
void read_table_papers(TextStream& text, const ReadOptions& options, PaperSink& sink);
/// Articles, book chapters and deletions, from EFetch or from the baseline and update files.
void read_pubmed_xml(TextStream& text, const ReadOptions& options, PaperSink& sink);

}  // namespace forelink
