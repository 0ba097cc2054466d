#include "cli/gimps/result_records.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "client/result_calls.h"
#include "common/limits.h"
#include "formats/gimps/proof_line.h"
#include "proto/bydiv/v1/export.grpc.pb.h"
#include "proto/convert_proof.h"

namespace bydiv {

void record_written(const OperatorClient& client, std::span<const Block> results,
                    const std::string& destination) {
  while (!results.empty()) {
    const size_t count = std::min(results.size(), kMaxItemsPerMessage);
    v1::RecordWrittenRequest request;
    request.set_destination(destination);
    for (const Block& block : results.first(count)) to_proto(block, request.add_results());
    (void)client.unary(&v1::ExportService::Stub::RecordWritten, request);
    results = results.subspan(count);
  }
}

ProofCollector::ProofCollector(const OperatorClient& client, Sink sink)
    : client_(client), sink_(std::move(sink)) {}

void ProofCollector::add(const ResultLine& result) {
  if (!result.range_complete) return;
  const Block block = result.assignment.block();
  Assignment range{.bit_lo = result.assignment.bit_lo, .bit_hi = result.assignment.bit_hi};
  range.form = block.form;
  range.k = result.assignment.k;
  const auto [kind, is_new] = kind_of_range_.try_emplace(range, static_cast<u32>(kinds_.size()));
  if (is_new) kinds_.push_back(block);
  pending_.push_back({block.exponents.span.first, kind->second});

  // Half are held back, so that the last request is never for too few results to fill a proof.
  if (pending_.size() < kMaxProofExponents) return;
  const size_t half = pending_.size() / 2;
  ask(std::span(pending_).first(half));
  pending_.erase(pending_.begin(), pending_.begin() + static_cast<ptrdiff_t>(half));
}

void ProofCollector::finish() {
  ask(std::exchange(pending_, {}));
  if (unproved_ > 0) {
    spdlog::warn("results without a proof, since too few witnesses were kept for their ranges: {}",
                 unproved_);
  }
}

void ProofCollector::ask(std::span<const Pending> results) {
  std::map<u32, std::vector<u64>> lists;
  for (const Pending& result : results) lists[result.kind].push_back(result.exponent);
  std::map<Form::Kind, v1::ListProofsRequest> requests;
  for (auto& [kind, list] : lists) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    to_proto(with_exponents(kinds_[kind], Exponents::list(std::move(list))),
             requests[kinds_[kind].form.kind()].add_results());
  }
  for (const auto& [form, request] : requests) {
    for_each_page(client_, &v1::ExportService::Stub::ListProofs, request,
                  [&](const v1::ListProofsResponse& page) {
                    for (const v1::Proof& proof : page.proofs())
                      sink_(format_proof(from_proto(proof)));
                    unproved_ += page.unproved();
                  });
  }
}

}  // namespace bydiv
