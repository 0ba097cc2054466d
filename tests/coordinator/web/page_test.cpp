// The status page of a real fleet, in a real browser and over plain HTTP.
#include <gmock/gmock.h>

#include <csignal>
#include <regex>

#include "tests/coordinator/web/browser.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Page : public testing::Test {
 protected:
  void start_coordinator(const std::string& more = "") {
    coordinator_.emplace(folder_, words("coordinator --db fleet.db --listen " + address_ +
                                        " --http " + page_ + more));
    coordinator_->wait_for_log("the status page is at");
  }

  Words worker(const std::string& name) const {
    return {"worker", "--coordinator", address_, "--device", "cpu", "--threads",
            "1",      "--name",        name};
  }

  std::string succeed(const std::string& line, const std::string& input = "") {
    const Outcome outcome =
        run(folder_, words(line + " --coordinator " + address_), {.input = input});
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  HttpReply get(const std::string& path) const { return http("http://" + page_, {path}); }

  // Has a worker of this name find the factors of one exponent.
  void find_factors(const std::string& name, const std::string& exponent) {
    Process process(folder_, worker(name));
    succeed("submit " + exponent + " --bits 1:30 --wait");
    process.signal(SIGTERM);
    process.wait();
  }

  TempDir folder_;
  std::string address_ = free_address();
  std::string page_ = free_address();
  std::optional<Process> coordinator_;
};

TEST_F(Page, FollowsAFleetInABrowser) {
  start_coordinator();
  Browser browser;
  browser.resize(1280, 900);
  browser.open("http://" + page_ + "/");
  ASSERT_TRUE(browser.comes_to_show("#connection", "Live")) << browser.errors();
  EXPECT_THAT(browser.text("#jobs"), HasSubstr("No jobs yet"));
  EXPECT_THAT(browser.text("#devices"), HasSubstr("No worker has connected"));
  EXPECT_TRUE(browser.comes_to_show("#map", "Nothing has been searched"));
  EXPECT_TRUE(browser.comes_to_show("#throughput", "No work in this period"));

  // From here on the page is never loaded again.
  find_factors("<script>", "113");
  find_factors("=1+1", "29");
  succeed("import -", "no factor for M113 from 2^36 to 2^40\n");
  succeed("submit 1000003 --bits 80:81");
  {
    const Process working(folder_, worker("<script>"));
    ASSERT_TRUE(browser.comes_to_show("#jobs", "running"));
    EXPECT_TRUE(browser.comes_to_show("#jobs", "years"));
    EXPECT_THAT(browser.text("#devices"), AllOf(HasSubstr("<script>"), HasSubstr("working"),
                                                HasSubstr("=1+1"), HasSubstr("offline")));
  }
  EXPECT_THAT(browser.text("#factors"), AllOf(HasSubstr("1868569"), HasSubstr("<script>"),
                                              HasSubstr("2089"), HasSubstr("=1+1")));
  EXPECT_EQ(browser.evaluate("document.scripts.length"), "1");
  EXPECT_THAT(succeed("results --format csv"),
              AllOf(HasSubstr(",'=1+1,"), HasSubstr(",<script>,")));
  EXPECT_TRUE(wait_until([&] {
    return browser.evaluate(
               "['#map .searched', '#map .imported', '#throughput .curve']"
               ".every(s => document.querySelector(s))") == "true";
  }));

  browser.type("#exponent", "M113");
  browser.click("#lookup button");
  ASSERT_TRUE(browser.comes_to_show("#found", "65993"));
  EXPECT_THAT(browser.text("#found"),
              AllOf(HasSubstr("Complete up to 230"), HasSubstr("Not searched: 230 to 236"),
                    HasSubstr("on trust: 236 to 240")));

  browser.click("#map .target");
  EXPECT_TRUE(wait_until([&] {
    return browser.text("#map-reset") == "Show all" || browser.text("#found-title") == "M29";
  }));

  for (const int width : {360, 1280}) {
    browser.resize(width, 800);
    EXPECT_TRUE(wait_until([&] {
      return browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == "true";
    })) << width;
  }
  EXPECT_EQ(browser.evaluate(
                "performance.getEntriesByType('resource').every(r => r.name.startsWith(origin))"),
            "true");
  EXPECT_EQ(browser.errors(), "");

  browser.type("#exponent", "<b>12x");
  browser.click("#lookup button");
  EXPECT_TRUE(browser.comes_to_show("#found", "'<b>12x' is not a whole number"));

  coordinator_.reset();
  EXPECT_TRUE(browser.comes_to_show("#disconnected", "does not answer"));
  EXPECT_THAT(browser.text("#factors"), HasSubstr("1868569"));

  // A job that has only its audits left; a real one passes through that too quickly.
  EXPECT_EQ(browser.evaluate(R"js(void import("./tables.js").then((page) => page.showOverview({
      devices: [], job_counts: {active: 1}, recent_factors: [], events: [],
      jobs: [{id: 1, state: "STATE_ACTIVE", total: {cost: 1}, left: {cost: 0}}]})))js"),
            "undefined");
  EXPECT_TRUE(browser.comes_to_show("#jobs", "auditing"));
  start_coordinator();
  EXPECT_TRUE(browser.comes_to_show("#connection", "Live"));
  EXPECT_EQ(browser.text("#disconnected"), "");
}

TEST_F(Page, ServesMetricsAndOnlyReads) {
  start_coordinator();
  find_factors("a\"b\\c", "11");
  const std::string metrics = get("/metrics").body;
  EXPECT_THAT(metrics, HasSubstr("\nbydiv_factors_total 2\n"));
  EXPECT_THAT(metrics, HasSubstr("\nbydiv_jobs{state=\"done\"} 1\n"));
  EXPECT_THAT(metrics,
              HasSubstr(R"(bydiv_device_quarantined{worker="a\"b\\c",device_id="cpu:a\"b\\c"} 0)"));
  const std::regex form(R"(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="([^"\\]|\\.)*",?)+\})? [-+.e0-9]+)");
  std::istringstream lines(metrics);
  for (std::string line; std::getline(lines, line);)
    EXPECT_TRUE(std::regex_match(line, form)) << line;

  EXPECT_THAT(get("/api/exponent?p=11").body, HasSubstr(R"("factor":"89")"));
  for (const char* bad :
       {"exponent?p=1", "exponent", "map?first=9&last=3", "throughput?seconds=0"}) {
    EXPECT_EQ(get(std::string("/api/") + bad).status, 400) << bad;
  }
  EXPECT_EQ(get("/fleet.db").status, 404);
  EXPECT_EQ(http("http://" + page_, {"/api/overview", "DELETE"}).status, 405);
  EXPECT_EQ(http("http://" + page_, {.path = "/", .headers = {{"Host", "other.invalid"}}}).status,
            403);

  const Outcome second = run(folder_, words("search 11 --bits 1:9 --device cpu --http " + page_));
  EXPECT_EQ(second.status, 2) << second;
  EXPECT_THAT(second.err, HasSubstr("in use"));
}

TEST_F(Page, ASearchServesItToo) {
  Process search(folder_, words("search 1000003 --bits 80:81 --device cpu --threads 1 --http " +
                                page_.substr(page_.find(':') + 1)));
  search.wait_for_log("http://" + page_);
  EXPECT_TRUE(
      wait_until([&] { return get("/api/overview").body.find("M1000003") != std::string::npos; }));
}

TEST_F(Page, BeyondLoopbackItNeedsAToken) {
  const std::string port = page_.substr(page_.find(':'));
  const std::string everywhere = " --http 0.0.0.0" + port;
  for (const std::string command : {"coordinator --listen 127.0.0.1:0", "search 11 --bits 1:9"}) {
    const Outcome refused = run(folder_, words(command + everywhere));
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr("--insecure"));
  }

  ASSERT_EQ(run(folder_, words("credentials keys")).status, 0);
  page_ = "0.0.0.0" + port;
  start_coordinator(" --credentials keys/coordinator.credentials");
  const auto token = [&](const std::string& role) {
    const std::string file = read_file(folder_ / ("keys/" + role + ".credentials"));
    const size_t start = file.find("\ntoken = ") + 9;
    return file.substr(start, file.find('\n', start) - start);
  };
  const auto status_with = [&](const std::string& authorization) {
    return http("https://127.0.0.1" + port,
                {.path = "/metrics", .headers = {{"Authorization", authorization}}})
        .status;
  };
  const auto basic = [&](const std::string& password) {
    return "Basic " + run(folder_, {"-w0"}, {.input = "me:" + password, .program = "base64"}).out;
  };
  EXPECT_EQ(status_with("Bearer " + token("operator")), 200);
  EXPECT_EQ(status_with(basic(token("operator"))), 200);
  EXPECT_EQ(status_with("Bearer " + token("reader")), 200);
  EXPECT_EQ(status_with("Bearer " + token("worker")), 401);
  EXPECT_EQ(status_with(basic("wrong")), 401);
  EXPECT_EQ(http("https://127.0.0.1" + port, {"/"}).status, 401);
  EXPECT_EQ(http("http://127.0.0.1" + port, {"/"}).status, 0);
  EXPECT_THAT(coordinator_->err(), Not(HasSubstr(token("operator"))));
}

}  // namespace
}  // namespace bydiv::test
