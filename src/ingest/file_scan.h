#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "forelink/papers.h"
#include "read/inputs.h"
#include "read/paper.h"
#include "read/text_stream.h"

namespace forelink {

/// What is known of a file once it has been read to its end.
struct FileReport {
  std::string name;
  std::size_t records = 0;
  std::size_t deletions = 0;
  std::size_t broken = 0;
  std::size_t undated = 0;
  /// Terms such as "N/A", which were dropped.
  std::size_t placeholders = 0;
  /// Describes the first record without a date, such as "line 2 has 'soon'".
  std::string first_undated;
  bool years_estimated = false;
};

/// Takes the records of one file. If the file fails, it is destroyed without `finish`.
class FileConsumer {
 public:
  virtual ~FileConsumer() = default;

  virtual void paper(const Paper& paper) = 0;
  virtual void deletion(const std::string& pmid, int version) = 0;
  virtual void finish(const FileReport& report) = 0;
  /// This is called first. If it reads the file and returns true, no other method is called.
  virtual bool read_other_format(TextStream& /*text*/) { return false; }
};

/// Copies everything but the terms.
PaperRecord record_of(const Paper& paper);

/// Refuses options that this version cannot honor, before anything is read.
void check_options(const IngestOptions& options);

/// Reads the files in order, with progress, and warns of whatever it skips. Returns the number of files that
/// were found in a folder and hold no papers.
std::size_t scan_files(const Context& context, const std::vector<InputFile>& files,
                       const ReadOptions& options,
                       const std::function<std::unique_ptr<FileConsumer>()>& make_consumer,
                       bool may_find_none = false);

}  // namespace forelink
