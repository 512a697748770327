#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forelink/dates.h"
#include "forelink/message.h"

namespace forelink {

struct Date {
  int year = 0;
  /// January is 1, and zero means unknown.
  int month = 0;
  /// Whether the month is unknown only because the day could be taken for it.
  bool ambiguous = false;

  [[nodiscard]] Month last_month() const { return month_of(year, month == 0 ? kMonthsPerYear : month); }
};

/// A heading, keyword or annotation as the record spells it.
struct GivenTerm {
  std::string name;
  std::string id;
};

/// A statement of a record, whose subject and object are indices into the record's terms.
struct GivenStatement {
  std::size_t subject = 0;
  std::string relation;
  std::size_t object = 0;
};

/// One record, from any format. Several records may describe the same paper.
struct Paper {
  /// The record's own id, which an update repeats.
  std::string id;
  std::string pmid;
  /// This is false where the PMID is only an id that looks like one.
  bool pmid_is_certain = false;
  /// Names a format or vendor whose ids mean nothing outside their file, or whose terms add to PubMed's. Such
  /// a record is stored under this and its PMID or DOI, beside the paper's other records.
  std::string source;
  /// Whether the format often has no dates, which another record of the paper then supplies.
  bool may_lack_date = false;
  std::string doi;
  int version = 1;
  std::optional<Date> date;
  /// What stood in place of a date that could not be read.
  std::string unreadable_date;
  std::string title;
  std::string abstract;
  /// There is no list if the format has no place for terms, which differs from an empty list.
  std::optional<std::vector<GivenTerm>> terms;
  /// Whether other rows with this id hold more of the paper's terms.
  bool terms_partial = false;
  /// Headings with a qualifier, such as "Magnesium/therapeutic use".
  std::vector<std::string> qualified_terms;
  /// The statements that the file makes outright. Those that follow from qualifiers are not among them.
  std::vector<GivenStatement> statements;
  /// Rows of a table of statements have their source here, which may be empty. They add to the stored rows
  /// with the same source and date, and never replace them.
  std::optional<std::string> stated_in;
  /// How many terms such as "N/A" were dropped.
  std::size_t placeholders = 0;
  std::vector<std::string> publication_types;
  /// Such as "book", where the format says that by its structure and not in a field.
  std::string reference_type;
  /// Fields that could not be read: a description that follows "records with" in a warning, and the value.
  std::vector<std::pair<std::string_view, std::string>> doubts;
  /// Every field under the file's own name, for screening to write out again. Empty with `needs_dates`.
  std::vector<std::pair<std::string, std::string>> fields;
  std::size_t line = 0;
};

/// Returns a record of a format that has a place for terms, with none in it yet.
Paper paper_with_term_list();

enum class LeftOut : std::uint8_t {
  kNo,
  kNoDate,
  kUnreadableDate,
  kFutureDate,
  kRetracted,
  kRetractionNotice
};

LeftOut left_out(const Paper& paper);

/// Sets the PMID from a cell that should hold one, or else adds a doubt.
void take_pmid(std::string_view cell, Paper& paper);
std::string_view describe(LeftOut reason);

/// Receives what a reader finds, in order.
class PaperSink {
 public:
  virtual ~PaperSink() = default;

  virtual void paper(const Paper& paper) = 0;
  /// An update file withdraws this version of a record, and those before it.
  virtual void deletion(const std::string& pmid, int version) = 0;
  /// A record that cannot be read, in a file that otherwise can.
  virtual void broken(std::size_t line, std::string_view problem) = 0;
  /// Something about the file as a whole, worded to follow its name.
  virtual void warning(const Message& text) = 0;
  /// How the file was read, such as which column served for what.
  virtual void note(std::string_view /*text*/) {}
  virtual void years_are_estimates() = 0;
};

}  // namespace forelink
