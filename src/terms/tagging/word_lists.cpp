#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "terms/tagging/words.h"

namespace forelink {
namespace {

constexpr std::string_view kFunctionWords =
    "a about above across after again against all almost alone along already also although always among an "
    "and another "
    "any are around as at be because been before being below between both but by can cannot could despite "
    "did do does "
    "during each either else especially et etc even ever every except few for from further furthermore had "
    "has have having he "
    "hence her here herein his how however i if in including indeed into is it its itself just least less "
    "many may me might "
    "more moreover most much must my namely neither never nevertheless no none nor not now of off often on "
    "once one only onto "
    "or other others otherwise our out over own per perhaps rather same several shall she should since so "
    "some still such "
    "than that the their them themselves then there thereafter thereby therefore these they this those "
    "though through "
    "throughout thus to together too toward towards under unless unlike until up upon us usually versus very "
    "via vs was we "
    "well were what when where whereas whether which while who whom whose why with within without would yet "
    "you "
    "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty sixty hundred "
    "thousand";

constexpr std::string_view kEverydayWords =
    // The body and its ills
    "appendix arm back cell chest clone face finger foot hand head joint nut orbit radius seed tail tear "
    "tissue "
    "animal rose composite bear char fly human aura bend boil chill corn death disease disorder emergency "
    "illness "
    "illusion injury recurrence recrudescence relapse rupture spotting strain sting syndrome symptom sign "
    "fit cold "
    // Substances
    "abate accent acid amber ambush base biological buffer capsule complement congest diamond drug dust "
    "element "
    "explosive fat gas gel gold ice indicator lead mace marble medication metric muse paste pharmaceutical "
    "plastic "
    "retinal salt sand snare solution stain suspension tablet ting versed water agent product compound "
    "particle "
    "protein "
    // The second word of a drug's salt
    "acetate bromide chloride citrate fumarate maleate mesylate succinate sulfate tartrate "
    // Methods
    "artifact bath bed calibration clamping clip clustering constriction critique crown device diagnosis "
    "dilation "
    "equipment fingerprint fostering futility grasp grip incidence injection inventory magic mask measure "
    "method "
    "methodology observation prevalence probability procedure prognosis questionnaire record registry risk "
    "scale screening "
    "sensitivity specificity staining standard standardization suggestion supply survey technique "
    "therapeutic therapy "
    "treatment uncertainty weight analysis assay evaluation examination test trial study model sample "
    "control placebo "
    "outcome efficacy effectiveness validity reliability reproducibility statistic "
    // Mind
    "ability accomplishment achievement adjustment affect association attention attitude awareness behavior "
    "caring "
    "character communication competence comprehension consensus couple cue disclosure dispute dissociation "
    "drive "
    "efficiency expectation familiarity family feeling function generation gift goal habit hope id "
    "identification "
    "incentive individuality influential intention judgment language leadership learning lying mediating "
    "mediation "
    "opinion orientation perception power productivity projection regret relative repression respect role "
    "satisfaction self separated separation talent thinking thought touch trust understanding virtue vision "
    "will wit "
    "acceptance approach consciousness discrimination inhibition knowledge practice recall recognition "
    "reinforcement "
    "regression retention set transfer "
    // Nature
    "absorption acceleration air algorithm atmosphere bay birth carrying city color compliance conception "
    "date "
    "diffusion environment flexibility flood forest growth heat island lifting light mar mars meal motion "
    "movement "
    "noise pressure pulse rotation running sea season sex sine sitting sound stream temperature time town "
    "vacuum "
    "metabolism kinetic distribution expression form frequency mass nature period phase rate volume "
    // Fields, society and writing
    "acoustic anatomy biology chemistry electronic genetic magnetic mechanic medicine pathology physic "
    "physiology report "
    "research science specialist specialization adoption belief capital compensation consumption contract "
    "culture custom "
    "economic education forecasting freedom future government law play policy production regulation "
    "relaxation rest school "
    "survival teaching track trapping travel university work workload workshop architecture business "
    "engineering film floor "
    "glass housing industry laboratory library marketing mining packaging paper price radio sale technology "
    "uniform "
    "art history life literature logic mission book classification computer descriptor documentation "
    "feedback indexing "
    "name publication publishing reading software systematic telephone translating translation writing adult "
    "aged black "
    "white client companion consultant donor friend investigator marine minor native patient person people "
    "personnel pilot "
    "proxy race researcher subject transient volunteer worker man men woman women male female accounting "
    "administration "
    "appointment bias budget causality charge coding community conference constitution consultation cost "
    "employment "
    "expenditure fall falling fee fire foundation fund grant health hospital income inflation institute "
    "investment "
    "maintenance need normality organization permit population prescription resource safety saving schedule "
    "society strike "
    "supervision abbreviation abstract address atlas calendar catalog chart collection comment congress "
    "database diary "
    "drawing editorial exhibit guideline handbook index indices instruction interview lecture letter "
    "manuscript map news "
    "outline overall patent phrase program register review table terminology viewpoint article case data "
    "effect "
    "management prevention intervention care impact factor mechanism response level system process activity "
    "change";

constexpr std::string_view kProseWords =
    "able absence absent according account achieve achieved addition additional adequate administered age "
    "aim aimed "
    "allow allowed alteration altered amount analyzed apparent appear appeared application applied "
    "appropriate area aspect "
    "assess assessed assessment assigned associated available average background based baseline basis become "
    "beneficial "
    "benefit best better brief carried cause caused certain characteristic characterized clear clinical "
    "combination combined "
    "common comparable comparative compare compared comparison complete completed concentration conclude "
    "concluded conclusion "
    "condition conducted confirm confirmed consider considerable considered consistent contrast contribute "
    "controlled "
    "correlated correlation course criteria current daily day decrease decreased defined degree demonstrate "
    "demonstrated "
    "dependent describe described design designed detected determine determined develop developed "
    "development difference "
    "different direct discussed dosage dose due duration early effective elevated end enhanced enrolled "
    "established estimate "
    "evaluate evaluated event evidence examine examined experience experiment experimental explain extent "
    "feature final finding "
    "first follow followed following found fourth frequent general given good great greater greatest group "
    "high higher highest "
    "hour hypothesis identified identify implication importance important improve improved improvement "
    "include included increase "
    "increased increasing independent indicate indicated individual induce induced influence information "
    "initial insight "
    "interval investigate investigated investigation involved involvement involving key kg known lack large "
    "larger last late "
    "later limited little long longer low lower lowest made main major majority make marked maximum mean "
    "measured measurement median "
    "mg mild min minute ml mm mmol moderate month multiple near necessary negative new next normal noted "
    "novel number objective "
    "observed obtained occur occurred occurrence order overview parameter part participant particular "
    "pattern percent percentage "
    "performed point poor positive possible potential preliminary presence present presented previous "
    "primary prior problem "
    "produce produced profile property proportion proposed prospective provide provided purpose randomized "
    "range ratio "
    "receive received receiving recent reduce reduced reducing reduction regarding related relation "
    "relationship relevant "
    "remain remained reported require required respectively result resulted resulting retrospective reveal "
    "revealed "
    "second secondary seem seen selected series setting severe short show showed shown significance "
    "significant similar "
    "simple single site size small specific state status strategy strong studied subsequent substantial "
    "successful "
    "suggest suggested suggesting support taken taking term tested third total treat treated treating type "
    "underwent update use used "
    "score regimen twice older conventional quality medical microgram mmhg peak episode endpoint requirement "
    "stable useful using usual value variable various view way week wide year";

constexpr std::string_view kEverydayAcronyms =
    "AIM AIMS ANOVA AUC BID CI CV DOI ED HR IC II III IM IP IQR IV IX ND NS OD OR PO RCT RR SC SD SE SEM UK "
    "US USA "
    "VI VII VIII VS XI XII";

}  // namespace

const std::string_view kIdioms =
    "on the other hand|on the one hand|on one hand|lead to|lead us|lead time|gold standard|shed light|in "
    "light of|"
    "in the light of|in the face of|face to face|head to head|at the heart of|rule of thumb|stroke "
    "volume|tip of the iceberg|segment depression|st depression";

WordClass word_class(const std::string& form) {
  static const auto kClasses = [] {
    std::unordered_map<std::string, WordClass> classes;
    for (const auto& [words, kind] : {std::pair(kFunctionWords, WordClass::kFunction),
                                      {kEverydayWords, WordClass::kEveryday},
                                      {kProseWords, WordClass::kProse}}) {
      for (const auto& word : split(words, ' ')) classes.emplace(plain_form(word), kind);
    }
    return classes;
  }();
  const auto found = kClasses.find(form);
  return found != kClasses.end() ? found->second : WordClass::kOther;
}

bool is_everyday_acronym(std::string_view name) {
  static const auto kAcronyms = split(kEverydayAcronyms, ' ');
  return name.size() < 6 && std::ranges::find(kAcronyms, name) != kAcronyms.end();
}

}  // namespace forelink
