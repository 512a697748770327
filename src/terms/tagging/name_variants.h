#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// Turns "Arthritis, Juvenile" into "Juvenile Arthritis". A name without a comma gives an empty string.
std::string uninverted(std::string_view name);

/// Other ways in which papers write a disease's name: "renal damage" for "Kidney Disease", "cirrhosis of the
/// liver" for "Liver Cirrhosis", "hypertensive" for "Hypertension".
std::vector<std::string> disease_variants(std::string_view name);

/// What clinicians say for a MeSH heading, where MeSH does not list it: "diabetes" for "Diabetes Mellitus".
std::vector<std::string> clinical_shorthand(const std::string& heading);

}  // namespace forelink
