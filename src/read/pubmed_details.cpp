#include "read/pubmed_details.h"

namespace forelink {

void watch_pubmed_details(XmlReader& xml, std::vector<std::pair<std::string, std::string>>& fields) {
  for (const std::string article : {"MedlineCitation/Article/", "PubmedArticle/MedlineCitation/Article/"}) {
    for (const auto& [path, name] : {std::pair("AuthorList/Author/LastName", "authors"),
                                     {"AuthorList/Author/CollectiveName", "authors"},
                                     {"AuthorList/Author/AffiliationInfo/Affiliation", "affiliations"},
                                     {"Journal/Title", "journal"},
                                     {"Journal/ISSN", "issn"},
                                     {"Journal/JournalIssue/Volume", "volume"},
                                     {"Journal/JournalIssue/Issue", "issue"},
                                     {"Pagination/MedlinePgn", "pages"},
                                     {"Language", "language"}}) {
      xml.on_text(article + path,
                  [&fields, field = name](std::string text) { fields.emplace_back(field, std::move(text)); });
    }
    xml.on_text(article + "AuthorList/Author/ForeName", [&fields](const std::string& name) {
      if (!fields.empty()) fields.back().second += ", " + name;
    });
  }
}

}  // namespace forelink
