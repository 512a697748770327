#pragma once

#include "base/packer.h"
#include "forelink/explain.h"

// What a cache needs in order to remember an explanation.

namespace forelink {

FORELINK_PACK(CitedPaper, year, pmid, doi, url, title, sentence, marks, as_therapy, as_harm, study_type,
              effect, through, confidence, actor, outcome, names_both)
FORELINK_PACK(Votes, supporting, against, no_effect)
FORELINK_PACK(Evidence, papers, first_year, last_year, with_qualifiers, as_therapy, as_harm, cited,
              independent, study_types, effects, direction, actor, outcome, votes, trial_votes,
              in_one_sentence)
FORELINK_PACK(NearMiss, kind, evidence)
FORELINK_PACK(TermSummary, name, id, kinds, description, papers, links, papers_by_year, spellings)
FORELINK_PACK(Bridge, term, specificity, with_a, with_b)
FORELINK_PACK(Driver, name, factor)
FORELINK_PACK(StatementSource, year, name, url, title, sentence, marks)
FORELINK_PACK(Stated, subject, relation, object, statements, first_year, sources, is_contrary)
FORELINK_PACK(TypedPath, kind, through, steps, shared, shared_kind, shared_steps)
FORELINK_PACK(LikelyRelation, relation, subject, right)
FORELINK_PACK(Hypothesis, rank, term_a, term_b, id_a, id_b, probability, surprise, bridges, note, linked_in,
              came_true, pubmed_papers, background_papers, background_year, papers, likely_as, checked,
              checked_on)

}  // namespace forelink
