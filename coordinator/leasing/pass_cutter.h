// Decides which part of one exponent's range goes to a lattice pass, and cuts units from passes.
#pragma once

#include <optional>

#include "coordinator/jobs/passes.h"
#include "coordinator/leasing/leases.h"
#include "coordinator/leasing/unit_size.h"

namespace bydiv {

// How the start of a block is to be searched.
struct Route {
  Block block;  // the part of the range that this decision covers, from its start
  bool by_lattice = false;
  std::optional<Pass> pass =
      {};  // an unfinished pass that holds the part; otherwise a new one does
};

// Takes a block of one exponent that the job still needs searched.
[[nodiscard]] Route choose_route(Transaction& tx, const Job& job, const Session& session,
                                 const Capacity& capacity, const Block& block);

// For a route by the lattice: opens its pass if there is none, and joins the job to it. Returns the
// pass's next unit, unless all of it is leased or the device does not know the lattice. The lease
// is not yet stored.
[[nodiscard]] std::optional<Lease> lease_from_pass(Transaction& tx, const Job& job,
                                                   const Session& session, const Capacity& capacity,
                                                   const Route& route, const Failures& failures);

}  // namespace bydiv
