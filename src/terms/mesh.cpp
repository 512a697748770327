#include <unordered_map>

#include "base/text.h"
#include "read/tagged.h"
#include "read/xml.h"
#include "terms/kinds.h"
#include "terms/substances.h"
#include "terms/vocabulary_formats.h"

namespace forelink {
namespace {

/// "*D008288" is a main heading.
std::string unstarred(const std::string& text) {
  return text.substr(text.starts_with('*') ? 1 : 0);
}

void add_entry(Term term, VocabularyEntries& entries) {
  std::erase(term.synonyms, term.name);
  if (term.name.empty()) {
    ++entries.skipped["without a name"];
  } else {
    entries.terms.push_back(std::move(term));
  }
}

/// What a supplementary concept is, by its class, where its headings are not at hand.
std::vector<std::string> kinds_of_class(std::string_view number) {
  if (number == "1") return {"chemical"};
  if (number == "3") return {"disease"};
  return number == "4" ? std::vector<std::string>{"organism"} : std::vector<std::string>();
}

}  // namespace

void read_mesh_xml(TextStream& text, VocabularyEntries& entries) {
  XmlReader xml(text);
  Term term;
  const auto append_to = [](std::vector<std::string>& list) {
    return [&list](std::string value) { list.push_back(std::move(value)); };
  };
  const auto describe = [&](std::string note) {
    if (term.description.empty()) term.description = std::move(note);
  };
  for (const auto& [record, prefix] : {std::pair<std::string, std::string>("DescriptorRecord", "/Descriptor"),
                                       {"SupplementalRecord", "/SupplementalRecord"}}) {
    xml.on_open(record, [&](const XmlAttributes& attributes) {
      term = {};
      term.kinds = kinds_of_class(attributes["SCRClass"]);
    });
    xml.on_text(record + prefix + "UI", [&](std::string id) { term.id = std::move(id); });
    xml.on_text(record + prefix + "Name/String", [&](std::string name) { term.name = std::move(name); });
    xml.on_text(record + "/Note", describe);
    xml.on_text(record + "/ConceptList/Concept/ScopeNote", describe);
    xml.on_text(record + "/ConceptList/Concept/TermList/Term/String", append_to(term.synonyms));
    xml.on_text(record + "/ConceptList/Concept/SemanticTypeList/SemanticType/SemanticTypeUI",
                append_to(term.semantic_types));
    xml.on_text(record + "/TreeNumberList/TreeNumber", append_to(term.tree_numbers));
    xml.on_text(record + "/PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI",
                append_to(term.actions));
    xml.on_text(record + "/HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI",
                [&](const std::string& id) { entries.mapped[term.id].push_back(unstarred(id)); });
    xml.on_close(record, [&] { add_entry(term, entries); });
  }
  xml.read();
}

void read_mesh_ascii(TextStream& text, VocabularyEntries& entries) {
  const auto split_line = [](std::string_view line, std::string_view /*open_tag*/) -> TagAndValue {
    if (trim(line) == "*NEWRECORD") return std::pair(trim(line), "");
    const auto equals = line.find(" = ");
    if (equals == kNotFound) return std::nullopt;
    return std::pair(line.substr(0, equals), line.substr(equals + 3));
  };
  read_tagged(text, {split_line, "*NEWRECORD", TaggedSyntax::End::kEmptyLine},
              [&](const TaggedRecord& record) {
                Term term;
                term.name = record.first({"MH", "NM"});
                term.id = record.first({"UI"});
                // The id is a record's last field.
                if (term.id.empty() && trim(text.peek(2)).empty()) text.fail(record.line, kTruncated);
                term.description = record.first({"MS", "NO"});
                term.tree_numbers = record.all({"MN"});
                term.semantic_types = record.all({"ST"});
                for (const auto& entry : record.all({"PRINT ENTRY", "ENTRY", "SY"}))
                  term.synonyms.push_back(entry.substr(0, entry.find('|')));
                for (const auto& heading : record.all({"HM"}))
                  entries.mapped[term.id].push_back(unstarred(heading.substr(0, heading.find('/'))));
                for (const auto& action : record.all({"PA"})) entries.classes[term.id].push_back(action);
                add_entry(std::move(term), entries);
              });
}

void read_mesh_trees(TextStream& text, VocabularyEntries& entries) {
  std::map<std::string, std::vector<std::string>> numbers;
  while (const auto line = text.read_line()) {
    if (const auto end = line->rfind(';'); end != std::string_view::npos) {
      numbers[std::string(trim(line->substr(0, end)))].emplace_back(trim(line->substr(end + 1)));
    } else if (!trim(*line).empty()) {
      ++entries.skipped["without a tree number"];
    }
  }
  for (auto& [name, own] : numbers) {
    Term term;
    term.name = name;
    term.tree_numbers = std::move(own);
    add_entry(std::move(term), entries);
  }
}

void join_mesh_entries(VocabularyEntries& entries) {
  std::unordered_map<std::string, Term*> known;
  for (Term& term : entries.terms) {
    if (!term.id.empty()) known[term.id] = known[term.name] = &term;
  }
  for (Term& term : entries.terms) {
    const bool only_numbers =
        term.id.empty() && !term.tree_numbers.empty() && term.description.empty() && term.synonyms.empty();
    if (!only_numbers || !known.contains(term.name)) continue;
    if (Term& full = *known[term.name]; full.tree_numbers.empty()) full.tree_numbers = term.tree_numbers;
    term.name.clear();
  }
  for (const auto& [id, names] : entries.classes) {
    for (const auto& name : known.contains(id) ? names : std::vector<std::string>())
      known[id]->actions.push_back(known.contains(name) ? known[name]->id : name);
  }
  for (const auto& [id, headings] : entries.mapped) {
    if (!known.contains(id)) continue;
    Term& term = *known[id];
    for (const auto& heading : headings) {
      if (!known.contains(heading) || entries.mapped.contains(known[heading]->id)) continue;
      for (const auto& number : known[heading]->tree_numbers)
        term.tree_numbers.push_back(join({number, id}, "."));
    }
    if (!term.tree_numbers.empty()) term.kinds.clear();
    if (term.kinds != std::vector<std::string>{"chemical"}) continue;
    // Without its headings, only a substance's name and classes tell more.
    if (kinds_by_name(term.name) == std::vector<std::string>{"gene"}) {
      term.kinds.insert(term.kinds.begin(), "gene");
    } else if (const NameWords parts(term.name); !parts.words.empty() && is_medicine(term, parts)) {
      term.kinds.insert(term.kinds.begin(), "drug");
    }
  }
  std::erase_if(entries.terms, [](const Term& term) { return term.name.empty(); });
}

}  // namespace forelink
