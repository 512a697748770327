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
void add_review(httplib::Server& server, ReviewDesk& desk);

}  // namespace forelink::server
