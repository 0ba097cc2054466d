#include "worker/lease_book.h"

#include "common/cost.h"
#include "common/limits.h"

namespace bydiv::worker {
namespace {

// This many hits are reported without delay, so that the coordinator checks them while the device
// finds more.
constexpr size_t kHitsWorthAReport = 20'000;
// A report takes no further step past this, which keeps it far below the protocol's limit.
constexpr size_t kHitsInAFullReport = 100'000;
// The device pauses with this many waiting: 48 MB.
constexpr size_t kMaxUnreportedHits = 1 << 20;
constexpr Seconds kFactorDelay{1};  // the longest that a factor waits for its report

size_t hit_count(const Findings& findings) {
  return findings.factors.size() + findings.witnesses.size();
}

}  // namespace

size_t LeaseBook::Entry::hits() const {
  size_t count = 0;
  for (const Step& step : steps) count += hit_count(step.findings);
  return count;
}

bool LeaseBook::Entry::has_factors() const {
  return std::ranges::any_of(steps,
                             [](const Step& step) { return !step.findings.factors.empty(); });
}

bool LeaseBook::Entry::must_report(Due due) const {
  if (closed) return has_factors();
  return due == Due::kHeartbeat || !left || hits() >= kHitsWorthAReport ||
         ((due == Due::kFactors || offer->report_factors_at_once) && has_factors());
}

LeaseBook::Schedule LeaseBook::schedule(Seconds quiet, Seconds interval) {
  if (quiet >= interval) return {Due::kHeartbeat, interval};
  if (quiet >= kFactorDelay) return {Due::kFactors, interval - quiet};
  return {Due::kUrgentOnly, std::min(interval, kFactorDelay) - quiet};
}

void LeaseBook::add(Offer offer) {
  if (find(offer.lease) != nullptr) return;
  const Interval<u256> all = extent(offer.task.block, offer.cut);
  const double whole_cost = cost(offer.task.block, offer.task.method);
  entries_.push_back({std::make_shared<const Offer>(std::move(offer)), all, whole_cost});
}

std::vector<i64> LeaseBook::open_ids() const {
  std::vector<i64> ids;
  for (const Entry& entry : entries_) {
    if (!entry.closed) ids.push_back(entry.offer->lease);
  }
  return ids;
}

bool LeaseBook::wants_lease(double speed) const {
  double cost_left = 0;
  for (const Entry& entry : entries_) cost_left += entry.left ? entry.cost_left : 0;
  return size() < kMaxHeldLeases && cost_left < speed * kLookAhead.count();
}

bool LeaseBook::can_search() const {
  size_t unreported = 0;
  for (const Entry& entry : entries_) unreported += entry.hits();
  return unreported < kMaxUnreportedHits &&
         std::ranges::any_of(entries_, [](const Entry& entry) { return entry.left.has_value(); });
}

WorkLeft LeaseBook::begin_step() {
  for (Entry& entry : entries_) {
    if (!entry.left) continue;
    entry.searching = true;
    return {entry.offer, *entry.left};
  }
  throw std::logic_error("no lease has work left");
}

bool LeaseBook::is_wanted(i64 id) const {
  return std::ranges::any_of(
      entries_, [&](const Entry& entry) { return entry.offer->lease == id && entry.left; });
}

void LeaseBook::count_slice(i64 id) {
  if (Entry* entry = find(id)) ++entry->slices;
}

void LeaseBook::end_step(i64 id, std::optional<Step> step) {
  Entry* const entry = find(id);
  if (entry == nullptr) return;
  entry->searching = false;
  if (step && entry->ending != Report::Ending::kFailed) {
    if (entry->left && step->span.last < entry->left->last) {
      entry->left->first = step->span.last + 1;
      const Offer& offer = *entry->offer;
      entry->cost_left = cost(piece(offer.task.block, offer.cut, *entry->left), offer.task.method);
    } else {
      entry->left.reset();
    }
    entry->steps.push_back(std::move(*step));
  }
  drop_closed();
}

void LeaseBook::fail(i64 id, std::string error, Report::Ending ending) {
  Entry* const entry = find(id);
  if (entry == nullptr) return;
  entry->steps.clear();
  entry->left.reset();
  entry->ending = ending;
  entry->error = std::move(error);
  end_step(id, std::nullopt);
}

std::optional<Report> LeaseBook::take_report(Due due) {
  // An urgent report goes first, since it renews the other leases too.
  auto entry = std::ranges::find_if(entries_,
                                    [](const Entry& e) { return e.must_report(Due::kUrgentOnly); });
  if (entry == entries_.end()) {
    entry = std::ranges::find_if(entries_, [&](const Entry& e) { return e.must_report(due); });
  }
  if (entry == entries_.end()) return std::nullopt;

  Report report;
  report.lease = entry->offer->lease;
  report.slices = entry->slices;
  report.held = open_ids();
  std::erase(report.held, report.lease);
  for (auto& steps = entry->steps; !steps.empty(); steps.pop_front()) {
    Step& step = steps.front();
    if (report.searched &&
        hit_count(report.findings) + hit_count(step.findings) > kHitsInAFullReport) {
      break;
    }
    report.searched = {report.searched.value_or(step.span).first, step.span.last};
    report.busy += step.busy;
    append_findings(report.findings, std::move(step.findings));
  }
  sort_findings(report.findings);
  if (entry->steps.empty()) {
    report.ending = entry->ending;
    report.error = entry->error;
  }
  return report;
}

void LeaseBook::acknowledge(const Report& report, const Receipt& receipt) {
  for (Entry& entry : entries_) {
    const bool reported = entry.offer->lease == report.lease;
    if (std::ranges::count(receipt.closed, entry.offer->lease) != 0 ||
        (reported && (!receipt.wanted || report.ending != Report::Ending::kNone))) {
      entry.closed = true;
      entry.left.reset();
    } else if (reported && entry.left) {
      entry.left = intersect(*entry.left, {0, receipt.wanted->last});
    } else if (reported && entry.steps.empty() && entry.ending == Report::Ending::kNone) {
      entry.ending =
          Report::Ending::kReleased;  // the coordinator waits for more than there is to give
    }
  }
  drop_closed();
}

void LeaseBook::release_all() {
  for (Entry& entry : entries_) {
    if (entry.left) entry.ending = Report::Ending::kReleased;
    entry.left.reset();
    entry.searching = false;
  }
  drop_closed();
}

void LeaseBook::close_all() {
  for (Entry& entry : entries_) {
    entry.closed = true;
    entry.left.reset();
  }
  drop_closed();
}

LeaseBook::Entry* LeaseBook::find(i64 id) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.offer->lease == id; });
  return found == entries_.end() ? nullptr : &*found;
}

void LeaseBook::drop_closed() {
  std::erase_if(entries_, [](const Entry& entry) {
    return entry.closed && !entry.searching && !entry.has_factors();
  });
}

}  // namespace bydiv::worker
