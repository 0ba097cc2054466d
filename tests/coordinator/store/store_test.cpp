#include "coordinator/store/store.h"

#include <gmock/gmock.h>

#include <fstream>
#include <thread>

#include "coordinator/store/schema.h"
#include "tests/support/rig.h"

namespace bydiv {
namespace {

using Access = Connection::Access;

std::string bytes_of(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

// Neither a writer nor a reader takes the file, and it stays as it is.
void expect_unusable(const std::filesystem::path& file, const std::string& cause) {
  const std::string before = bytes_of(file);
  for (const Access access : {Access::kReadWrite, Access::kReadOnly}) {
    EXPECT_THAT([&] { Store(file, access); },
                testing::ThrowsMessage<InputError>(
                    testing::AllOf(testing::HasSubstr(file.string()), testing::HasSubstr(cause))));
  }
  EXPECT_EQ(bytes_of(file), before);
}

void add_event(Store& store, const std::string& text) {
  store.write(
      [&](Connection& db) { db.run("INSERT INTO event (time, text) VALUES (0, ?)", text); });
}

i64 count_events(Store& store) {
  return store.read(
      [](Connection& db) { return db.find<i64>("SELECT count(*) FROM event").value_or(0); });
}

TEST(Store, RefusesAFileThatIsNotItsOwn) {
  const test::TempDir scratch;
  std::ofstream(scratch / "notes.txt") << std::string(200, 'a');
  expect_unusable(scratch / "notes.txt", "not a database");
  Connection(scratch / "other.db", Access::kReadWrite).run_script("CREATE TABLE recipe (name)");
  expect_unusable(scratch / "other.db", "another program");
}

TEST(Store, RefusesANewerSchema) {
  const test::TempDir scratch;
  Store(scratch / "new.db").write([](Connection& db) {
    db.run_script("PRAGMA user_version = 99");
  });
  expect_unusable(scratch / "new.db", "a newer bydiv");
}

TEST(Store, RefusesAPathThatCannotBeADatabase) {
  const test::TempDir scratch;
  EXPECT_THROW(Store(scratch / "no/such/folder.db"), InputError);
  EXPECT_THROW(Store(scratch / "."), InputError);
  EXPECT_THROW(Store(scratch / "missing.db", Access::kReadOnly), InputError);
  EXPECT_FALSE(std::filesystem::exists(scratch / "missing.db"));
}

TEST(Store, HasOneOwnerAndAnyNumberOfReaders) {
  const test::TempDir scratch;
  Store owner(scratch / "a.db");
  add_event(owner, "first");
  std::filesystem::create_symlink(scratch / "a.db", scratch / "link.db");
  EXPECT_THROW(Store(scratch / "link.db"), DatabaseInUse);
  Store reader(scratch / "link.db", Access::kReadOnly);
  EXPECT_EQ(count_events(reader), 1);
  EXPECT_THROW(add_event(reader, "second"), Refused);
  owner.copy_to(scratch / "copy.db");
  Store copy(scratch / "copy.db");
  EXPECT_EQ(count_events(copy), 1);
}

TEST(Store, AMigrationIsAllOrNothing) {
  Connection db(Store::kInMemory, Access::kReadWrite);
  std::vector<Migration> steps{{"CREATE TABLE a (x); INSERT INTO a VALUES (7);"}};
  migrate(db, steps);
  steps.insert(steps.end(), {Migration{"UPDATE a SET x = 8;"}, Migration{"nonsense;"}});
  EXPECT_ANY_THROW(migrate(db, steps));
  EXPECT_EQ(schema_version(db, steps), 1U);
  EXPECT_EQ(db.find<i64>("SELECT x FROM a"), 7);
  steps.pop_back();
  migrate(db, steps);
  EXPECT_EQ(schema_version(db, steps), 2U);
  EXPECT_EQ(db.find<i64>("SELECT x FROM a"), 8);
}

TEST(Store, AFailedWriteSparesTheOthersInItsCommit) {
  constexpr int kWriters = 8;
  constexpr int kWrites = 10;
  const test::TempDir scratch;
  Store store(scratch / "a.db");
  const auto fail = [](Connection& db) {
    db.run("INSERT INTO event (time, text) VALUES (0, 'half done')");
    throw NotFound("no");
  };
  std::vector<std::jthread> writers(kWriters);
  for (std::jthread& writer : writers) {
    writer = std::jthread([&] {
      for (int i = 0; i < kWrites; ++i) {
        add_event(store, "whole");
        EXPECT_THROW(store.write(fail), NotFound);
      }
    });
  }
  writers.clear();
  EXPECT_EQ(count_events(store), kWriters * kWrites);
}

TEST(Store, OnAFullDiskNothingIsAcknowledgedAndNoLeaseLapses) {
  const test::TempDir scratch;
  Rig rig({}, scratch / "a.db");
  const Block sweep{{{1000, 200'000}}, Range::bits(1, 22)};
  const i64 job = rig.submit({sweep});
  const i64 session = rig.enroll("gpu", 1e9);
  const Report report = Rig::report_of(session, rig.lease(session));
  ASSERT_GT(report.findings.factors.size(), 1000U);

  rig.set_disk_full(true);
  for (int attempt = 0; attempt < 5; ++attempt) {
    EXPECT_THROW(rig.scheduler->report(report), StorageError);
    EXPECT_THAT(rig.store->storage_error(), testing::HasSubstr("full"));
    rig.pass(Seconds(20));
  }
  EXPECT_EQ(rig.number("SELECT count(*) FROM factors"), 0);
  EXPECT_EQ(rig.number("SELECT count(*) FROM coverage"), 0);

  rig.set_disk_full(false);
  rig.scheduler->report(report);
  EXPECT_EQ(rig.store->storage_error(), "");
  EXPECT_EQ(rig.factors(job), report.findings.factors);
  EXPECT_EQ(tiling(rig.blocks("ledger")), Region(sweep));
}

TEST(Store, WideNumbersKeepTheirValueAndOrder) {
  Dice dice(1);
  std::vector<u256> numbers{0, u256::ones(63), u256{1} << 63, kMaxU64, u256{1} << 64, kMaxU256};
  for (int bits = 1; bits <= 128; ++bits) {
    numbers.push_back(dice.up_to(all_ones(bits)));
    numbers.push_back((u256{dice.up_to(all_ones(bits))} << 128) | dice.up_to(kMaxU128));
  }
  Connection db(Store::kInMemory, Access::kReadWrite);
  db.run_script("CREATE TABLE t (n ANY) STRICT");
  for (const u256 number : numbers) db.run("INSERT INTO t VALUES (?)", number);
  std::ranges::sort(numbers);
  EXPECT_TRUE(db.column<u256>("SELECT n FROM t ORDER BY n") == numbers);

  const Findings findings{{{2, 3}, {2, kMaxU256}, {kMaxU64, 5}}, {{7, u256{1} << 100}}};
  const std::string bytes = encode_findings(findings).bytes;
  EXPECT_EQ(decode_findings(bytes), findings);
  EXPECT_THROW((void)decode_findings(bytes.substr(0, bytes.size() - 1)), std::runtime_error);
}

TEST(Store, AReaderWithoutTheLogNoticesAWriter) {
  using std::filesystem::perms;
  const test::TempDir folder;
  const auto file = folder / "a.db";
  const auto write_once = [&] {
    {
      if (exists(file)) permissions(file, perms(0644));
      Store writer(file);
      add_event(writer, "one more");
    }
    permissions(file, perms(0444));
  };
  write_once();
  last_write_time(file, last_write_time(file) - std::chrono::hours(1));
  Store reader(file, Access::kReadOnly);
  EXPECT_THAT([&] { reader.read([&](Connection&) { write_once(); }); },
              testing::ThrowsMessage<StorageError>(testing::HasSubstr("try again")));
  EXPECT_EQ(count_events(reader), 2);
  write_once();
  EXPECT_EQ(count_events(reader), 3);
  EXPECT_FALSE(exists(folder / "a.db-wal"));
}

}  // namespace
}  // namespace bydiv
