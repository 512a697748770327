#include "forecast/pair_flaws.h"

#include "terms/kinship.h"

namespace forelink {
namespace {

std::optional<Filter> kinship(const Query& query, const Term& a, const Term& b) {
  for (const Filter reason : {Filter::kAncestors, Filter::kSiblings, Filter::kClasses, Filter::kSynonyms}) {
    if (query.applies(reason) && are_kin(a, b, reason)) return reason;
  }
  return std::nullopt;
}

/// Every pair of a term and its ancestor is implied, so `--keep ancestors` would otherwise show none.
bool minds_implied(const Query& query, const Term& a, const Term& b) {
  return query.applies(Filter::kImplied) &&
         (query.applies(Filter::kAncestors) || !are_kin(a, b, Filter::kAncestors));
}

bool is_old_news(const Query& query, const Term& a, const Term& b, const Background* background) {
  return background != nullptr && query.applies(Filter::kBackground) && background->links(a, b);
}

}  // namespace

std::optional<Filter> PairFlaws::first(const Query& query, Pair pair, const Background* background) const {
  const Term& a = graph_->term(pair.a);
  const Term& b = graph_->term(pair.b);
  if (const auto reason = kinship(query, a, b)) return reason;
  if (minds_implied(query, a, b) && subtypes_.imply_link(pair)) return Filter::kImplied;
  if (query.applies(Filter::kClasses) && !(is_medicine(a) && is_medicine(b)) &&
      (classes_.inherits(a, pair.a, pair.b) || classes_.inherits(b, pair.b, pair.a)))
    return Filter::kClasses;
  if (query.applies(Filter::kGeneric) && query.is_open() && is_aspect_of_body(a) && is_aspect_of_body(b))
    return Filter::kGeneric;
  if (is_old_news(query, a, b, background)) return Filter::kBackground;
  return std::nullopt;
}

std::optional<Filter> PairFlaws::first(const Query& query, const Term& new_term, const Term& partner,
                                       std::optional<TermId> partner_id, const Background* background) const {
  if (const auto reason = kinship(query, new_term, partner)) return reason;
  if (partner_id && minds_implied(query, new_term, partner) && subtypes_.imply_link(new_term, *partner_id))
    return Filter::kImplied;
  if (partner_id && query.applies(Filter::kClasses) && !is_medicine(partner) &&
      classes_.inherits(new_term, std::nullopt, *partner_id))
    return Filter::kClasses;
  if (is_old_news(query, new_term, partner, background)) return Filter::kBackground;
  return std::nullopt;
}

}  // namespace forelink
