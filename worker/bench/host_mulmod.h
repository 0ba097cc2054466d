#pragma once

#include "worker/bench/suite.h"

namespace bydiv::bench {

// The host's rows of the mulmod suite: MulMod64 against the shim, whatever the device.
void compare_host_multiplications(Suite& suite);

}  // namespace bydiv::bench
