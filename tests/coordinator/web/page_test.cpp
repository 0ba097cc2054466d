// The status page of a real fleet, in a real browser. All cases share one browser.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "tests/coordinator/web/served_page.h"

namespace bydiv::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Page : public ServedPage {
 protected:
  static void SetUpTestSuite() { browser = std::make_unique<Browser>(); }
  static void TearDownTestSuite() { browser.reset(); }

  void SetUp() override {
    browser->resize(1280, 900);
    start_with_page();
  }

  void TearDown() override {
    browser->open("about:blank");
    (void)browser->errors();
  }

  void open(const std::string& rest = "") {
    browser->open("http://" + page_ + "/" + rest);
    ASSERT_TRUE(browser->comes_to_show("#connection", "Live")) << browser->errors();
  }

  // Has the page ask again now, as when its tab comes back into view.
  static void refresh() {
    (void)browser->evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  }

  [[nodiscard]] static testing::AssertionResult shows(const std::string& selector,
                                                      const std::string& wanted) {
    refresh();
    if (browser->comes_to_show(selector, wanted)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << selector << " shows: " << browser->text(selector) << '\n'
                                       << browser->errors();
  }

  // Runs jobs, and returns when all are done.
  void work(const Words& jobs) {
    for (const std::string& job : jobs) succeed("submit " + job + remote());
    EXPECT_EQ(start_worker("a", "--exit-when-idle")->wait().status, 0);
  }

  static void look_up(const std::string& text) {
    browser->type("#exponent", text);
    browser->press({kEnter});
  }

  // What a chart says after these keys.
  static std::string readout(const std::string& chart, const Words& keys) {
    EXPECT_TRUE(browser->comes_true("document.querySelector('" + chart + " svg')"));
    (void)browser->evaluate("document.querySelector('" + chart + "').focus()");
    browser->press(keys);
    return browser->text(chart + "-note");
  }

  static std::string focused() {
    return browser->evaluate("document.activeElement.id || document.activeElement.innerText");
  }

  static inline std::unique_ptr<Browser> browser;
};

TEST_F(Page, FollowsAFleet) {
  open();
  EXPECT_THAT(browser->text("#jobs"), HasSubstr("No jobs yet"));
  EXPECT_THAT(browser->text("#devices"), HasSubstr("No worker has connected"));
  EXPECT_TRUE(shows("#map", "Nothing has been searched"));
  EXPECT_TRUE(shows("#throughput", "No work in this period"));

  // From here on the page is never loaded again.
  find_factors("<script>", "113");
  find_factors("=1+1", "29");
  succeed("submit 1000003 --bits 80:81" + remote());
  {
    const auto working = start_worker("<script>");
    ASSERT_TRUE(browser->comes_to_show("#jobs", "running"));
    EXPECT_TRUE(shows("#jobs", "years"));
    EXPECT_THAT(browser->text("#totals > :nth-child(4)"), HasSubstr("years"));
    EXPECT_THAT(browser->text("#devices"), AllOf(HasSubstr("<script>"), HasSubstr("working"),
                                                 HasSubstr("=1+1"), HasSubstr("offline")));
  }
  EXPECT_THAT(browser->text("#factors"), AllOf(HasSubstr("1868569"), HasSubstr("<script>"),
                                               HasSubstr("2089"), HasSubstr("=1+1")));
  EXPECT_EQ(browser->evaluate("document.scripts.length"), "1");
  EXPECT_TRUE(browser->comes_true("document.querySelector('#throughput .searched')"));
  EXPECT_TRUE(browser->comes_true(
      "performance.getEntriesByType('resource').every(r => r.name.startsWith(origin))"));
  EXPECT_EQ(browser->errors(), "");

  coordinator_.reset();
  EXPECT_TRUE(shows("#disconnected", "does not answer"));
  EXPECT_THAT(browser->text("#factors"), HasSubstr("1868569"));
  // A job that has only its audits left; a real one passes through that too quickly.
  (void)browser->evaluate(R"js(import("./jobs.js").then((page) => page.showJobs({job_counts: {},
      jobs: [{id: 1, state: "STATE_ACTIVE", total: {cost: 1}, left: {cost: 0}}]})))js");
  EXPECT_THAT(browser->text("#jobs"), HasSubstr("auditing"));
  start_with_page();
  EXPECT_TRUE(shows("#connection", "Live"));
  EXPECT_EQ(browser->text("#disconnected"), "");
}

TEST_F(Page, SelectedTextStopsNoTableAndStaysSelected) {
  work({"113 --bits 1:30"});
  open("#M113");
  ASSERT_TRUE(shows("#found", "65993"));
  (void)browser->evaluate(
      "getSelection().selectAllChildren(document.querySelector('#factors td.digits'))");
  work({"29 --bits 1:30"});
  EXPECT_TRUE(shows("#factors", "2089"));
  EXPECT_EQ(browser->evaluate("getSelection().toString().trim()"), "1868569");

  (void)browser->evaluate(
      "getSelection().selectAllChildren(document.querySelector('#found td.digits'))");
  coordinator_->signal(SIGSTOP);  // a slow answer must not leave the old one on show either
  (void)browser->evaluate("location.hash = 'M29'");
  EXPECT_TRUE(browser->comes_to_show("#found", "Looking"));
  coordinator_->signal(SIGCONT);
  ASSERT_TRUE(shows("#found-title", "M29"));
  EXPECT_THAT(browser->text("#found"), AllOf(HasSubstr("2089"), Not(HasSubstr("65993"))));
}

TEST_F(Page, TheMapShowsOnlyExponentsThatWereSearched) {
  work({"1000:1100 --bits 1:24"});
  open("?first=1008&last=1014");
  EXPECT_EQ(readout("#map", {kHome}), "1008 is not prime");
  EXPECT_EQ(readout("#map", {kRight}), "M1009: bits 1 to 24 searched");
  EXPECT_EQ(readout("#map", {kRight}), "1010 is not prime");
  EXPECT_EQ(browser->evaluate("document.querySelectorAll('#map .searched').length"), "2");
}

TEST_F(Page, TheMapShowsGapsPartialLevelsAndImports) {
  work({"1000003 --bits 1:30", "1000003 --bits 33:34", "1000033 --k 1:1500"});
  import("no factor for M1000003 from 2^36 to 2^40\n");
  open("?first=1000003&last=1000033#M1000003");
  EXPECT_EQ(readout("#map", {kHome}),
            "M1000003: bits 1 to 30 searched; 30 to 33 not searched; 33 to 34 searched; "
            "34 to 36 not searched; 36 to 40 imported");
  EXPECT_THAT(readout("#map", {kEnd}), EndsWith(" to 31.48 searched"));
  EXPECT_EQ(browser->evaluate("document.querySelectorAll('#map .imported').length"), "1");
  ASSERT_TRUE(shows("#found", "Complete up to 230"));
  EXPECT_THAT(browser->text("#found"), HasSubstr("on trust: 236 to 240"));

  // One exponent among several is not passed off as all of them.
  open("?first=1000003&last=1009602");
  EXPECT_THAT(readout("#map", {kHome}),
              AllOf(HasSubstr("1,000,003 to 1,000,"), EndsWith("36 to 40 imported for 1")));
}

TEST_F(Page, TheKeyboardReachesEverythingAndKeepsItsFocus) {
  work({"1000:9000 --bits 1:16", "113 --bits 1:12"});
  open();
  ASSERT_TRUE(browser->comes_true("document.querySelectorAll('.chart svg').length === 2"));
  Words reached;
  while (reached.size() < 20 && (reached.empty() || reached.back() != "M113")) {
    browser->press({kTab});
    reached.push_back(focused());
  }
  EXPECT_THAT(reached, testing::IsSupersetOf({"exponent", "Day", "throughput", "map", "M113"}));
  work({"29 --bits 1:10"});
  ASSERT_TRUE(shows("#factors", "M29"));
  EXPECT_EQ(focused(), "M113");

  EXPECT_THAT(readout("#throughput", {kEnd}), HasSubstr("values of k a second"));
  EXPECT_THAT(readout("#map", {kEnd}), HasSubstr("8,999"));
  browser->press({kEnter});
  ASSERT_TRUE(shows("#map-reset", "Show all"));
  EXPECT_EQ(focused(), "map");
}

TEST_F(Page, LooksUpAnExponentAsPeopleWriteIt) {
  work({"66362159 --bits 1:40"});
  open();
  for (const char* text : {"66,362,159", "M 66362159", "m66 362 159", "66.362.159"}) {
    look_up("<b>12x");
    EXPECT_TRUE(shows("#found", "'<b>12x' is not"));
    look_up(text);
    EXPECT_TRUE(shows("#found", "Complete up to 240")) << text;
    EXPECT_EQ(browser->text("#found-title"), "M66362159");
  }
}

TEST_F(Page, ShowsTheJobsThatFinishedLast) {
  work({"113 --bits 1:20 --priority -1", "11 --bits 1:9", "23 --bits 1:9", "29 --bits 1:9",
        "37 --bits 1:9", "43 --bits 1:9"});
  open();
  EXPECT_THAT(browser->text("#jobs tbody tr"), HasSubstr("M113"));
  EXPECT_EQ(browser->text("#jobs-note"), "5 of 6");
}

TEST_F(Page, ARestartedWorkerCountsOnce) {
  succeed("submit 1000003 --bits 70:71" + remote());
  for (const char* sessions : {"1", "2"}) {
    const auto killed = start_worker("a");
    ASSERT_TRUE(eventually("SELECT count(DISTINCT session_id) FROM lease", sessions));
  }
  query("UPDATE device SET ghz_days_rate = 7.0 / 86400");  // its first report is seconds away
  open();
  EXPECT_EQ(browser->text("#totals .figure"), "7");
  EXPECT_EQ(browser->text("#jobs td[data-label='GHz-days/day']"), "7");
}

TEST_F(Page, ShowsACompositeJobBesideOthers) {
  work({"1000003 --bits 1:30", "1000:1010 --bits 1:20 --composite"});
  open("#M1009");
  EXPECT_THAT(readout("#map", {kHome}), HasSubstr("bits 1 to 20 searched for 11"));
  EXPECT_THAT(readout("#map", {kEnd}), HasSubstr("bits 1 to 30 searched"));
  EXPECT_TRUE(shows("#found", "Searched by a --composite job: 21 to 220"));

  query(
      "INSERT INTO work_period (seconds, start, device_id, busy_seconds, k, ghz_days) "
      "VALUES (60, unixepoch() / 60 * 60 - 600, 1, 60, 6e12, 0)");
  open();
  EXPECT_TRUE(shows("#throughput-note", "Values of k a second"));
  EXPECT_THAT(browser->text("#throughput"), HasSubstr("100G"));
}

// The texts and chart shapes that lack the contrast that WCAG AA asks for.
constexpr char kFaintParts[] = R"js((() => {
  const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3)
    .map((c) => (c / 255 <= 0.04045 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (e) => (getComputedStyle(e).backgroundColor === "rgba(0, 0, 0, 0)"
    ? behind(e.parentElement) : getComputedStyle(e).backgroundColor);
  const faint = (least) => (e) => {
    const style = getComputedStyle(e);
    const ratio = light(e instanceof SVGElement ? style.fill : style.color) / light(behind(e));
    return style.opacity < 1 || Math.max(ratio, 1 / ratio) < least;
  };
  const texts = [...document.querySelectorAll("body *")].filter((e) =>
    [...e.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()));
  const shapes = [...document.querySelectorAll("rect.searched, pattern rect, progress")];
  return [...texts.filter(faint(4.5)), ...shapes.filter(faint(3))].map((e) => e.outerHTML).join();
})())js";

TEST_F(Page, IsReadableOnAPhone) {
  work({"1000:9000 --bits 1:16", "5003 --bits 16:24"});
  succeed("submit 1000003 --bits 80:81" + remote());
  browser->resize(360, 740);
  open("#M1001");
  ASSERT_TRUE(browser->comes_true("document.querySelector('#map .some')"));
  EXPECT_LE(std::stoi(browser->evaluate("document.documentElement.scrollWidth")), 360);
  EXPECT_GE(std::stod(browser->evaluate("document.querySelector('#map .some').getBBox().width")),
            10);
  for (const bool dark : {true, false}) {
    browser->use_dark_colours(dark);
    EXPECT_EQ(browser->evaluate(kFaintParts), "") << dark;
  }

  browser->tap("#map .some");
  EXPECT_TRUE(shows("#map-note", "16 to 24 searched for 1"));
  EXPECT_EQ(browser->text("#map-reset"), "");
  browser->tap("#map .some");
  EXPECT_TRUE(shows("#map-reset", "Show all"));
}

TEST_F(Page, TheZoomIsInTheAddress) {
  work({"1000:9000 --bits 1:16"});
  open();
  const std::string whole = readout("#map", {kEnd});
  browser->press({kEnter});
  const std::string zoomed = readout("#map", {kEnd});
  EXPECT_NE(zoomed, whole);
  browser->reload();
  EXPECT_EQ(readout("#map", {kEnd}), zoomed);
  browser->go_back();
  EXPECT_TRUE(browser->comes_true("document.getElementById('map-reset').hidden"));
  EXPECT_EQ(readout("#map", {kEnd}), whole);
}

TEST_F(Page, TheDayAndMonthChartsHaveTheRightDates) {
  work({"113 --bits 1:20"});
  const std::time_t midnight = (std::time(nullptr) / 86400 - 3) * 86400;
  const std::time_t hour = (std::time(nullptr) / 3600 - 10) * 3600;
  query(
      fmt::format("INSERT INTO work_period (seconds, start, device_id, busy_seconds, k, ghz_days) "
                  "VALUES (86400, {}, 1, 1, 1, 700), (3600, {}, 1, 1, 1, 5)",
                  midnight, hour));
  const auto date = [](std::time_t time) {
    return fmt::format("{:%b} {}", fmt::gmtime(time), fmt::gmtime(time).tm_mday);
  };
  // Every readout of the chart, a line each.
  const auto readouts = [&](const std::string& period) {
    browser->click("#periods [data-seconds='" + period + "']");
    (void)readout("#throughput", {});
    return browser->evaluate(R"js(Array.from({length: 30}, (_, i) => {
      const key = i === 0 ? "Home" : "ArrowRight";
      document.getElementById("throughput").dispatchEvent(new KeyboardEvent("keydown", {key}));
      return document.getElementById("throughput-note").innerText;
    }).join("\n"))js");
  };
  browser->set_time_zone("Pacific/Honolulu");
  open();
  const std::string month = readouts("2592000");
  EXPECT_THAT(month, HasSubstr(date(midnight) + " UTC: 700 GHz-days"));
  EXPECT_THAT(month, testing::StartsWith(browser->evaluate(
                         "document.querySelector('#throughput .labels text').textContent")));
  const std::time_t local = hour - std::time_t{10} * 3600;
  EXPECT_THAT(readouts("86400"), HasSubstr(fmt::format("{}, {:%H}:00: 120 GHz-days", date(local),
                                                       fmt::gmtime(local))));
}

TEST_F(Page, TheCommandsInItsHintsRun) {
  succeed("credentials my$keys");
  const std::string path = std::filesystem::path(program_path()).parent_path();
  const auto start_hint = [&](const std::string& part, const std::string& more = "") {
    const std::string command = browser->text(part + " code");
    EXPECT_THAT(command, HasSubstr("--coordinator " + address_));
    return std::make_unique<Process>(directory_,
                                     Words{"-c", "PATH=$0; exec " + command + more, path},
                                     Launch{.program = "/bin/sh"});
  };
  for (const std::string options : {"--db a.db", "--credentials my$keys/coordinator.credentials"}) {
    start_with_page(options);
    open();
    const Outcome submitted = start_hint("#jobs")->wait();
    EXPECT_EQ(submitted.status, 0) << submitted;
    const auto worker = start_hint("#devices", " --device cpu --threads 1");
    worker->wait_for_log("self-test");
    EXPECT_TRUE(shows("#devices", "working"));
  }
}

TEST_F(Page, ShowsACampaignByLevelWithItsSurvivors) {
  work({"1e6:1.01e6 --depth 28", "2000003 --bits 1:30"});
  const std::string survivors = succeed("survivors 1e6:1.01e6 --format csv" + remote());
  open();
  EXPECT_TRUE(
      shows("#levels-note", fmt::format("{} of ", std::ranges::count(survivors, '\n') - 1)));
  EXPECT_THAT(browser->text("#levels"), AllOf(HasSubstr("27 to 28"), Not(HasSubstr("29 to 30"))));
  browser->click("#subjects [data-key='map']");
  EXPECT_TRUE(shows("#levels", "29 to 30"));
}

TEST_F(Page, ShowsTheFactorsOfOtherForms) {
  work({"W29 --bits 1:10", "fermat --n 7:8 --k 1:9"});
  open("#F5");
  EXPECT_TRUE(shows("#found", "641"));
  EXPECT_THAT(browser->text("#factors"), AllOf(HasSubstr("W29"), HasSubstr("F5")));
}

TEST_F(Page, ShowsPausedJobsAndAlarms) {
  succeed("submit 1000003 --bits 80:81" + remote());
  succeed("pause 1" + remote());
  import("no factor for M29 from 2^1 to 2^10\n");
  import("M29 has a factor: 233\n");
  open();
  EXPECT_THAT(browser->text("#jobs"), AllOf(HasSubstr("paused"), HasSubstr("bydiv resume 1")));
  EXPECT_THAT(browser->text("#totals"), HasSubstr("1 paused"));
  EXPECT_THAT(browser->text("#alarms"), HasSubstr("233"));
  EXPECT_THAT(get("/metrics").body,
              AllOf(HasSubstr("\nbydiv_jobs_paused 1\n"), HasSubstr("\nbydiv_alarms 1\n")));
  succeed(browser->text("#alarms code").substr(std::string("bydiv").size()));
  refresh();
  EXPECT_TRUE(browser->comes_true("document.getElementById('alarms-section').hidden"));
}

}  // namespace
}  // namespace bydiv::test
