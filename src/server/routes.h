#pragma once

#include "server/exchange.h"
#include "server/jobs.h"
#include "server/review_desk.h"
#include "server/workspace.h"

namespace forelink::server {

// docs/server.md has the routes, which are stable.

void add_queries(httplib::Server& server, Workspace& workspace);
void add_concepts(httplib::Server& server, Workspace& workspace);
void add_changes(httplib::Server& server, Workspace& workspace, Jobs& jobs);
void add_following(httplib::Server& server, Workspace& workspace, Jobs& jobs, const PubmedOptions& pubmed);
void add_review(httplib::Server& server, ReviewDesk& desk);

/// A model that would take minutes over all pairs ranks only so many, unless a request says otherwise.
inline constexpr std::size_t kSlowModelsPairs = 100'000;

/// Returns a text that changes with the user's marks that bear on the query, for the key of its answer.
std::string set_aside_key(Workspace& workspace, const PredictOptions& query);

}  // namespace forelink::server
