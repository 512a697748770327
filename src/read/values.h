#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/paper.h"

namespace forelink {

// The values inside fields, as databases and spreadsheets spell them.

/// Whether a cell is empty or says that it is: "NA", "null", "[No abstract available]".
bool is_missing(std::string_view text);

/// Reads true or false as pandas, R, databases and spreadsheets write them. A missing value is false, and an
/// unknown one gives nothing.
std::optional<bool> parse_truth(std::string_view text);

/// Returns the text with a space for each no-break space.
std::string with_plain_spaces(std::string_view text);

/// Whether the text begins with a line that people add around JSON: a comment, or a Markdown fence.
bool is_remark(std::string_view text);
/// The trimmed text after any such lines.
std::string_view skip_remarks(std::string_view text);

/// The first four-digit year, with its month where that is certain: "2001", "2001.0", "2001-05-03",
/// "3 May 2001", "20010503", "Winter 1998-1999". In "05/03/2001" the month is not certain.
std::optional<Date> parse_date(std::string_view text);
/// The same, or the seconds or milliseconds since 1970.
std::optional<Date> parse_time(std::string_view text);
/// "5", "05", "May", "may." or "15-May"; zero for anything else.
int parse_month(std::string_view text);
/// The month of a date without a year, such as "MAR 15" or "03". In "05/03" it is not certain, and so zero.
int month_without_year(std::string_view text);
/// Reads the five digits by which spreadsheets count the days since 1900: 44260 is 5 March 2021.
std::optional<Date> parse_day_number(std::string_view text);

/// An id without the ".0" that a data frame adds to a column of numbers with gaps.
std::string clean_id(std::string_view text);
/// The number in "PMID: 123", "PUBMED 123" or a PubMed address; empty if the text does not say that it is
/// one.
std::string announced_pmid(std::string_view text);
/// The same, or else a bare number.
std::string clean_pmid(std::string_view text);
/// Returns the DOI from "10." to its end, in lower case, or an empty string if the text is no DOI.
std::string clean_doi(std::string_view text);
/// The same for a link or a note, which must begin with the DOI or be its address at doi.org.
std::string announced_doi(std::string_view text);

/// Removes the tags of HTML, JATS and MathML, and decodes entities. Any other "<" or "&" is text.
std::string from_html(std::string_view text);

/// Removes braces and commands, and turns accents and Greek letters into characters.
std::string from_latex(std::string_view text);

/// The items of a cell: a list in brackets, or parts between separators. Without a given separator it is
/// "|" or a line end if the cell has one, and otherwise ";". Inside brackets, as in "t(9;22)", only
/// "|" and line ends separate.
std::vector<std::string> split_list(std::string_view text, std::optional<char> separator = {});

}  // namespace forelink
