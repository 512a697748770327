#pragma once

#include "forelink/papers.h"
#include "read/paper.h"
#include "read/text_stream.h"

namespace forelink {

// One function for each format; formats.cpp tells which one a file needs.

/// One object on each line, or objects that span lines, alone, in one array, or in the pages and collections
/// of OpenAlex and BioC.
void read_json_papers(TextStream& text, const ReadOptions& options, PaperSink& sink);
/// CSV or TSV, with a row for each paper or for each of a paper's terms.
void read_table_papers(TextStream& text, const ReadOptions& options, PaperSink& sink);
/// Articles, book chapters and deletions, from EFetch or from the baseline and update files.
void read_pubmed_xml(TextStream& text, const ReadOptions& options, PaperSink& sink);

void read_medline(TextStream& text, const ReadOptions& options, PaperSink& sink);
void read_ris(TextStream& text, const ReadOptions& options, PaperSink& sink);
void read_web_of_science(TextStream& text, const ReadOptions& options, PaperSink& sink);
void read_pubtator(TextStream& text, const ReadOptions& options, PaperSink& sink);
void read_bioc_xml(TextStream& text, const ReadOptions& options, PaperSink& sink);

/// "article" if the text begins with "@article{"; empty if it begins with no entry.
std::string_view bibtex_entry_type(std::string_view text);
void read_bibtex(TextStream& text, const ReadOptions& options, PaperSink& sink);

/// Each edge becomes a paper with two terms.
bool is_edge_list(std::string_view head);
void read_edge_list(TextStream& text, const ReadOptions& options, PaperSink& sink);

}  // namespace forelink
