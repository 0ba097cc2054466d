// How deep GIMPS has a GPU search each exponent: four bits past the limits of Prime95.
#pragma once

#include <algorithm>
#include <array>

#include "common/math/integers.h"

namespace bydiv {

struct GimpsDepth {
  u64 last_exponent = 0;  // the depth holds up to here
  int bits = 0;
};

inline constexpr auto kGimpsDepths = std::to_array<GimpsDepth>({
    {1'000'000, 44},   {1'480'000, 60},     {1'930'000, 61},   {2'360'000, 62},   {2'950'000, 63},
    {3'960'000, 64},   {5'160'000, 65},     {6'515'000, 66},   {8'250'000, 67},   {13'380'000, 68},
    {23'390'000, 69},  {29'690'000, 70},    {38'300'000, 71},  {48'800'000, 72},  {60'940'000, 73},
    {77'910'000, 74},  {96'830'000, 75},    {120'000'000, 76}, {153'400'000, 77}, {199'500'000, 78},
    {253'500'000, 79}, {322'100'000, 80},   {408'400'000, 81}, {516'800'000, 82}, {662'000'000, 83},
    {842'000'000, 84}, {1'071'000'000, 85}, {kMaxU64, 86},
});

[[nodiscard]] inline GimpsDepth gimps_depth(u64 exponent) {
  return *std::ranges::lower_bound(kGimpsDepths, exponent, {}, &GimpsDepth::last_exponent);
}

}  // namespace bydiv
