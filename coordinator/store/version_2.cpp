// What version 2 adds to the schema of version 1.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "coordinator/store/versions.h"

namespace bydiv {
namespace {

// {block} in a new table. `form` is a Form::Kind.
constexpr char kFormBlockColumns[] = R"sql(form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL)sql";

// The two values of `composite` are those of the first two forms, so no row changes. A factor of a
// Mersenne number has form 0 if its exponent is prime, and 1 if not.
constexpr char kFormColumns[] = R"sql(
DROP VIEW factors;
DROP VIEW coverage;
ALTER TABLE factor RENAME COLUMN composite TO form;
ALTER TABLE ledger RENAME COLUMN composite TO form;
ALTER TABLE unit RENAME COLUMN composite TO form;
ALTER TABLE job RENAME COLUMN composite TO form;
ALTER TABLE piece RENAME COLUMN composite TO form;
ALTER TABLE lease RENAME COLUMN composite TO form;
ALTER TABLE audit RENAME COLUMN composite TO form;
ALTER TABLE batch ADD COLUMN form INTEGER NOT NULL DEFAULT 0;  -- of all its factors; never 1

-- A Fermat factor is stored under its n. This is the m of the number that it divides.
CREATE TABLE fermat_index (divisor INTEGER PRIMARY KEY, m INTEGER NOT NULL) WITHOUT ROWID;
)sql";

// Jobs, campaigns and the ledger.
constexpr char kLedgerTables[] = R"sql(
-- 0 continue, 1 stop at the first factor, 2 finish its level.
ALTER TABLE job RENAME COLUMN stop_at_first TO after_factor;
-- 0 none, 1 to the end of the range, 2 to the depth of GIMPS.
ALTER TABLE job ADD COLUMN campaign INTEGER NOT NULL DEFAULT 0;

-- A rough piece has not been held against the ledger yet. Its amounts come from a sample.
ALTER TABLE piece ADD COLUMN rough INTEGER NOT NULL DEFAULT 0;
CREATE INDEX piece_by_roughness ON piece (job_id, level) WHERE rough;

-- An aged unit has been merged with the aged neighbours that it had.
ALTER TABLE unit ADD COLUMN aged INTEGER NOT NULL DEFAULT 0;
CREATE INDEX unit_by_youth ON unit (finished_at) WHERE NOT aged;
CREATE INDEX unit_by_place ON unit (job_id, exponent_first, range_first) WHERE aged;

-- Factors that were found here first, and that an import has held since.
CREATE TABLE imported_too (
  exponent INTEGER NOT NULL,
  divisor INTEGER NOT NULL,
  PRIMARY KEY (exponent, divisor)
) WITHOUT ROWID;
)sql";

// Lattice passes, and what each session can search.
constexpr char kLatticeTables[] = R"sql(
ALTER TABLE session ADD COLUMN methods INTEGER NOT NULL DEFAULT 3;
ALTER TABLE session ADD COLUMN forms INTEGER NOT NULL DEFAULT 3;
ALTER TABLE session ADD COLUMN divisor_bits INTEGER NOT NULL DEFAULT 128;

-- A lattice search of one exponent over one range.
CREATE TABLE pass (
  id INTEGER PRIMARY KEY,
  only_job_id INTEGER,                      -- NULL if any job may join it
  finished INTEGER NOT NULL DEFAULT 0,      -- its units hold every position
  searched REAL NOT NULL DEFAULT 0,         -- the share of its cost, from 0 to 1
  window_width ANY NOT NULL,                -- of each of the three windows that the ladder audits
  window_offset ANY NOT NULL,               -- from the end of the first window to the second
  audited_unit INTEGER NOT NULL DEFAULT 0,  -- that audit has cleared the units up to this one
  {block}
) STRICT;
CREATE INDEX pass_by_exponent ON pass (exponent_first) WHERE finished = 0;

-- Positions of a pass that are neither searched nor leased.
CREATE TABLE pass_gap (
  pass_id INTEGER NOT NULL,
  class_first ANY NOT NULL,
  class_last ANY NOT NULL,
  PRIMARY KEY (pass_id, class_first)
) STRICT, WITHOUT ROWID;

-- What a pass has found in its windows, until they have been audited.
CREATE TABLE pass_hit (
  pass_id INTEGER NOT NULL,
  divisor ANY NOT NULL,
  is_factor INTEGER NOT NULL,               -- otherwise it is a witness
  position ANY NOT NULL,
  PRIMARY KEY (pass_id, divisor, is_factor)
) STRICT, WITHOUT ROWID;

ALTER TABLE piece ADD COLUMN pass_id INTEGER;
CREATE INDEX piece_by_pass ON piece (pass_id) WHERE pass_id IS NOT NULL;
ALTER TABLE lease ADD COLUMN pass_id INTEGER;
ALTER TABLE lease ADD COLUMN class_first ANY;
ALTER TABLE lease ADD COLUMN class_last ANY;
ALTER TABLE unit ADD COLUMN pass_id INTEGER;
ALTER TABLE unit ADD COLUMN class_first ANY;
ALTER TABLE unit ADD COLUMN class_last ANY;
ALTER TABLE audit ADD COLUMN pass_id INTEGER;
ALTER TABLE audit ADD COLUMN class_first ANY;
ALTER TABLE audit ADD COLUMN class_last ANY;
CREATE INDEX lease_by_pass ON lease (pass_id) WHERE pass_id IS NOT NULL;
CREATE INDEX unit_by_pass ON unit (pass_id, class_first) WHERE pass_id IS NOT NULL;
CREATE INDEX audit_by_pass ON audit (pass_id) WHERE pass_id IS NOT NULL;
)sql";

// Pausing, draining, alarms and the fleet's history.
constexpr char kSteeringTables[] = R"sql(
-- A paused job keeps its state, and no device gets any of it.
ALTER TABLE job ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
DROP INDEX job_by_turn;
CREATE INDEX job_by_turn ON job (state, paused, priority DESC);

ALTER TABLE session ADD COLUMN can_drain INTEGER NOT NULL DEFAULT 0;  -- it exits on request
ALTER TABLE session ADD COLUMN draining INTEGER NOT NULL DEFAULT 0;   -- it gets no more work

ALTER TABLE event ADD COLUMN routine INTEGER NOT NULL DEFAULT 0;  -- otherwise it is a warning
ALTER TABLE event ADD COLUMN worker TEXT;
ALTER TABLE event ADD COLUMN job_id INTEGER;
CREATE INDEX event_by_level ON event (routine);

-- What has gone wrong, until an operator clears it.
CREATE TABLE alarm (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time REAL NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  cause TEXT NOT NULL,
  UNIQUE (subject, kind, cause)
) STRICT;

-- What a device did in an hour or a day, beside the work in work_period.
CREATE TABLE activity (
  seconds INTEGER NOT NULL,
  start INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  online_seconds REAL NOT NULL,
  audit_seconds REAL NOT NULL,
  failures INTEGER NOT NULL,
  PRIMARY KEY (seconds, start, device_id)
) STRICT, WITHOUT ROWID;

DROP VIEW jobs;
CREATE VIEW jobs AS
SELECT id, description,
       CASE WHEN paused THEN 'paused' WHEN state = 0 THEN 'active' WHEN state = 1 THEN 'done'
            WHEN state = 2 THEN 'cancelled' ELSE 'stalled' END AS state,
       priority, ghz_days, factor_count AS new_factors, witness_count,
       (SELECT count(*) FROM lease WHERE job_id = job.id) AS open_leases,
       (SELECT count(*) FROM piece WHERE job_id = job.id AND state = 2) AS set_aside_units,
       datetime(submitted_at, 'unixepoch') AS submitted_at,
       datetime(iif(state = 1, finished_at, NULL), 'unixepoch') AS finished_at
FROM job;
)sql";

// What a factor can disprove: imported ranges, and the result lines that have been written.
constexpr char kDisproofTables[] = R"sql(
-- The factors that imported ranges came with. Any other factor in such a range contradicts it.
CREATE TABLE imported_range_factor (
  exponent ANY NOT NULL,
  divisor ANY NOT NULL,
  PRIMARY KEY (exponent, divisor)
) STRICT, WITHOUT ROWID;

-- One row. The factors of earlier batches were stored by version 1, which kept no such list.
CREATE TABLE first_checked_batch (id INTEGER NOT NULL) STRICT;
INSERT INTO first_checked_batch SELECT coalesce(max(id), 0) + 1 FROM batch;

CREATE INDEX unit_of_lattice ON unit (exponent_first) WHERE method = 2;
CREATE INDEX audit_by_unit ON audit (unit_id);

-- What result lines have been written or exported for. Version 1 wrote one for each finished
-- assignment.
CREATE TABLE written_result (
  id INTEGER PRIMARY KEY,
  written_at REAL NOT NULL,
  destination TEXT NOT NULL,
  {block},
  UNIQUE (exponent_first, exponent_last, range_first, range_last, form, axis, selection, listed,
          destination)
) STRICT;
CREATE INDEX wide_written_result ON written_result (exponent_last)
WHERE exponent_first < exponent_last;
INSERT OR IGNORE INTO written_result
SELECT NULL, finished_at, 'results.json.txt', form, axis, exponent_first, exponent_last, selection,
       range_first, range_last, listed
FROM job WHERE assigned AND state = 1;
)sql";

// For the status page's latest jobs.
constexpr char kPageIndexes[] = "CREATE INDEX job_by_end ON job (finished_at);";

// Lines of work files, and their results.
constexpr char kResultLineTables[] = R"sql(
ALTER TABLE assignment RENAME TO assignment_1;
CREATE TABLE assignment (
  id INTEGER PRIMARY KEY,
  form INTEGER NOT NULL,           -- as the line names it
  exponent ANY NOT NULL,
  bit_lo INTEGER NOT NULL,
  bit_hi INTEGER NOT NULL,
  k_first ANY NOT NULL,            -- a range of k, or 0 and 0
  k_last ANY NOT NULL,
  aid TEXT NOT NULL,
  known_factors TEXT NOT NULL,     -- in decimal, with commas
  job_id INTEGER NOT NULL,         -- the job that the line was last given
  earlier_job_id INTEGER,          -- the finished job that searched most of it before that one
  UNIQUE (exponent, bit_lo, bit_hi, aid, known_factors, form, k_first, k_last)
) STRICT;
INSERT INTO assignment
SELECT id, 0, exponent, bit_lo, bit_hi, 0, 0, aid, known_factors, job_id, NULL FROM assignment_1;
DROP TABLE assignment_1;

-- Finds the units behind a result.
CREATE INDEX unit_by_exponent ON unit (form, exponent_last, exponent_first);
)sql";

// `factors` and `coverage` hold Mersenne numbers only.
constexpr char kFormViews[] = R"sql(
-- In two halves, so that a condition on `exponent` uses the index.
CREATE VIEW factors AS
SELECT exponent, CAST(ltrim(divisor, 'x0') AS TEXT) AS factor, CAST(ltrim(k, 'x0') AS TEXT) AS k,
       bits, datetime(found_at, 'unixepoch') AS found_at, worker, job_id AS job
FROM factor CROSS JOIN batch ON batch.id = batch_id WHERE factor.form <= 1 AND exponent < 'x'
UNION ALL
SELECT ltrim(exponent, 'x0'), CAST(ltrim(divisor, 'x0') AS TEXT), CAST(ltrim(k, 'x0') AS TEXT),
       bits, datetime(found_at, 'unixepoch'), worker, job_id
FROM factor CROSS JOIN batch ON batch.id = batch_id WHERE factor.form <= 1 AND exponent > 'x';

CREATE VIEW coverage AS
SELECT iif(exponent_first < 'x', exponent_first, ltrim(exponent_first, 'x0')) AS exponent_first,
       iif(exponent_last < 'x', exponent_last, ltrim(exponent_last, 'x0')) AS exponent_last,
       CASE selection WHEN 0 THEN 'all' WHEN 1 THEN 'listed' ELSE 'all but listed' END AS selection,
       listed_count, form AS composite, iif(axis, 'k', 'divisor') AS axis,
       CAST(iif(range_first < 'x', range_first, ltrim(range_first, 'x0')) AS TEXT) AS range_first,
       CAST(iif(range_last < 'x', range_last, ltrim(range_last, 'x0')) AS TEXT) AS range_last,
       bits_low, bits_high, iif(imported, 'imported', 'searched') AS source
FROM ledger WHERE form <= 1;
)sql";

// The views that hold every form.
std::string views_of_all_forms() {
  const auto word = [](std::string_view table) {
    return fmt::format(
        "CASE {}.form WHEN 2 THEN 'wagstaff' WHEN 3 THEN 'double-mersenne' "
        "WHEN 4 THEN 'fermat' ELSE 'mersenne' END",
        table);
  };
  // The exponent of MMp is shown as 2^p - 1.
  const auto shown = [](std::string_view table, std::string_view column) {
    return fmt::format(
        "CASE WHEN {0}.form <> 3 THEN iif({1} < 'x', {1}, ltrim({1}, 'x0')) "
        "WHEN {1} = 89 THEN '{2}' WHEN {1} = 107 THEN '{3}' ELSE '{4}' END",
        table, column, u256::ones(89), u256::ones(107), u256::ones(127));
  };
  return fmt::format(R"sql(
CREATE VIEW all_factors AS
SELECT 'mersenne' AS form, 'M' || exponent AS number, exponent, factor, k, NULL AS n, bits,
       found_at, worker, job
FROM factors
UNION ALL
SELECT {0},
       CASE factor.form WHEN 2 THEN 'W' WHEN 3 THEN 'MM' ELSE 'F' END ||
           coalesce(m, ltrim(exponent, 'x0')),
       CASE WHEN factor.form = 4 THEN m ELSE {1} END,
       CAST(ltrim(factor.divisor, 'x0') AS TEXT), CAST(ltrim(k, 'x0') AS TEXT),
       iif(factor.form = 4, exponent, NULL), bits, datetime(found_at, 'unixepoch'), worker, job_id
FROM factor CROSS JOIN batch ON batch.id = batch_id
     LEFT JOIN fermat_index ON factor.form = 4 AND fermat_index.divisor = factor.divisor
WHERE factor.form > 1;

CREATE VIEW all_coverage AS
SELECT {2} AS form, {3} AS exponent_first,
       {4} AS exponent_last,
       CASE selection WHEN 0 THEN 'all' WHEN 1 THEN 'listed' ELSE 'all but listed' END AS selection,
       listed_count, ledger.form = 1 AS composite, iif(axis, 'k', 'divisor') AS axis,
       CAST(iif(range_first < 'x', range_first, ltrim(range_first, 'x0')) AS TEXT) AS range_first,
       CAST(iif(range_last < 'x', range_last, ltrim(range_last, 'x0')) AS TEXT) AS range_last,
       bits_low, bits_high, iif(imported, 'imported', 'searched') AS source
FROM ledger;
)sql",
                     word("factor"), shown("factor", "exponent"), word("ledger"),
                     shown("ledger", "exponent_first"), shown("ledger", "exponent_last"));
}

// Corrects two ways in which version 1 could claim too much. It rounded a row's bit levels to the
// nearest number, where they must round inward. And a client could have it record k whose divisors
// pass 2^128, which no device searched.
void correct_ledger(Connection& db) {
  for (const i64 id : db.column<i64>("SELECT id FROM ledger")) {
    Block block = db.find<Block>("SELECT {block} FROM ledger WHERE id = ?", id).value();
    Interval<u256>& span = block.range.span;
    if (block.range.axis == Range::Axis::kK) {
      span.last = std::min(span.last, block.form.last_k(kMaxU128, block.exponents.span.last));
    }
    if (span.first > span.last) {
      db.run("DELETE FROM ledger WHERE id = ?", id);
    } else {
      db.run("UPDATE ledger SET range_last = ?, bits_low = ?, bits_high = ? WHERE id = ?",
             span.last, depth_in_bits(block), id);
    }
  }
}

void convert_rows_of_version_1(Connection& db) { correct_ledger(db); }

}  // namespace

Migration version_2() {
  const std::string script = std::string(kFormColumns) + kLedgerTables + kLatticeTables +
                             kSteeringTables + kDisproofTables + kPageIndexes + kResultLineTables +
                             kFormViews + views_of_all_forms();
  return {absl::StrReplaceAll(script, {{"{block}", kFormBlockColumns}}), convert_rows_of_version_1};
}

}  // namespace bydiv
