#include "papers.h"

#include "ingest/file_scan.h"

namespace forelink {
namespace {

class Visitor : public FileConsumer {
 public:
  explicit Visitor(const std::function<void(const Paper&)>& visit) : visit_(&visit) {}

  void paper(const Paper& paper) override { (*visit_)(paper); }
  void deletion(const std::string& /*pmid*/, int /*version*/) override {}
  void finish(const FileReport& /*report*/) override {}

 private:
  const std::function<void(const Paper&)>* visit_;
};

}  // namespace

void visit_papers(const std::vector<std::filesystem::path>& files,
                  const std::function<void(const Paper&)>& visit) {
  scan_files(Context(), list_inputs(files, {}), {}, [&] { return std::make_unique<Visitor>(visit); });
}

}  // namespace forelink
