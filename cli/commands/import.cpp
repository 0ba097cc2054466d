#include <spdlog/spdlog.h>

#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "cli/running/import_spool.h"
#include "client/result_calls.h"
#include "common/limits.h"
#include "common/math/numbers.h"

namespace bydiv {
namespace {

// Each batch holds up the fleet's own writes for some tens of milliseconds.
constexpr size_t kImportedFactorsPerCall = 50'000;
constexpr size_t kWideFactorsPerCall = 100;  // the largest take half a second to verify

class Importer {
 public:
  // A coordinator in this process logs its alarms itself.
  explicit Importer(bool logs_alarms) : logs_alarms_(logs_alarms) {}

  void read(const std::string& path) {
    constexpr u64 kClaimsPerNotice = 1'000'000;
    u64 claims = 0;
    counts_ = read_claims(path, [&](const Claim& claim) {
      const CheckedClaim checked = check_claim(claim);
      spool_.add(claim, checked);
      factors_ += checked.factors.size();
      ranges_ += checked.range_stands ? 1 : 0;
      split_ += checked.divisors_split;
      refused_ += checked.refusals.size();
      if (++claims % kClaimsPerNotice == 0) spdlog::info("{} rows checked", claims);
    });
  }

  // Factors go first: the coordinator holds each range against all the factors that it knows.
  void send(const OperatorClient& client) {
    spool_.visit_factors(kImportedFactorsPerCall, [&](const std::vector<Hit>& hits) {
      v1::ImportRequest request;
      to_proto(hits, request.mutable_factors());
      store(client, request);
    });
    spool_.visit_wide_factors(kWideFactorsPerCall, [&](const auto& factors) {
      v1::ImportRequest request;
      for (const auto& [exponent, factor] : factors) {
        v1::WideFactor& wide = *request.add_wide_factors();
        wide.set_exponent(exponent);
        wide.set_factor(factor);
      }
      store(client, request);
    });
    spool_.visit_ranges(kMaxItemsPerMessage,
                        [&](const auto& ranges) { send_ranges(client, ranges); });
  }

  void report(Format format) {
    if (refused_ > 0) spdlog::warn("claims that were refused, and not stored: {}", refused_);
    Output output(format);
    output.table("refused", {"line", "exponent", "claim", "reason"}, "Nothing was refused.");
    spool_.visit_refusals([&](const std::vector<SpooledRefusal>& refusals) {
      for (const auto& [line, exponent, refusal] : refusals) {
        output.row({line, Cell::wide(exponent), refusal.claim, refusal.reason});
      }
    });
    output.field("rows", counts_.rows);
    output.field("rows_without_result", counts_.empty_rows);
    output.field("divisors_split", split_);
    output.field("factors", factors_);
    output.field("new_factors", new_factors_);
    output.field("ranges", ranges_);
    output.field("new_ranges", new_ranges_);
    output.field("alarms", alarms_);
    output.finish();
  }

 private:
  v1::ImportResponse store(const OperatorClient& client, const v1::ImportRequest& request) {
    v1::ImportResponse response = client.unary(&ResultStub::Import, request);
    new_factors_ += response.new_factors();
    new_ranges_ += response.new_ranges();
    for (const v1::Alarm& alarm : response.alarms()) {
      if (logs_alarms_) spdlog::warn("{}: {}: {}", alarm.kind(), alarm.subject(), alarm.cause());
      ++alarms_;
    }
    return response;
  }

  void send_ranges(const OperatorClient& client, const std::vector<SpooledRange>& ranges) {
    v1::ImportRequest request;
    for (const SpooledRange& range : ranges) {
      v1::ImportedRange& sent = *request.add_ranges();
      sent.set_exponent(range.exponent);
      sent.set_bit_lo(range.bits.low);
      sent.set_bit_hi(range.bits.high);
      for (const Hit& hit : range.factors) to_proto(hit.divisor, sent.add_factors());
    }
    const v1::ImportResponse response = store(client, request);
    for (const auto& contradiction : response.contradictions()) {
      const SpooledRange& range = ranges.at(contradiction.index());
      const std::string factor = to_decimal(from_proto(contradiction.factor()));
      spool_.add({range.line,
                  range.exponent,
                  {describe_bits(range.bits), "is left out: it holds the factor " + factor}});
      --ranges_;
      ++refused_;
    }
  }

  bool logs_alarms_;
  ImportSpool spool_;
  ClaimCounts counts_;
  u64 factors_ = 0;
  u64 ranges_ = 0;
  u64 split_ = 0;
  u64 refused_ = 0;
  u64 new_factors_ = 0;
  u64 new_ranges_ = 0;
  u64 alarms_ = 0;
};

void run_import(const Arguments& arguments) {
  const Source where = read_source(arguments);
  // A database that is in use or foreign is refused before the long read. A new one is made only
  // for a file that could be read.
  std::optional<Endpoint> target;
  std::error_code unknown;
  if (where.remote || std::filesystem::exists(where.database, unknown)) {
    target.emplace(where, Endpoint::Access::kCreate);
  }
  Importer importer(where.remote.has_value());
  importer.read(arguments.text("FILE"));
  if (!target) target.emplace(where, Endpoint::Access::kCreate);
  importer.send(OperatorClient(target->connection()));
  importer.report(read_format(arguments));
}

}  // namespace

Command import_command() {
  return {
      .name = "import",
      .summary = "Verify and store factors and finished ranges from other programs",
      .options = join({
          {
              {.name = "FILE",
               .help = "Rows of p,k or p,factor, results.json.txt, results.txt or a scanner's CSV; "
                       "- for standard input",
               .required = true},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv import results.json.txt",
                   "xz -dc known_factors.txt.xz | bydiv import - --coordinator localhost:7467"},
      .run = run_import,
  };
}

}  // namespace bydiv
