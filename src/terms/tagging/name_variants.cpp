#include "terms/tagging/name_variants.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/text.h"

namespace forelink {
namespace {

using Swap = std::pair<std::string_view, std::string_view>;

/// An organ and its adjective.
constexpr auto kOrgans =
    std::to_array<Swap>({{"kidney", "renal"},        {"liver", "hepatic"},          {"heart", "cardiac"},
                         {"heart", "myocardial"},    {"lung", "pulmonary"},         {"brain", "cerebral"},
                         {"stomach", "gastric"},     {"skin", "cutaneous"},         {"eye", "ocular"},
                         {"vision", "visual"},       {"hearing", "auditory"},       {"muscle", "muscular"},
                         {"vein", "venous"},         {"artery", "arterial"},        {"colon", "colonic"},
                         {"pancreas", "pancreatic"}, {"esophagus", "esophageal"},   {"prostate", "prostatic"},
                         {"ovary", "ovarian"},       {"retina", "retinal"},         {"bladder", "vesical"},
                         {"breast", "mammary"},      {"neurologic", "neurological"}});

/// A name's last word, and those that may stand in its place.
constexpr std::string_view kAilments =
    "disease disorder dysfunction impairment injury damage toxicity deficit disturbance abnormality "
    "complication";
constexpr auto kHeads = std::to_array<Swap>({{"disease", kAilments},
                                             {"disorder", kAilments},
                                             {"injury", "damage"},
                                             {"hemorrhage", "bleeding bleed"},
                                             {"neoplasm", "tumor cancer carcinoma"},
                                             {"infection", "infected"},
                                             {"infarction", "infarct"},
                                             {"tachycardia", "tachyarrhythmia"}});

/// A noun's ending and its adjective's. The first that fits wins.
constexpr auto kAdjectives = std::to_array<Swap>({{"tension", "tensive"},
                                                  {"phrenia", "phrenic"},
                                                  {"pathy", "pathic"},
                                                  {"epsy", "eptic"},
                                                  {"osis", "otic"},
                                                  {"itis", "itic"},
                                                  {"asthma", "asthmatic"},
                                                  {"emia", "emic"},
                                                  {"uria", "uric"},
                                                  {"penia", "penic"},
                                                  {"oxia", "oxic"},
                                                  {"plegia", "plegic"},
                                                  {"kinesia", "kinetic"},
                                                  {"cardia", "cardic"},
                                                  {"embolism", "embolic"},
                                                  {"toxicity", "toxic"},
                                                  {"stasis", "static"}});

constexpr auto kShorthand = std::to_array<Swap>({
    {"Acute Kidney Injury", "acute renal dysfunction"},
    {"Adrenergic beta-Antagonists", "beta blocker|beta blockade"},
    {"Angina Pectoris", "angina"},
    {"Basal Ganglia Diseases", "extrapyramidal symptom|extrapyramidal sign|extrapyramidal side effect"},
    {"Blood Coagulation Disorders", "coagulopathy"},
    {"Bone Marrow Diseases", "bone marrow suppression|bone marrow depression|myelosuppression|myelotoxicity"},
    {"Chemical and Drug Induced Liver Injury",
     "hepatotoxicity|hepatotoxic|liver toxicity|hepatic toxicity|liver injury|hepatic injury|liver "
     "damage|hepatic damage"},
    {"Contusions", "bruising"},
    {"Coronary Vasospasm", "coronary spasm"},
    {"Depressive Disorder", "depressed mood|depressive illness|depressed patient"},
    {"Depressive Disorder, Major", "major depression"},
    {"Diabetes Mellitus", "diabetes|diabetic"},
    {"Diabetes Mellitus, Type 1", "type 1 diabetic"},
    {"Diabetes Mellitus, Type 2", "type 2 diabetic"},
    {"Drug Overdose", "overdose|overdosage"},
    {"Drug-Related Side Effects and Adverse Reactions", "toxicity"},
    {"Fatigue", "tiredness"},
    {"Fractures, Bone", "fracture"},
    {"Glomerulosclerosis, Focal Segmental", "focal and segmental glomerulosclerosis"},
    {"Hematologic Diseases", "hematotoxicity|hematological toxicity"},
    {"Hyperkinesis", "hyperactivity|hyperlocomotion|hyperkinetic"},
    {"Kidney Diseases", "nephropathy|nephrotoxicity|nephrotoxic"},
    {"Kidney Tubular Necrosis, Acute", "acute tubular necrosis|tubular necrosis"},
    {"Liver Cirrhosis", "cirrhosis|cirrhotic"},
    {"Memory Disorders", "impaired memory"},
    {"Mental Disorders", "psychiatric symptom"},
    {"Muscle Rigidity", "rigidity"},
    {"Muscle Spasticity", "spasticity"},
    {"Nerve Degeneration", "neuronal loss|neuronal death|neuronal damage|neurodegeneration"},
    {"Nervous System Diseases", "neuropathy|neurologic sequelae|neurological sequelae"},
    {"Neurotoxicity Syndromes", "neurotoxicity|neurotoxic"},
    {"Nystagmus, Pathologic", "nystagmus"},
    {"Psychomotor Agitation", "agitation"},
    {"Respiratory Insufficiency", "respiratory arrest"},
    {"Sexual Dysfunction, Physiological", "sexual dysfunction"},
    {"Thrombosis", "thrombi"},
    {"Urinary Incontinence", "incontinence"},
    {"Vision Disorders", "blurred vision|loss of vision|visual loss"},
    {"Xerostomia", "dry mouth"},
});

/// The last word and what may replace it.
std::vector<std::string> endings_like(const std::string& last, bool stands_alone) {
  std::vector<std::string> endings{last};
  const auto* head = std::ranges::find_if(kHeads, [&](const Swap& each) {
    return last.starts_with(each.first) &&
           (last.size() == each.first.size() || last.substr(each.first.size()) == "s");
  });
  if (head != kHeads.end() && !stands_alone)
    std::ranges::move(split(head->second, ' '), std::back_inserter(endings));
  const auto* noun =
      std::ranges::find_if(kAdjectives, [&](const Swap& each) { return last.ends_with(each.first); });
  if (noun != kAdjectives.end() && last.size() > 5)
    endings.push_back(last.substr(0, last.size() - noun->first.size()).append(noun->second));
  return endings;
}

}  // namespace

std::string uninverted(std::string_view name) {
  std::string direct;
  for (auto comma = name.rfind(", "); comma != std::string_view::npos; comma = name.rfind(", ")) {
    direct.append(name.substr(comma + 2)).append(" ");
    name = name.substr(0, comma);
  }
  return direct.empty() ? direct : direct.append(name);
}

std::vector<std::string> disease_variants(std::string_view name) {
  auto words = split(fold_case(name), ' ');
  if (words.empty() || words.size() > 4) return {};
  const std::string last = std::move(words.back());
  words.pop_back();
  std::vector<std::string> beginnings{join(words, " ")};
  std::string site;
  for (auto& word : words) {
    const std::string own = word;
    for (const auto& [organ, adjective] : kOrgans) {
      if (own != organ && own != adjective) continue;
      word = own == organ ? adjective : organ;
      beginnings.push_back(join(words, " "));
      if (words.size() == 1) site = organ;
    }
    word = own;
  }
  std::vector<std::string> variants;
  for (const auto& ending : endings_like(last, words.empty())) {
    for (const auto& beginning : beginnings) {
      if (ending != last || beginning != beginnings[0])
        variants.push_back(std::string(beginning).append(" ").append(ending));
      if (!site.empty() && ending == "dysfunction")
        variants.push_back(join({"impaired", beginning, "function"}, " "));
    }
    if (!site.empty()) variants.push_back(std::string(ending).append(" of the ").append(site));
  }
  return variants;
}

std::vector<std::string> clinical_shorthand(std::string_view heading) {
  static const std::unordered_map<std::string_view, std::string_view> kByHeading(kShorthand.begin(),
                                                                                 kShorthand.end());
  const auto found = kByHeading.find(heading);
  return found != kByHeading.end() ? split(found->second, '|') : std::vector<std::string>();
}

}  // namespace forelink
