#include <algorithm>
#include <utility>

#include "base/data_file.h"
#include "base/text.h"
#include "read/given_terms.h"
#include "read/readers.h"
#include "read/retractions.h"
#include "read/values.h"
#include "read/xml.h"

namespace forelink {
namespace {

/// A record's dates, from the one that wins to the last resort.
enum DateSource : std::uint8_t { kContribution, kIssue, kOnline, kDateSources };

void append_section(const std::string& section, std::string& abstract) {
  if (!abstract.empty() && !section.empty()) abstract += ' ';
  abstract += section;
}

/// Some publishers deposit their markup as text.
void remove_markup(std::string& text) {
  if (text.find('<') != kNotFound || text.find('&') != kNotFound) text = from_html(text);
}

class PubmedReader {
 public:
  PubmedReader(TextStream& text, PaperSink& sink) : xml_(text), sink_(&sink) {
    xml_.on_broken([&sink](auto line, auto problem) { sink.broken(line, problem); });
    // Files from before 2017 have no PubmedArticle around the citation.
    watch_record("MedlineCitation");
    watch_citation("MedlineCitation");
    watch_record("PubmedArticle");
    watch_citation("PubmedArticle/MedlineCitation");
    watch_doi("PubmedArticle/PubmedData/ArticleIdList/ArticleId", "IdType");
    watch_record("PubmedBookArticle");
    watch_book("PubmedBookArticle/BookDocument");
    watch_doi("PubmedBookArticle/PubmedBookData/ArticleIdList/ArticleId", "IdType");
    for (const std::string list : {"DeleteCitation", "DeleteDocument"}) {
      remember(list + "/PMID", "Version");
      xml_.on_text(list + "/PMID",
                   [this](const std::string& pmid) { sink_->deletion(clean_pmid(pmid), version()); });
    }
  }

  void read() { xml_.read(); }

  /// Adds each article's authors, journal and place in it to its fields.
  void keep_fields() {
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
        xml_.on_text(article + path, [this, field = name](std::string text) {
          paper_.fields.emplace_back(field, std::move(text));
        });
      }
      xml_.on_text(article + "AuthorList/Author/ForeName", [this](const std::string& name) {
        if (!paper_.fields.empty()) paper_.fields.back().second += ", " + name;
      });
    }
  }

 private:
  void remember(const std::string& path, std::string_view attribute) {
    xml_.on_open(path,
                 [this, attribute](const XmlAttributes& attributes) { attribute_ = attributes[attribute]; });
  }

  [[nodiscard]] int version() const {
    return static_cast<int>(std::min<std::int64_t>(parse_whole(attribute_).value_or(1), 1'000'000));
  }

  void watch_record(const std::string& path) {
    xml_.on_open(path, [this](const XmlAttributes&) {
      paper_ = {};
      paper_.terms.emplace();
      paper_.line = xml_.line();
      dates_ = {};
      book_title_.clear();
      vernacular_title_.clear();
      other_abstracts_.clear();
    });
    xml_.on_close(path, [this] { finish(); });
  }

  void watch_citation(const std::string& citation) {
    const std::string article = citation + "/Article";
    watch_shared(citation, article);
    watch_date(article + "/Journal/JournalIssue/PubDate", kIssue);
    watch_date(article + "/ArticleDate", kOnline);
    watch_doi(article + "/ELocationID", "EIdType");
    watch_types(article + "/PublicationTypeList/PublicationType");
    // The link to the notice can come before the publication type.
    xml_.on_open(
        citation + "/CommentsCorrectionsList/CommentsCorrections", [this](const XmlAttributes& link) {
          if (link["RefType"] == "RetractionIn" && !list_has(paper_.publication_types, kRetractedType))
            paper_.publication_types.emplace_back(kRetractedType);
        });
    const std::string heading = citation + "/MeshHeadingList/MeshHeading";
    watch_terms(heading + "/DescriptorName");
    xml_.on_text(heading + "/QualifierName", [this](const std::string& qualifier) {
      paper_.qualified_terms.push_back(last_term_ + "/" + qualifier);
    });
    remember(citation + "/OtherAbstract", "Language");
    xml_.on_text(citation + "/OtherAbstract/AbstractText",
                 [this](const std::string& section) { append_section(section, other_abstract_); });
    xml_.on_close(citation + "/OtherAbstract", [this] {
      const bool is_english = attribute_.empty() || attribute_ == "eng";
      other_abstracts_.emplace_back(!is_english, std::exchange(other_abstract_, {}));
    });
    watch_terms(citation + "/SupplMeshList/SupplMeshName");
    watch_terms(citation + "/ChemicalList/Chemical/NameOfSubstance");
  }

  void watch_book(const std::string& document) {
    watch_shared(document, document);
    watch_date(document + "/ContributionDate", kContribution);
    watch_date(document + "/Book/PubDate", kIssue);
    watch_doi(document + "/ArticleIdList/ArticleId", "IdType");
    watch_types(document + "/PublicationType");
    xml_.on_text(document + "/Book/BookTitle", [this](std::string title) { book_title_ = std::move(title); });
  }

  void watch_shared(const std::string& record, const std::string& article) {
    remember(record + "/PMID", "Version");
    xml_.on_text(record + "/PMID", [this](const std::string& pmid) {
      paper_.id = paper_.pmid = clean_pmid(pmid);
      paper_.pmid_is_certain = true;
      paper_.version = version();
    });
    xml_.on_text(article + "/ArticleTitle", [this](std::string title) { paper_.title = std::move(title); });
    xml_.on_text(article + "/VernacularTitle",
                 [this](std::string title) { vernacular_title_ = std::move(title); });
    xml_.on_text(article + "/Abstract/AbstractText",
                 [this](const std::string& section) { append_section(section, paper_.abstract); });
    watch_terms(record + "/KeywordList/Keyword");
  }

  void watch_date(const std::string& path, DateSource source) {
    xml_.on_open(path, [this, source](const XmlAttributes&) { dates_[source].clear(); });
    for (const auto* part : {"/Year", "/Month", "/MedlineDate"}) {
      xml_.on_text(path + part, [this, source](const std::string& text) { dates_[source] += text + " "; });
    }
  }

  void watch_doi(const std::string& path, std::string_view type_attribute) {
    remember(path, type_attribute);
    xml_.on_text(path, [this](const std::string& id) {
      if (attribute_ == "doi" && paper_.doi.empty()) paper_.doi = clean_doi(id);
    });
  }

  void watch_types(const std::string& path) {
    xml_.on_text(path, [this](std::string type) { paper_.publication_types.push_back(std::move(type)); });
  }

  void watch_terms(const std::string& path) {
    remember(path, "UI");
    xml_.on_text(path, [this](const std::string& name) {
      last_term_ = name;
      add_exact_term({name, attribute_}, paper_);
    });
  }

  void finish() {
    if (paper_.pmid.empty()) {
      sink_->broken(paper_.line, "the record has no PMID");
      return;
    }
    for (const auto& text : dates_) {
      if (!paper_.date) paper_.date = parse_date(text);
    }
    if (!paper_.date) paper_.unreadable_date = trim(dates_[kIssue]);
    if (!book_title_.empty()) paper_.reference_type = is_missing(paper_.title) ? "book" : "chapter";
    if (is_missing(paper_.title)) paper_.title = vernacular_title_.empty() ? book_title_ : vernacular_title_;
    std::ranges::stable_sort(other_abstracts_, {}, &std::pair<bool, std::string>::first);
    for (const auto& other : other_abstracts_) {
      if (is_missing(paper_.abstract)) paper_.abstract = other.second;
    }
    remove_markup(paper_.title);
    remove_markup(paper_.abstract);
    sink_->paper(paper_);
  }

  XmlReader xml_;
  PaperSink* sink_;
  Paper paper_;
  std::array<std::string, kDateSources> dates_;
  std::string book_title_;
  std::string vernacular_title_;
  std::string other_abstract_;
  /// Each says first whether it is in another language than English.
  std::vector<std::pair<bool, std::string>> other_abstracts_;
  std::string attribute_;
  std::string last_term_;
};

}  // namespace

void read_pubmed_xml(TextStream& text, const ReadOptions& options, PaperSink& sink) {
  PubmedReader reader(text, sink);
  if (!options.needs_dates) reader.keep_fields();
  reader.read();
}

}  // namespace forelink
