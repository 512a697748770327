#pragma once
#include <cstdlib>
#include <string>
inline float knob(const char* name, float value) {
  const char* text = std::getenv((std::string("K_") + name).c_str());
  return text ? std::atof(text) : value;
}
