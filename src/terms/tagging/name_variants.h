#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace forelink {

/// An index's "Arthritis, Juvenile" as a sentence has it: "Juvenile Arthritis". Empty if it has no comma.
std::string uninverted(std::string_view name);

/// Other ways in which papers write a disease's name: with the organ's adjective ("renal" for "kidney"), or
/// as an adjective itself ("hypertensive").
std::vector<std::string> disease_variants(std::string_view name);

}  // namespace forelink
