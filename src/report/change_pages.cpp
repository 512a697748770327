#include "report/change_pages.h"

#include <utility>

namespace forelink {

ChangePages::ChangePages(const Path& digest, const Path& feed, std::string study) : study_(std::move(study)) {
  if (digest) digest_.emplace(*digest);
  if (feed) feed_.emplace(*feed);
}

void ChangePages::write(const Changes& changes) {
  for (const auto& [file, text_of] : {std::pair(&digest_, &html_digest), {&feed_, &atom_feed}}) {
    if (!*file) continue;
    (*file)->stream() << text_of(changes, study_);
    (*file)->finish();
  }
  are_written_ = true;
}

void ChangePages::commit() {
  for (auto* file : {&digest_, &feed_}) {
    if (*file && are_written_) (*file)->commit();
  }
}

}  // namespace forelink
