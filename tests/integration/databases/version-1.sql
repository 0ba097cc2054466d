-- A database of schema version 1, as sqlite3's .dump prints it. It never changes.
-- Its last job was killed with a lease open.
PRAGMA application_id = 1652122742;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE factor (
  exponent INTEGER NOT NULL,
  divisor INTEGER NOT NULL,
  k INTEGER,                       -- NULL unless the divisor is 2 k exponent + 1
  bits INTEGER NOT NULL,
  composite INTEGER NOT NULL,      -- the exponent is not prime
  batch_id INTEGER NOT NULL,
  PRIMARY KEY (exponent, divisor)
) WITHOUT ROWID;
INSERT INTO factor VALUES(20,3,NULL,2,1,3);
INSERT INTO factor VALUES(20,5,NULL,3,1,3);
INSERT INTO factor VALUES(20,11,NULL,4,1,3);
INSERT INTO factor VALUES(20,31,NULL,5,1,3);
INSERT INTO factor VALUES(20,41,1,6,1,3);
INSERT INTO factor VALUES(21,7,NULL,3,1,3);
INSERT INTO factor VALUES(22,3,NULL,2,1,3);
INSERT INTO factor VALUES(22,23,NULL,5,1,3);
INSERT INTO factor VALUES(22,89,2,7,1,3);
INSERT INTO factor VALUES(113,3391,15,12,0,1);
INSERT INTO factor VALUES(113,23279,103,15,0,1);
INSERT INTO factor VALUES(113,65993,292,17,0,1);
INSERT INTO factor VALUES(113,1868569,8268,21,0,1);
INSERT INTO factor VALUES(131,'x010350794431055162386718619237468234569','x000039506848973492986208849691746061964',123,0,6);
INSERT INTO factor VALUES(1013,6079,3,13,0,2);
INSERT INTO factor VALUES(1021,40841,20,16,0,2);
INSERT INTO factor VALUES(100003,6400193,32,23,0,5);
INSERT INTO factor VALUES(16820279915596397,'x000000000000000000034717057745790963409',1032,65,0,4);
CREATE TABLE batch (
  id INTEGER PRIMARY KEY,
  found_at REAL NOT NULL,
  worker TEXT NOT NULL,
  job_id INTEGER,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  factor_count INTEGER NOT NULL
) STRICT;
INSERT INTO batch VALUES(1,1798233431.8894829749,'node-1',1,113,113,4);
INSERT INTO batch VALUES(2,1798233431.9963333606,'node-1',2,1013,1021,2);
INSERT INTO batch VALUES(3,1798233432.1178891659,'node-1',3,20,22,9);
INSERT INTO batch VALUES(4,1798233432.2507483959,'node-1',4,16820279915596397,16820279915596397,1);
INSERT INTO batch VALUES(5,1798233432.3804883956,'node-1',5,100003,100003,1);
INSERT INTO batch VALUES(6,1798233432.4335706234,'imported',NULL,131,131,1);
CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  scale INTEGER NOT NULL,          -- the bit length of exponent_last - exponent_first
  imported INTEGER NOT NULL,
  listed_count INTEGER NOT NULL,
  bits_low REAL NOT NULL,
  bits_high REAL NOT NULL,
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO ledger VALUES(1,0,0,0,1.0,24.0,0,0,113,113,0,2,16777215,X'');
INSERT INTO ledger VALUES(2,3,0,0,10.985130373466898134,19.207533915683036696,0,1,1009,1013,0,1,300,X'');
INSERT INTO ledger VALUES(3,0,0,0,10.996473488733228052,19.224590551437952257,0,1,1021,1021,0,1,300,X'');
INSERT INTO ledger VALUES(4,2,0,0,1.0,6.6582114827517946409,1,0,20,22,0,2,100,X'');
INSERT INTO ledger VALUES(5,0,0,0,54.901051232678049983,65.866835517340135198,0,1,16820279915596397,16820279915596397,0,1,2000,X'');
INSERT INTO ledger VALUES(6,0,0,0,1.0,26.0,0,0,100003,100003,0,2,67108863,X'');
INSERT INTO ledger VALUES(7,0,1,0,1.0,60.0,0,0,1277,1277,0,2,1152921504606846975,X'');
INSERT INTO ledger VALUES(8,0,0,0,1.0,51.800090987624997753,0,0,1000003,1000003,0,2,3920858464649217,X'');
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
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO unit VALUES(1,1,1,1798233431.8894829749,0,0,3,616,4,7,X'002071bf1a00b09b0100dacd0200d84d00d8f41400fef43a009a9d090088ae1400e8e525008ebc0a00c0b10800a0de5600f0dc170082a01e00de991100d0b55400aaa30200ae8d0f00f8ee4b00d2ec0700f6cc0f00daf30700a0c205008e9e0c0092d31400c8fc0b00f0db0800ae8e8f0100b8e93100a0961700b8d11c0082c623','4a493abd59f94999',0,0,113,113,0,2,16777215,X'');
INSERT INTO unit VALUES(2,1,2,1798233431.9963333606,1,0,3,13,2,3,X'000df107e7980c00f2ef1004bf2f00b2c10a00f0fb0200b0f60600a6e90400ea0f00b6ed0100f2c60600deac020889bf020080f41f','70f71d2d53535578',0,1,1009,1021,1,1,300,X'f1070408');
INSERT INTO unit VALUES(3,1,3,1798233432.1178891659,1,1,3,0,9,3,X'0000','089acaaf74378ef6',1,0,20,22,0,2,100,X'');
INSERT INTO unit VALUES(4,1,4,1798233432.2507483959,0,0,3,12,1,3,X'000ced9491cbc9bef01df9cbcea9c3f2e3f7a9010088afc3ceca90d29b270098d4889fc18eb2a4cf01008695e2a7d0c38ce93300b2b9e385acadfcc40d008682f7b89b8dcbd9510092f8e7c38feee9e94100eeced6efd1eed1e71700c8e58d97b0b5f19336008afdf7b9f183929092010086a8cd9685facdf8150088afc3ceca90d29b27','7bddb0cd53648732',0,1,16820279915596397,16820279915596397,0,1,2000,X'');
INSERT INTO unit VALUES(5,1,5,1798233432.3804883956,0,0,3,3,1,3,X'0003a38d06c1d186030098ea3000aef6f50b','490e348624f12d58',0,0,100003,100003,0,2,67108863,X'');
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
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO job VALUES(1,'c7e6c7cca607522ca7e3ab6bc680dca725c2903f0fac477b0785ad872431f523',1,0,'M113, bits 1:24',NULL,0,0,NULL,NULL,0,1.0,24751.040000000000872,74235.0,1.9778911564571896952e-08,4,616,1798233431.818960905,1798233431.8922514915,0,0,113,113,0,2,16777215,X'');
INSERT INTO job VALUES(2,'b38bc54cfa1d69cd7e65287f45bea468cc099e1d5a30e363fa292a82feff1695',1,0,'M1009, M1013, M1021, k 1:300',NULL,0,0,NULL,NULL,0,3.0,60100.800000000002909,900.0,2.3979282559594136976e-10,2,13,1798233431.9282009601,1798233431.9993195533,0,1,1009,1021,1,1,300,X'');
INSERT INTO job VALUES(3,'0802316840543962df363fbbbecdfefaca6652db8430f19f7224af10de1b66c0',1,0,'exponents 20:22, divisors 2:100, composite',NULL,1,0,NULL,NULL,0,3.0,62770.770722232140542,82.381686488567055452,0.0,9,0,1798233432.0326566695,1798233432.1209473609,1,0,20,22,0,2,100,X'');
INSERT INTO job VALUES(4,'9b1415b1def5d8561e6bfc9bbd95120d84ef7bc7ba532a14cdacae41b04092c6',1,0,'M16820279915596397, k 1:2000',NULL,0,0,NULL,NULL,0,1.0,24080.0,2000.0,7.996772728802170555e-10,1,12,1798233432.1633629798,1798233432.2550680636,0,1,16820279915596397,16820279915596397,0,1,2000,X'');
INSERT INTO job VALUES(5,'fabb9cd3e9c49b1e5d64d2177cb068a04751a873773ef8ca5ace11467a84ae6f',1,0,'M100003, bits 1:26, work file',NULL,0,0,NULL,NULL,1,1.0,20075.040000000000872,335.0,8.9256218416267074028e-11,1,3,1798233432.2981863021,1798233432.3845586776,0,0,100003,100003,0,2,67108863,X'');
INSERT INTO job VALUES(6,'9589fddfab3aec5413698360415cbc61a009529ace90076bb4458f6db9aba53a',0,0,'M1000003, bits 1:54',NULL,0,0,NULL,NULL,0,1.0,5512409406.5959997178,9007172233.0,0.0023998392004226389538,0,207,1798233432.4693508148,NULL,0,0,1000003,1000003,0,2,18014398509481983,X'');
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
INSERT INTO assignment VALUES(1,100003,1,26,'','',5);
CREATE TABLE job_list (
  job_id INTEGER NOT NULL,
  exponent_last ANY NOT NULL,
  listed BLOB NOT NULL,
  PRIMARY KEY (job_id, exponent_last)
) STRICT;
INSERT INTO job_list VALUES(2,1021,X'f1070408');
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
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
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
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO lease VALUES(7399303750287629724,6778095900973042377,1,6,NULL,1798233493.5474367141,1798233436.5552585125,3920858464649217,18014398509481983,4,0,0,18,0,0,X'',207,0,207,214.43410002930096424,22,X'000cc3843d87edcaf9b58b5200c8daf9c0aeaa88010092a9adafe0e75a00f8bdcb878dbd2800c8fe9fa89ab2ac0100fea5d7d5d7a1310082e689c3b5da3600d886bddae5ba1e00d0869985f5a38e01008eafedf2e2ac0500eaa3b2ebdada0b00fef6b0d890e110',0,8993911983219477,9221942344098996,X'0000',0,0,1000003,1000003,0,2,18014398509481983,X'');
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
  composite INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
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
INSERT INTO device VALUES(1,'cpu:node-1','CPU, 1 thread, AVX-512','node-1','bydiv 0.1.0 (commit 64e452977917, GPU code for sm_75 sm_80 sm_90 compute_90)',1798233431.8836405277,1798233433.5474367141,1433805082.7855153083,2342779709.2035427093,0.00062420196246528369607,5,5,24,16.2549904597407604,0.0027371861495317298396,0.078658155886627001418,0,0,0,NULL);
CREATE TABLE session (
  id INTEGER PRIMARY KEY,
  device_id INTEGER NOT NULL,
  speed REAL NOT NULL,
  other_speed_ratio REAL NOT NULL,
  expires_at REAL NOT NULL         -- it counts as online until then
) STRICT;
INSERT INTO session VALUES(6778095900973042377,1,1433805082.7855153083,0.052448082923241191866,1798233492.5371408462);
CREATE TABLE work_period (
  seconds INTEGER NOT NULL,
  start INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  busy_seconds REAL NOT NULL,
  k REAL NOT NULL,
  ghz_days REAL NOT NULL,
  PRIMARY KEY (seconds, start, device_id)
) STRICT, WITHOUT ROWID;
INSERT INTO work_period VALUES(60,1798233420,1,0.91071787000000015144,1960500903.381686449,0.00052234919063849703617);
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
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('unit',5);
CREATE INDEX batch_by_job ON batch (job_id);
CREATE INDEX ledger_by_place ON ledger (composite, axis, scale, exponent_first, range_last);
CREATE INDEX unit_by_device ON unit (device_id);
CREATE INDEX job_by_turn ON job (state, priority DESC);
CREATE INDEX piece_by_turn ON piece (job_id, state, level, exponent_first, range_first);
CREATE INDEX piece_by_wait ON piece (waits_for) WHERE waits_for IS NOT NULL;
CREATE INDEX lease_by_session ON lease (session_id);
CREATE INDEX lease_by_job ON lease (job_id);
CREATE INDEX lease_by_audit ON lease (audit_id) WHERE audit_id IS NOT NULL;
CREATE INDEX audit_by_turn ON audit (leased);
CREATE INDEX audit_by_job ON audit (job_id);
CREATE INDEX session_by_device ON session (device_id);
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
COMMIT;
