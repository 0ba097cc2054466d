#pragma once
#include <cstdlib>
inline double tune(const char* name, double value) { const char* s = getenv(name); return s ? atof(s) : value; }
