#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// An index's "Arthritis, Juvenile" as a sentence has it: "Juvenile Arthritis". Empty if it has no comma.
std::string uninverted(std::string_view name);

/// Other ways in which papers write a disease's name: "renal damage" for "Kidney Disease", "cirrhosis of the
/// liver" for "Liver Cirrhosis", "hypertensive" for "Hypertension".
std::vector<std::string> disease_variants(std::string_view name);

/// What clinicians say for a MeSH heading, where MeSH does not list it: "diabetes" for "Diabetes Mellitus".
std::vector<std::string> clinical_shorthand(std::string_view heading);

}  // namespace forelink
