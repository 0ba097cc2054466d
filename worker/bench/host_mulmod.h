#pragma once

#include "worker/bench/suite.h"

namespace bydiv::bench {

// The part of the mulmod suite that always runs on the host: MulMod64 against mulmod_shim.
void compare_host_multiplications(Suite& suite);

}  // namespace bydiv::bench
