#include <forelink/study.h>

#include <iostream>

int main() {
  auto study = forelink::Study::temporary();
  forelink::IngestOptions options;
  options.inputs = {"papers.jsonl"};
  study.ingest(options);
  study.train();
  for (const auto& row : study.predict().hypotheses) std::cout << row.term_a << '\t' << row.term_b << '\n';
}
