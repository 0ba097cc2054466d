#include <spdlog/spdlog.h>

#include <cstdlib>
#include <optional>
#include <stop_token>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "cli/running/signals.h"
#include "client/result_calls.h"
#include "common/limits.h"
#include "common/math/big.h"
#include "formats/claims/checked_file.h"
#include "formats/text/number_names.h"

namespace bydiv {
namespace {

// Sends what a file holds to a coordinator, a batch at a time.
class Importer {
 public:
  Importer(CheckedFile& file, const OperatorClient& client) : file_(file), client_(client) {}

  // Factors go first: the coordinator holds each range against all the factors that it knows.
  void send() {
    file_.visit_factors([&](Form form, u64 exponent, const mpz_class& factor) {
      make_room(form);
      if (mpz_sizeinbase(factor.get_mpz_t(), 2) <= 128) {
        hits_.push_back({exponent, from_big(factor)});
      } else {
        v1::WideFactor& wide = *request_.add_wide_factors();
        wide.set_exponent(exponent);
        wide.set_factor(factor.get_str());
      }
    });
    send_batch();
    file_.visit_ranges([&](const FileRange& range) {
      make_room(range.form);
      add_range(range);
    });
    send_batch();
  }

  [[nodiscard]] u64 new_factors() const { return new_factors_; }
  [[nodiscard]] u64 new_ranges() const { return new_ranges_; }
  [[nodiscard]] const std::vector<v1::Alarm>& alarms() const { return alarms_; }

 private:
  // Each batch holds up the fleet's own writes for some tens of milliseconds.
  static constexpr size_t kFactorsPerCall = 50'000;
  static constexpr int kWideFactorsPerCall = 100;  // the largest take half a second to verify

  void make_room(Form form) {
    if (form != form_ || hits_.size() == kFactorsPerCall || ranges_.size() == kMaxItemsPerMessage ||
        request_.wide_factors_size() == kWideFactorsPerCall) {
      send_batch();
    }
    form_ = form;
  }

  void add_range(const FileRange& range) {
    v1::ImportedRange& sent = *request_.add_ranges();
    sent.set_exponent(range.exponent);
    if (range.form == Form::kMersenne &&
        range.checked.divisors == Range::bits(range.bit_lo, range.bit_hi).span) {
      sent.set_bit_lo(range.bit_lo);
      sent.set_bit_hi(range.bit_hi);
    } else {
      to_proto(range.checked.divisors, sent.mutable_divisors());
    }
    for (const u256& factor : range.checked.factors) to_proto(factor, sent.add_factors());
    ranges_.push_back(range);
  }

  void send_batch() {
    if (hits_.empty() && ranges_.empty() && request_.wide_factors().empty()) return;
    request_.set_form(static_cast<v1::Form>(form_.kind()));
    to_proto(hits_, request_.mutable_factors());
    const v1::ImportResponse response = client_.unary(&ResultStub::Import, request_);
    new_factors_ += response.new_factors();
    new_ranges_ += response.new_ranges();
    alarms_.insert(alarms_.end(), response.alarms().begin(), response.alarms().end());
    for (const auto& contradiction : response.contradictions()) {
      file_.leave_out(ranges_.at(contradiction.index()),
                      "it holds the factor " + to_decimal(from_proto(contradiction.factor())));
    }
    request_.Clear();
    hits_.clear();
    ranges_.clear();
  }

  CheckedFile& file_;
  const OperatorClient& client_;
  // The next batch, which is of one form. Its narrow factors join the request when it is sent.
  Form form_;
  v1::ImportRequest request_;
  std::vector<Hit> hits_;
  std::vector<FileRange> ranges_;
  u64 new_factors_ = 0;
  u64 new_ranges_ = 0;
  std::vector<v1::Alarm> alarms_;
};

void report_import(CheckedFile& file, const Importer& importer, Format format) {
  const FileCounts& counts = file.counts();
  if (counts.refusals > 0)
    spdlog::warn("claims that were refused, and not stored: {}", counts.refusals);
  Output output(format);
  output.table("refused", {"line", "exponent", "claim", "reason"}, "Nothing was refused.");
  file.visit_refusals([&](const FileRefusal& refused) {
    output.row({refused.line, refused.exponent ? Cell::wide(*refused.exponent) : Cell(),
                refused.refusal.claim, refused.refusal.reason});
  });
  output.field("rows", counts.rows);
  output.field("rows_without_result", counts.rows_without_result);
  output.field("divisors_split", counts.divisors_split);
  output.field("factors", counts.factors);
  output.field("new_factors", importer.new_factors());
  output.field("ranges", counts.ranges);
  output.field("new_ranges", importer.new_ranges());
  output.field("alarms", importer.alarms().size());
  output.finish();
}

// The read may be waiting for a pipe, where it cannot look for a stop. Nothing is stored yet, so a
// signal can simply end the process.
CheckedFile read_until_interrupted(const Arguments& arguments) {
  const std::stop_callback on_signal(stop_on_signals(), [] {
    spdlog::error("interrupted; nothing was stored, and the same command starts the import again");
    std::_Exit(1);
  });
  return {arguments.text("FILE"), form_of_word(arguments.text("--form")).value()};
}

void run_import(const Arguments& arguments) {
  const Source where = read_source(arguments);
  // A database that is in use or foreign is refused before the long read. A new one is made only
  // for a file that could be read.
  std::optional<Endpoint> target;
  std::error_code unknown;
  if (where.remote || std::filesystem::exists(where.database, unknown)) {
    target.emplace(where, Endpoint::Access::kCreate);
  }
  CheckedFile file = read_until_interrupted(arguments);
  if (!target) target.emplace(where, Endpoint::Access::kCreate);
  const OperatorClient client(target->connection(), stop_on_signals());
  Importer importer(file, client);
  try {
    importer.send();
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
    throw std::runtime_error(
        fmt::format("interrupted; at least {} new factors and {} new ranges are saved; the same "
                    "command stores the rest",
                    importer.new_factors(), importer.new_ranges()));
  }
  if (where.remote) {  // a coordinator in this process logs its alarms itself
    for (const v1::Alarm& alarm : importer.alarms()) {
      spdlog::warn("{}: {}: {}", alarm.kind(), alarm.subject(), alarm.cause());
    }
  }
  report_import(file, importer, read_format(arguments));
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
              {.name = "--form",
               .help = "The kind of number in a table; result lines name their own",
               .fallback = "mersenne",
               .choices = {"mersenne", "wagstaff"}},
              format_option(),
          },
          source_options(),
      }),
      .examples = {"bydiv import results.json.txt",
                   "xz -dc known_factors.txt.xz | bydiv import - --coordinator localhost:7467",
                   "bydiv import wagstaff-factors.csv --form wagstaff"},
      .run = run_import,
  };
}

}  // namespace bydiv
