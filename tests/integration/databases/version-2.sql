-- A database of schema version 2, as sqlite3's .dump prints it. It never changes.
-- Its last job was killed in a lattice pass, with a lease open.
PRAGMA application_id = 1652122742;
PRAGMA user_version = 2;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE factor (
  exponent INTEGER NOT NULL,
  divisor INTEGER NOT NULL,
  k INTEGER,                       -- NULL unless the divisor is 2 k exponent + 1
  bits INTEGER NOT NULL,
  form INTEGER NOT NULL,      -- the exponent is not prime
  batch_id INTEGER NOT NULL,
  PRIMARY KEY (exponent, divisor)
) WITHOUT ROWID;
INSERT INTO factor VALUES(7,641,5,10,4,4);
INSERT INTO factor VALUES(29,59,1,6,2,3);
INSERT INTO factor VALUES(113,3391,15,12,0,2);
INSERT INTO factor VALUES(113,23279,103,15,0,2);
INSERT INTO factor VALUES(113,65993,292,17,0,2);
INSERT INTO factor VALUES(131,'x010350794431055162386718619237468234569','x000039506848973492986208849691746061964',123,0,1);
INSERT INTO factor VALUES(397,2383,3,12,0,13);
INSERT INTO factor VALUES(397,6353,8,13,0,12);
INSERT INTO factor VALUES(397,50023,63,16,0,13);
INSERT INTO factor VALUES(397,53993,68,16,0,12);
INSERT INTO factor VALUES(397,202471,255,18,0,13);
INSERT INTO factor VALUES(1013,6079,3,13,0,7);
INSERT INTO factor VALUES(1019,2039,1,11,0,5);
INSERT INTO factor VALUES(1021,40841,20,16,0,8);
INSERT INTO factor VALUES(1031,2063,1,12,0,6);
INSERT INTO factor VALUES(1033,196271,95,18,0,10);
INSERT INTO factor VALUES(1049,33569,16,16,0,8);
INSERT INTO factor VALUES(1091,87281,40,17,0,9);
INSERT INTO factor VALUES(1093,43721,20,16,0,8);
INSERT INTO factor VALUES(1097,980719,447,20,0,11);
CREATE TABLE batch (
  id INTEGER PRIMARY KEY,
  found_at REAL NOT NULL,
  worker TEXT NOT NULL,
  job_id INTEGER,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  factor_count INTEGER NOT NULL
, form INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO batch VALUES(1,1798516614.1966443062,'imported',NULL,131,131,1,0);
INSERT INTO batch VALUES(2,1798516614.7424676418,'node',1,113,113,3,0);
INSERT INTO batch VALUES(3,1798516615.2570710182,'node',2,29,29,1,2);
INSERT INTO batch VALUES(4,1798516615.7660529613,'node',3,7,7,1,4);
INSERT INTO batch VALUES(5,1798516616.2705650329,'node',4,1019,1019,1,0);
INSERT INTO batch VALUES(6,1798516616.2754735947,'node',4,1031,1031,1,0);
INSERT INTO batch VALUES(7,1798516616.2792730331,'node',4,1013,1013,1,0);
INSERT INTO batch VALUES(8,1798516616.290762186,'node',4,1021,1093,3,0);
INSERT INTO batch VALUES(9,1798516616.2949953079,'node',4,1091,1091,1,0);
INSERT INTO batch VALUES(10,1798516616.2988870143,'node',4,1033,1033,1,0);
INSERT INTO batch VALUES(11,1798516616.3053615093,'node',4,1097,1097,1,0);
INSERT INTO batch VALUES(12,1798516616.8582720756,'node',5,397,397,2,0);
INSERT INTO batch VALUES(13,1798516616.8619058132,'node',5,397,397,3,0);
CREATE TABLE ledger (
  id INTEGER PRIMARY KEY,
  scale INTEGER NOT NULL,          -- the bit length of exponent_last - exponent_first
  imported INTEGER NOT NULL,
  listed_count INTEGER NOT NULL,
  bits_low REAL NOT NULL,
  bits_high REAL NOT NULL,
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO ledger VALUES(1,0,1,0,1.0,18.0,0,0,1061,1061,0,2,262143,X'');
INSERT INTO ledger VALUES(2,0,0,0,1.0,20.0,0,0,113,113,0,2,1048575,X'');
INSERT INTO ledger VALUES(3,0,0,0,1.0,10.0,2,0,29,29,0,2,1023,X'');
INSERT INTO ledger VALUES(4,0,0,0,7.0112272554234813526,10.17242750864525469,4,1,7,7,0,1,9,X'');
INSERT INTO ledger VALUES(5,7,0,1,1.0,11.0,0,0,1009,1097,2,2,2047,X'a508');
INSERT INTO ledger VALUES(6,7,0,2,11.0,12.0,0,0,1009,1097,2,2048,4095,X'fb072a');
INSERT INTO ledger VALUES(7,7,0,3,12.0,13.0,0,0,1009,1097,2,4096,8191,X'fb070c1e');
INSERT INTO ledger VALUES(8,7,0,4,13.0,16.0,0,0,1009,1097,2,8192,65535,X'f507060c1e');
INSERT INTO ledger VALUES(9,7,0,7,16.0,17.0,0,0,1009,1097,2,65536,131071,X'f50706020a120c20');
INSERT INTO ledger VALUES(10,7,0,8,17.0,18.0,0,0,1009,1097,2,131072,262143,X'f50706020a120c1e02');
INSERT INTO ledger VALUES(15,0,0,0,18.0,20.0,0,0,1009,1009,0,262144,1048575,X'');
INSERT INTO ledger VALUES(16,0,0,0,18.0,20.0,0,0,1039,1039,0,262144,1048575,X'');
INSERT INTO ledger VALUES(17,6,0,0,18.0,20.0,0,0,1051,1087,0,262144,1048575,X'');
INSERT INTO ledger VALUES(18,0,0,0,18.0,20.0,0,0,1097,1097,0,262144,1048575,X'');
INSERT INTO ledger VALUES(19,0,0,0,10.0,20.0,0,0,397,397,0,1024,1048575,X'');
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
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
, aged INTEGER NOT NULL DEFAULT 0, pass_id INTEGER, class_first ANY, class_last ANY) STRICT;
INSERT INTO unit VALUES(1,1,1,1798516614.7424676418,0,0,3,42,3,3,X'002a71bf1a00b09b0100d26400be1a00907f00ba4f00ce28008a2500c621008a2500c83f00fee90600d2c60200c62100d0b70100a01c00b0fd020088cb0300e05400a2ab0100b6840100a82300fa1600c8f40400e85b00c8a1020098e8020090f00100fec3010088e90100c0a9010098f70100bac00100865a00cab00300de3600d84d00bac00100b6e60200d04600ca5d008e61','b50846a148b956b8',0,0,113,113,0,2,1048575,X'',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(2,1,2,1798516615.2570710182,0,0,3,2,1,3,X'00021d3b00e606','f27d5e601b9a28ba',2,0,29,29,0,2,1023,X'',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(3,1,3,1798516615.7660529613,0,0,3,1,1,3,X'0001078105','e1793300ccf29a70',4,1,7,7,0,1,9,X'',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(4,1,4,1798516616.2705650329,1,0,3,1,1,3,X'0001fb07f70f','0a0529f6b1b5cf32',0,0,1009,1097,2,2,2047,X'a508',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(5,1,4,1798516616.2754735947,1,0,3,1,1,3,X'000187088f10','894deff89a5429c6',0,0,1009,1097,2,2048,4095,X'fb072a',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(6,1,4,1798516616.2792730331,1,0,3,1,1,3,X'0001f507bf2f','cb91388a760ab042',0,0,1009,1097,2,4096,8191,X'fb070c1e',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(7,1,4,1798516616.2833902836,1,0,3,0,0,3,X'0000','394368012685bade',0,0,1009,1097,2,8192,16383,X'f507060c1e',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(8,1,4,1798516616.2871730327,1,0,3,1,0,3,X'0001ad08b9c801','a634c372336c8097',0,0,1009,1097,2,16384,32767,X'f507060c1e',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(9,1,4,1798516616.290762186,1,0,3,4,3,3,X'0004fd0789bf021ca186022cc9d50200c677','001d7b212d10a81a',0,0,1009,1097,2,32768,65535,X'f507060c1e',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(10,1,4,1798516616.2949953079,1,0,3,1,1,3,X'0001c308f1a905','3b7e548e1e40fb8d',0,0,1009,1097,2,65536,131071,X'f50706020a120c20',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(11,1,4,1798516616.2988870143,1,0,3,5,1,3,X'0005f107e7980c18affd0b00f8c3032489fb0a00a8d904','77089b9a086b94ee',0,0,1009,1097,2,131072,262143,X'f50706020a120c1e02',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(12,1,4,1798516616.3019328116,1,0,3,9,0,3,X'0009f107d9881d1e81ad1816d9871000d8e20702c9b21800c6e60406a1e51200deb7011cafee1d','ac2a9ce9167b4d28',0,0,1009,1097,1,262144,524287,X'f1071e0c0a0206120a',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(13,1,4,1798516616.3053615093,1,0,3,18,1,3,X'0012f107f198361ec9822400f6d40200b2840b00dea60c0cbfdc2a0092dd0d00fee2050ce79f2c06e7b92500f88b0e12a7f63800f087010a81b63300d6c50200e8d60200fae70200b633','229f40030918591f',0,0,1009,1097,1,524288,1048575,X'f1071e0c0a0206120a',0,NULL,NULL,NULL);
INSERT INTO unit VALUES(14,1,5,1798516616.8582720756,2,2,3,4,2,3,X'00048d03d1310098f40200b84a00908724','fcfa93c6f2238c10',0,0,397,397,0,1024,1048575,X'',0,1,0,199);
INSERT INTO unit VALUES(15,1,5,1798516616.8619058132,2,2,3,4,3,3,X'00048d03cf120098f4020080a70900f0891d','d2fcd1ea840b07f9',0,0,397,397,0,1024,1048575,X'',0,1,200,399);
INSERT INTO unit VALUES(16,1,5,1798516616.8642756938,2,2,3,6,0,3,X'00068d038fd9010098f4020090872400c8dc0800d8c7070098f402','e4ba2e523d1430d8',0,0,397,397,0,1024,1048575,X'',0,1,400,4294967695);
CREATE TABLE job (
  id INTEGER PRIMARY KEY,
  fingerprint TEXT NOT NULL UNIQUE,
  state INTEGER NOT NULL,          -- 0 active, 1 done, 2 cancelled, 3 stalled
  priority INTEGER NOT NULL,
  description TEXT NOT NULL,
  method INTEGER,                  -- NULL auto, 0 ladder, 1 stepper
  usual_method INTEGER NOT NULL,
  after_factor INTEGER NOT NULL,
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
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
, campaign INTEGER NOT NULL DEFAULT 0, paused INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO job VALUES(1,'24d2234d7b66737cdc55b371692fd59c2ad2b88bdb0c6e00d1dbddacf950c45a',1,0,'M113, bits 1:20, finish level, work file',NULL,0,2,NULL,NULL,1,1.0,20296.896000000000639,4639.0,1.235998797710635692e-09,3,42,1798516614.7356879711,1798516614.7460694312,0,0,113,113,0,2,1048575,X'',0,0);
INSERT INTO job VALUES(2,'9073148e30bd42a810cbbbf2a34ee1699d27dde50b50bf6d22cbce99fa09f534',1,0,'W29, bits 1:10',NULL,0,0,NULL,NULL,0,1.0,20001.087999999999738,17.0,4.5294200390344486338e-12,1,2,1798516614.7946877479,1798516615.2602472305,2,0,29,29,0,2,1023,X'',0,0);
INSERT INTO job VALUES(3,'d254b01e74f2dbfa028cd7cd9598f35f969438e582cfdc674d1679350f9c209d',1,0,'k*2^7+1, k 1:9',NULL,0,0,NULL,NULL,0,1.0,20000.576000000000931,9.0,0.0,1,1,1798516615.3034129142,1798516615.7695195674,4,1,7,7,0,1,9,X'',0,0);
INSERT INTO job VALUES(4,'ca4bb089808dd4997846a2c7b0a22d35e1d5cb2158cf9ec4e72f692a4eb1e94c',1,0,'primes 1000:1100, campaign to 20 bits',NULL,0,2,4,NULL,0,16.0,184553.55120000001624,4466.4499999999998178,1.1900251843144360481e-09,9,41,1798516615.8072021007,1798516616.3080101012,0,0,1000,1100,0,2,1048575,X'',1,0);
INSERT INTO job VALUES(5,'c0c9e025644131a4d5776361023f629924c7084b94774af4857763743a0a10fc',1,0,'M397, bits 10:20, lattice',2,2,0,NULL,NULL,0,1.0,2402171.2755389041267,1319.0,3.5142970773449633079e-10,5,14,1798516616.3562169074,1798516616.8699719905,0,0,397,397,0,1024,1048575,X'',0,0);
INSERT INTO job VALUES(6,'43f9aa7eaa7ba7a6bcb33e4eb917c0f3549e143effc8136d166cbbd644fe93dd',0,0,'M1000003, bits 59:60',NULL,0,0,NULL,NULL,0,1.0,133647559377.66130065,288229511463.0,0.076794854415389510182,0,164,1798516616.9084923267,NULL,0,0,1000003,1000003,0,576460752303423488,1152921504606846975,X'',0,0);
CREATE TABLE job_list (
  job_id INTEGER NOT NULL,
  exponent_last ANY NOT NULL,
  listed BLOB NOT NULL,
  PRIMARY KEY (job_id, exponent_last)
) STRICT;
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
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
, rough INTEGER NOT NULL DEFAULT 0, pass_id INTEGER) STRICT;
INSERT INTO piece VALUES(1,6,0,NULL,0,132192706888.65948486,285091920143.64959715,0.075958885650909135911,0,X'','',0,0,1000003,1000003,0,576460752303423488,1152921504606846975,X'',0,2);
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
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
, pass_id INTEGER, class_first ANY, class_last ANY) STRICT;
INSERT INTO lease VALUES(3991783171156078780,4741079681328081006,1,6,NULL,1798516679.3858349322,1798516645.0396049023,13805,194559,7,2,2,17,0,0,X'',164,0,164,183.80264527490510317,23,X'0003c3843d9189e2e0c8d990e6080098ddb5e6a9a3933600c896f3bfa88abffc01',2,130672,133135,X'0000',0,0,1000003,1000003,0,576460752303423488,1152921504606846975,X'',2,0,194559);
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
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
, pass_id INTEGER, class_first ANY, class_last ANY) STRICT;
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
INSERT INTO device VALUES(1,'cpu:node','CPU, 1 thread, AVX2','node','bydiv 0.1.0 (commit dev, GPU code for sm_90 compute_90)',1798516614.7307736873,1798516619.3858349323,742485896.41614556313,1601230301.5764827728,0.00042662615382762911946,16,17,40,39.418929321336413806,0.0,0.19782414092669350913,0,0,0,NULL);
CREATE TABLE session (
  id INTEGER PRIMARY KEY,
  device_id INTEGER NOT NULL,
  speed REAL NOT NULL,
  other_speed_ratio REAL NOT NULL,
  expires_at REAL NOT NULL         -- it counts as online until then
, methods INTEGER NOT NULL DEFAULT 3, forms INTEGER NOT NULL DEFAULT 3, divisor_bits INTEGER NOT NULL DEFAULT 128, can_drain INTEGER NOT NULL DEFAULT 0, draining INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO session VALUES(4741079681328081006,1,742485896.41614556313,0.10338816596001393355,1798516677.3781852721,7,31,256,1,0);
CREATE TABLE work_period (
  seconds INTEGER NOT NULL,
  start INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  busy_seconds REAL NOT NULL,
  k REAL NOT NULL,
  ghz_days REAL NOT NULL,
  PRIMARY KEY (seconds, start, device_id)
) STRICT, WITHOUT ROWID;
INSERT INTO work_period VALUES(60,1798516560,1,1.8316297800000000961,3137601410.3504295349,0.00083597145069289437776);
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
, routine INTEGER NOT NULL DEFAULT 0, worker TEXT, job_id INTEGER) STRICT;
INSERT INTO event VALUES(1,1798516614.7307736873,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
INSERT INTO event VALUES(2,1798516614.7356879711,'job 1 is submitted: M113, bits 1:20, finish level, work file',1,NULL,1);
INSERT INTO event VALUES(3,1798516614.7460694312,'job 1 is done',1,NULL,1);
INSERT INTO event VALUES(4,1798516614.7513983249,'CPU, 1 thread, AVX2 (cpu:node) of node has left',1,'node',NULL);
INSERT INTO event VALUES(5,1798516614.7946877479,'job 2 is submitted: W29, bits 1:10',1,NULL,2);
INSERT INTO event VALUES(6,1798516615.2533035278,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
INSERT INTO event VALUES(7,1798516615.2602472305,'job 2 is done',1,NULL,2);
INSERT INTO event VALUES(8,1798516615.2625205516,'CPU, 1 thread, AVX2 (cpu:node) of node has left',1,'node',NULL);
INSERT INTO event VALUES(9,1798516615.3034129142,'job 3 is submitted: k*2^7+1, k 1:9',1,NULL,3);
INSERT INTO event VALUES(10,1798516615.7620842456,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
INSERT INTO event VALUES(11,1798516615.7695195674,'job 3 is done',1,NULL,3);
INSERT INTO event VALUES(12,1798516615.7716710567,'CPU, 1 thread, AVX2 (cpu:node) of node has left',1,'node',NULL);
INSERT INTO event VALUES(13,1798516615.8072021007,'job 4 is submitted: primes 1000:1100, campaign to 20 bits',1,NULL,4);
INSERT INTO event VALUES(14,1798516616.2652971744,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
INSERT INTO event VALUES(15,1798516616.3080101012,'job 4 is done',1,NULL,4);
INSERT INTO event VALUES(16,1798516616.3104462623,'CPU, 1 thread, AVX2 (cpu:node) of node has left',1,'node',NULL);
INSERT INTO event VALUES(17,1798516616.3562169074,'job 5 is submitted: M397, bits 10:20, lattice',1,NULL,5);
INSERT INTO event VALUES(18,1798516616.8494980334,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
INSERT INTO event VALUES(19,1798516616.8699719905,'job 5 is done',1,NULL,5);
INSERT INTO event VALUES(20,1798516616.8722510338,'CPU, 1 thread, AVX2 (cpu:node) of node has left',1,'node',NULL);
INSERT INTO event VALUES(21,1798516616.9084923267,'job 6 is submitted: M1000003, bits 59:60',1,NULL,6);
INSERT INTO event VALUES(22,1798516617.3781852722,'CPU, 1 thread, AVX2 (cpu:node) of node has joined',1,'node',NULL);
CREATE TABLE fermat_index (divisor INTEGER PRIMARY KEY, m INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO fermat_index VALUES(641,5);
CREATE TABLE imported_too (
  exponent INTEGER NOT NULL,
  divisor INTEGER NOT NULL,
  PRIMARY KEY (exponent, divisor)
) WITHOUT ROWID;
CREATE TABLE pass (
  id INTEGER PRIMARY KEY,
  only_job_id INTEGER,                      -- NULL if any job may join it
  finished INTEGER NOT NULL DEFAULT 0,      -- its units hold every position
  searched REAL NOT NULL DEFAULT 0,         -- the share of its cost, from 0 to 1
  window_width ANY NOT NULL,                -- of each of the three windows that the ladder audits
  window_offset ANY NOT NULL,               -- from the end of the first window to the second
  audited_unit INTEGER NOT NULL DEFAULT 0,  -- that audit has cleared the units up to this one
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL
) STRICT;
INSERT INTO pass VALUES(1,NULL,1,1.0,349184,0,16,0,0,397,397,0,1024,1048575,X'');
INSERT INTO pass VALUES(2,NULL,0,0.010885739296523082308,727929984571294,432781776683687168,0,0,0,1000003,1000003,0,576460752303423488,1152921504606846975,X'');
CREATE TABLE pass_gap (
  pass_id INTEGER NOT NULL,
  class_first ANY NOT NULL,
  class_last ANY NOT NULL,
  PRIMARY KEY (pass_id, class_first)
) STRICT, WITHOUT ROWID;
INSERT INTO pass_gap VALUES(2,194560,500002);
INSERT INTO pass_gap VALUES(2,500003,1000005);
INSERT INTO pass_gap VALUES(2,1000006,4295967301);
CREATE TABLE pass_hit (
  pass_id INTEGER NOT NULL,
  divisor ANY NOT NULL,
  is_factor INTEGER NOT NULL,               -- otherwise it is a witness
  position ANY NOT NULL,
  PRIMARY KEY (pass_id, divisor, is_factor)
) STRICT, WITHOUT ROWID;
INSERT INTO pass_hit VALUES(2,1152780477763058297,0,8920);
CREATE TABLE alarm (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time REAL NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  cause TEXT NOT NULL,
  UNIQUE (subject, kind, cause)
) STRICT;
CREATE TABLE activity (
  seconds INTEGER NOT NULL,
  start INTEGER NOT NULL,
  device_id INTEGER NOT NULL,
  online_seconds REAL NOT NULL,
  audit_seconds REAL NOT NULL,
  failures INTEGER NOT NULL,
  PRIMARY KEY (seconds, start, device_id)
) STRICT, WITHOUT ROWID;
INSERT INTO activity VALUES(3600,1798513200,1,0.10733056068420410156,0.0033984640000000003456,0);
CREATE TABLE imported_range_factor (
  exponent ANY NOT NULL,
  divisor ANY NOT NULL,
  PRIMARY KEY (exponent, divisor)
) STRICT, WITHOUT ROWID;
CREATE TABLE first_checked_batch (id INTEGER NOT NULL) STRICT;
INSERT INTO first_checked_batch VALUES(1);
CREATE TABLE written_result (
  id INTEGER PRIMARY KEY,
  written_at REAL NOT NULL,
  destination TEXT NOT NULL,
  form INTEGER NOT NULL,
  axis INTEGER NOT NULL,
  exponent_first ANY NOT NULL,
  exponent_last ANY NOT NULL,
  selection INTEGER NOT NULL,
  range_first ANY NOT NULL,
  range_last ANY NOT NULL,
  listed BLOB NOT NULL,
  UNIQUE (exponent_first, exponent_last, range_first, range_last, form, axis, selection, listed,
          destination)
) STRICT;
INSERT INTO written_result VALUES(1,1798516614.7476511001,'/gimps/results.json.txt',0,0,113,113,0,2,1048575,X'');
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
INSERT INTO assignment VALUES(1,0,113,1,20,0,0,'','',1,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('unit',16);
CREATE INDEX batch_by_job ON batch (job_id);
CREATE INDEX ledger_by_place ON ledger (form, axis, scale, exponent_first, range_last);
CREATE INDEX unit_by_device ON unit (device_id);
CREATE INDEX piece_by_turn ON piece (job_id, state, level, exponent_first, range_first);
CREATE INDEX piece_by_wait ON piece (waits_for) WHERE waits_for IS NOT NULL;
CREATE INDEX lease_by_session ON lease (session_id);
CREATE INDEX lease_by_job ON lease (job_id);
CREATE INDEX lease_by_audit ON lease (audit_id) WHERE audit_id IS NOT NULL;
CREATE INDEX audit_by_turn ON audit (leased);
CREATE INDEX audit_by_job ON audit (job_id);
CREATE INDEX session_by_device ON session (device_id);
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
CREATE INDEX piece_by_roughness ON piece (job_id, level) WHERE rough;
CREATE INDEX unit_by_youth ON unit (finished_at) WHERE NOT aged;
CREATE INDEX unit_by_place ON unit (job_id, exponent_first, range_first) WHERE aged;
CREATE INDEX pass_by_exponent ON pass (exponent_first) WHERE finished = 0;
CREATE INDEX piece_by_pass ON piece (pass_id) WHERE pass_id IS NOT NULL;
CREATE INDEX lease_by_pass ON lease (pass_id) WHERE pass_id IS NOT NULL;
CREATE INDEX unit_by_pass ON unit (pass_id, class_first) WHERE pass_id IS NOT NULL;
CREATE INDEX audit_by_pass ON audit (pass_id) WHERE pass_id IS NOT NULL;
CREATE INDEX job_by_turn ON job (state, paused, priority DESC);
CREATE INDEX event_by_level ON event (routine);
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
CREATE INDEX unit_of_lattice ON unit (exponent_first) WHERE method = 2;
CREATE INDEX audit_by_unit ON audit (unit_id);
CREATE INDEX wide_written_result ON written_result (exponent_last)
WHERE exponent_first < exponent_last;
CREATE INDEX job_by_end ON job (finished_at);
CREATE INDEX unit_by_exponent ON unit (form, exponent_last, exponent_first);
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
CREATE VIEW all_factors AS
SELECT 'mersenne' AS form, 'M' || exponent AS number, exponent, factor, k, NULL AS n, bits,
       found_at, worker, job
FROM factors
UNION ALL
SELECT CASE factor.form WHEN 2 THEN 'wagstaff' WHEN 3 THEN 'double-mersenne' WHEN 4 THEN 'fermat' ELSE 'mersenne' END,
       CASE factor.form WHEN 2 THEN 'W' WHEN 3 THEN 'MM' ELSE 'F' END ||
           coalesce(m, ltrim(exponent, 'x0')),
       CASE WHEN factor.form = 4 THEN m ELSE CASE WHEN factor.form <> 3 THEN iif(exponent < 'x', exponent, ltrim(exponent, 'x0')) WHEN exponent = 89 THEN '618970019642690137449562111' WHEN exponent = 107 THEN '162259276829213363391578010288127' ELSE '170141183460469231731687303715884105727' END END,
       CAST(ltrim(factor.divisor, 'x0') AS TEXT), CAST(ltrim(k, 'x0') AS TEXT),
       iif(factor.form = 4, exponent, NULL), bits, datetime(found_at, 'unixepoch'), worker, job_id
FROM factor CROSS JOIN batch ON batch.id = batch_id
     LEFT JOIN fermat_index ON factor.form = 4 AND fermat_index.divisor = factor.divisor
WHERE factor.form > 1;
CREATE VIEW all_coverage AS
SELECT CASE ledger.form WHEN 2 THEN 'wagstaff' WHEN 3 THEN 'double-mersenne' WHEN 4 THEN 'fermat' ELSE 'mersenne' END AS form, CASE WHEN ledger.form <> 3 THEN iif(exponent_first < 'x', exponent_first, ltrim(exponent_first, 'x0')) WHEN exponent_first = 89 THEN '618970019642690137449562111' WHEN exponent_first = 107 THEN '162259276829213363391578010288127' ELSE '170141183460469231731687303715884105727' END AS exponent_first,
       CASE WHEN ledger.form <> 3 THEN iif(exponent_last < 'x', exponent_last, ltrim(exponent_last, 'x0')) WHEN exponent_last = 89 THEN '618970019642690137449562111' WHEN exponent_last = 107 THEN '162259276829213363391578010288127' ELSE '170141183460469231731687303715884105727' END AS exponent_last,
       CASE selection WHEN 0 THEN 'all' WHEN 1 THEN 'listed' ELSE 'all but listed' END AS selection,
       listed_count, ledger.form = 1 AS composite, iif(axis, 'k', 'divisor') AS axis,
       CAST(iif(range_first < 'x', range_first, ltrim(range_first, 'x0')) AS TEXT) AS range_first,
       CAST(iif(range_last < 'x', range_last, ltrim(range_last, 'x0')) AS TEXT) AS range_last,
       bits_low, bits_high, iif(imported, 'imported', 'searched') AS source
FROM ledger;
COMMIT;
