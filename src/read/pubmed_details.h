#pragma once

#include <string>
#include <utility>
#include <vector>

#include "read/xml.h"

namespace forelink {

/// Makes the reader add each article's authors, journal and place in it to `fields`, which must outlive it.
void watch_pubmed_details(XmlReader& xml, std::vector<std::pair<std::string, std::string>>& fields);

}  // namespace forelink
