// The schema of release 0.1. It never changes: later versions alter it.
#include <absl/strings/str_replace.h>

#include "coordinator/store/versions.h"

namespace bydiv {
namespace {

// A Block. Axis: 0 divisor, 1 k. Selection: 0 all, 1 only those listed, 2 all but those listed.
// ANY marks the exact numbers that sql.h describes. Times are Unix seconds.
constexpr char kBlockColumns[] = R"sql(composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL)sql";

constexpr char kResultTables[] = R"sql(
-- Not STRICT: with INTEGER affinity, exponent = '113' matches as exponent = 113 does.
CREATE TABLE factor (
  exponent INTEGER NOT NULL,
  divisor INTEGER NOT NULL,
  k INTEGER,                       -- NULL unless the divisor is 2 k exponent + 1
  bits INTEGER NOT NULL,
  composite INTEGER NOT NULL,      -- the exponent is not prime
  batch_id INTEGER NOT NULL,
  PRIMARY KEY (exponent, divisor)
) WITHOUT ROWID;

-- Factors that were stored together. They lie between the two exponents.
CREATE TABLE batch (
  id INTEGER PRIMARY KEY,
  found_at REAL NOT NULL,
  worker TEXT NOT NULL,
  job_id INTEGER,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  factor_count INTEGER NOT NULL
) STRICT;
CREATE INDEX batch_by_job ON batch (job_id);

-- Rows of one `composite` and `axis` never overlap.
CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  scale INTEGER NOT NULL,          -- the bit length of exponent_last - exponent_first
  imported INTEGER NOT NULL,
  listed_count INTEGER NOT NULL,
  bits_low REAL NOT NULL,
  bits_high REAL NOT NULL,
  {block}
) STRICT;
CREATE INDEX ledger_by_place ON ledger (composite, axis, scale, exponent_first, range_last);

-- What one lease searched, with its evidence.
CREATE TABLE unit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  device_id INTEGER NOT NULL,
  job_id INTEGER NOT NULL,
  finished_at REAL NOT NULL,
  cut INTEGER NOT NULL,
  method INTEGER NOT NULL,
  witness_bits INTEGER NOT NULL,
  witness_count INTEGER NOT NULL,
  factor_count INTEGER NOT NULL,
  kept_bits INTEGER NOT NULL,
  kept BLOB NOT NULL,              -- every witness at level kept_bits
  seal TEXT NOT NULL,              -- a hash of the rest
  {block}
) STRICT;
CREATE INDEX unit_by_device ON unit (device_id);
)sql";

constexpr char kWorkTables[] = R"sql(
CREATE TABLE job (
  id INTEGER PRIMARY KEY,
  fingerprint TEXT NOT NULL UNIQUE,
  state INTEGER NOT NULL,          -- 0 active, 1 done, 2 cancelled, 3 stalled
  priority INTEGER NOT NULL,
  description TEXT NOT NULL,
  method INTEGER,                  -- NULL auto, 0 ladder, 1 stepper
  usual_method INTEGER NOT NULL,
  stop_at_first INTEGER NOT NULL,
  skip_through_batch INTEGER,      -- leaves out exponents with a factor in batches up to this one
  witness_bits INTEGER,
  assigned INTEGER NOT NULL,       -- GIMPS work: it searches imported ranges again
  exponent_count REAL NOT NULL,
  cost REAL NOT NULL,
  k REAL NOT NULL,
  ghz_days REAL NOT NULL,
  factor_count INTEGER NOT NULL DEFAULT 0,
  witness_count INTEGER NOT NULL DEFAULT 0,
  submitted_at REAL NOT NULL,
  finished_at REAL,
  {block}
) STRICT;
CREATE INDEX job_by_turn ON job (state, priority DESC);

-- Lines of GIMPS work files, with what their results must repeat.
CREATE TABLE assignment (
  id INTEGER PRIMARY KEY,
  exponent ANY NOT NULL,
  bit_lo INTEGER NOT NULL,
  bit_hi INTEGER NOT NULL,
  aid TEXT NOT NULL,
  known_factors TEXT NOT NULL,     -- in decimal, with commas
  job_id INTEGER NOT NULL,
  UNIQUE (exponent, bit_lo, bit_hi, aid, known_factors)
) STRICT;

-- A job's list of exponents, in parts.
CREATE TABLE job_list (
  job_id INTEGER NOT NULL,
  exponent_last ANY NOT NULL,
  listed BLOB NOT NULL,
  PRIMARY KEY (job_id, exponent_last)
) STRICT;

-- What is left of a job, outside its leases.
CREATE TABLE piece (
  id INTEGER PRIMARY KEY,
  job_id INTEGER NOT NULL,
  state INTEGER NOT NULL,          -- 0 ready, 1 waiting for another job's lease, 2 set aside
  waits_for INTEGER,
  level INTEGER NOT NULL,          -- lower levels go first
  cost REAL NOT NULL,
  k REAL NOT NULL,
  ghz_days REAL NOT NULL,
  failures INTEGER NOT NULL,
  failed_by BLOB NOT NULL,
  last_error TEXT NOT NULL,
  {block}
) STRICT;
CREATE INDEX piece_by_turn ON piece (job_id, state, level, exponent_first, range_first);
CREATE INDEX piece_by_wait ON piece (waits_for) WHERE waits_for IS NOT NULL;

-- Open leases only. Positions are along `cut`: 0 range, 1 exponents.
CREATE TABLE lease (
  id INTEGER PRIMARY KEY,
  session_id INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  job_id INTEGER NOT NULL,
  audit_id INTEGER,
  expires_at REAL NOT NULL,
  due_at REAL NOT NULL,            -- when the device should be through with it
  searched_last ANY,
  wanted_last ANY NOT NULL,
  slices ANY NOT NULL,
  cut INTEGER NOT NULL,
  method INTEGER NOT NULL,
  witness_bits INTEGER NOT NULL,
  other_arithmetic INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  failed_by BLOB NOT NULL,
  witness_count INTEGER NOT NULL,
  factor_count INTEGER NOT NULL,
  seen INTEGER NOT NULL,
  expected REAL NOT NULL,
  kept_bits INTEGER NOT NULL,
  kept BLOB NOT NULL,
  slice_cut INTEGER,               -- the slice that will be audited, if any
  slice_first ANY NOT NULL,
  slice_last ANY NOT NULL,
  slice_findings BLOB NOT NULL,
  {block}
) STRICT;
CREATE INDEX lease_by_session ON lease (session_id);
CREATE INDEX lease_by_job ON lease (job_id);
CREATE INDEX lease_by_audit ON lease (audit_id) WHERE audit_id IS NOT NULL;

-- Slices that wait for a second run or, after a disagreement, a third.
CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  job_id INTEGER NOT NULL,
  unit_id INTEGER NOT NULL,
  leased INTEGER NOT NULL,
  queued_at REAL NOT NULL,
  min_speed REAL NOT NULL,         -- a slower device would hold up the job
  failures INTEGER NOT NULL,
  first_device_id INTEGER NOT NULL,
  second_device_id INTEGER,
  cut INTEGER NOT NULL,
  method INTEGER NOT NULL,
  witness_bits INTEGER NOT NULL,
  first_findings BLOB NOT NULL,
  second_findings BLOB NOT NULL,
  {block}
) STRICT;
CREATE INDEX audit_by_turn ON audit (leased);
CREATE INDEX audit_by_job ON audit (job_id);
)sql";

constexpr char kFleetTables[] = R"sql(
CREATE TABLE device (
  id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  worker TEXT NOT NULL,
  program_version TEXT NOT NULL,
  first_seen REAL NOT NULL,
  last_seen REAL NOT NULL,
  speed REAL NOT NULL,             -- this and the next two: per second, while it works
  k_rate REAL NOT NULL DEFAULT 0,
  ghz_days_rate REAL NOT NULL DEFAULT 0,
  units INTEGER NOT NULL DEFAULT 0,
  audits_passed INTEGER NOT NULL DEFAULT 0,
  witnesses_seen INTEGER NOT NULL DEFAULT 0,
  witnesses_expected REAL NOT NULL DEFAULT 0,
  suspicion REAL NOT NULL DEFAULT 0,
  credit REAL NOT NULL DEFAULT 0,
  proven INTEGER NOT NULL DEFAULT 0,
  checkpoint_unit INTEGER NOT NULL DEFAULT 0,
  good_unit INTEGER NOT NULL DEFAULT 0,  -- a quarantine takes back the units after this one
  quarantine_reason TEXT
) STRICT;

CREATE TABLE session (
  id INTEGER PRIMARY KEY,
  device_id INTEGER NOT NULL,
  speed REAL NOT NULL,
  other_speed_ratio REAL NOT NULL,
  expires_at REAL NOT NULL         -- it counts as online until then
) STRICT;
CREATE INDEX session_by_device ON session (device_id);

-- What a device got done in a minute, an hour or a day.
CREATE TABLE work_period (
  seconds INTEGER NOT NULL,
  start INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  busy_seconds REAL NOT NULL,
  k REAL NOT NULL,
  ghz_days REAL NOT NULL,
  PRIMARY KEY (seconds, start, device_id)
) STRICT, WITHOUT ROWID;

-- The latest run of one suite on one device.
CREATE TABLE benchmark (
  id INTEGER PRIMARY KEY,
  device_uuid TEXT NOT NULL,
  suite TEXT NOT NULL,
  quick INTEGER NOT NULL,
  worker TEXT NOT NULL,
  device TEXT NOT NULL,
  driver TEXT NOT NULL,
  build TEXT NOT NULL,
  device_debug INTEGER NOT NULL,
  measured_at REAL NOT NULL,
  UNIQUE (device_uuid, suite, quick)
) STRICT;

CREATE TABLE benchmark_figure (
  benchmark_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  workload TEXT NOT NULL,
  variant TEXT NOT NULL,
  metric TEXT NOT NULL,
  unit TEXT NOT NULL,
  value REAL NOT NULL,
  spread REAL,
  PRIMARY KEY (benchmark_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE event (
  id INTEGER PRIMARY KEY,
  time REAL NOT NULL,
  text TEXT NOT NULL
) STRICT;
)sql";

constexpr char kViews[] = R"sql(
-- In two halves, so that a condition on `exponent` uses the index.
CREATE VIEW factors AS
SELECT exponent, CAST(ltrim(divisor, 'x0') AS TEXT) AS factor, CAST(ltrim(k, 'x0') AS TEXT) AS k,
       bits, datetime(found_at, 'unixepoch') AS found_at, worker, job_id AS job
FROM factor CROSS JOIN batch ON batch.id = batch_id WHERE exponent < 'x'
UNION ALL
SELECT ltrim(exponent, 'x0'), CAST(ltrim(divisor, 'x0') AS TEXT), CAST(ltrim(k, 'x0') AS TEXT),
       bits, datetime(found_at, 'unixepoch'), worker, job_id
FROM factor CROSS JOIN batch ON batch.id = batch_id WHERE exponent > 'x';

CREATE VIEW coverage AS
SELECT iif(exponent_first < 'x', exponent_first, ltrim(exponent_first, 'x0')) AS exponent_first,
       iif(exponent_last < 'x', exponent_last, ltrim(exponent_last, 'x0')) AS exponent_last,
       CASE selection WHEN 0 THEN 'all' WHEN 1 THEN 'listed' ELSE 'all but listed' END AS selection,
       listed_count, composite, iif(axis, 'k', 'divisor') AS axis,
       CAST(iif(range_first < 'x', range_first, ltrim(range_first, 'x0')) AS TEXT) AS range_first,
       CAST(iif(range_last < 'x', range_last, ltrim(range_last, 'x0')) AS TEXT) AS range_last,
       bits_low, bits_high, iif(imported, 'imported', 'searched') AS source
FROM ledger;

CREATE VIEW jobs AS
SELECT id, description,
       CASE state WHEN 0 THEN 'active' WHEN 1 THEN 'done' WHEN 2 THEN 'cancelled'
                  ELSE 'stalled' END AS state,
       priority, ghz_days, factor_count AS new_factors, witness_count,
       (SELECT count(*) FROM lease WHERE job_id = job.id) AS open_leases,
       (SELECT count(*) FROM piece WHERE job_id = job.id AND state = 2) AS set_aside_units,
       datetime(submitted_at, 'unixepoch') AS submitted_at,
       datetime(finished_at, 'unixepoch') AS finished_at
FROM job;

CREATE VIEW workers AS
SELECT worker, uuid AS device_id, name AS device, program_version,
       datetime(first_seen, 'unixepoch') AS first_seen,
       datetime(last_seen, 'unixepoch') AS last_seen,
       k_rate AS k_per_second, ghz_days_rate * 86400 AS ghz_days_per_day, units, audits_passed,
       witnesses_seen, witnesses_expected, quarantine_reason
FROM device;

CREATE VIEW benchmarks AS
SELECT suite, workload, variant, metric, value, unit, spread, worker, device,
       device_uuid AS device_id, driver, build, quick, device_debug,
       datetime(measured_at, 'unixepoch') AS measured_at
FROM benchmark JOIN benchmark_figure ON benchmark_id = benchmark.id;

CREATE VIEW throughput AS
SELECT worker, uuid AS device_id, name AS device, datetime(start, 'unixepoch') AS period_start,
       seconds AS period_seconds, busy_seconds, k, ghz_days,
       k / nullif(busy_seconds, 0) AS k_per_second,
       ghz_days * 86400 / nullif(busy_seconds, 0) AS ghz_days_per_day
FROM work_period JOIN device ON device.id = work_period.device_id;
)sql";

}  // namespace

Migration version_1() {
  return {absl::StrReplaceAll(std::string(kResultTables) + kWorkTables + kFleetTables + kViews,
                              {{"{block}", kBlockColumns}})};
}

}  // namespace bydiv
