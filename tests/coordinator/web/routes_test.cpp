// The status page's routes, over plain HTTP.
#include <regex>
#include <sstream>

#include "tests/coordinator/web/served_page.h"

namespace bydiv::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Routes = ServedPage;

TEST_F(Routes, ServesMetricsAndOnlyReads) {
  start_with_page();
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
  for (const char* bad : {"exponent?p=11,23", "map?columns=0", "map?form=cullen", "exponent?p=1",
                          "exponent", "map?first=9&last=3", "throughput?seconds=0"}) {
    EXPECT_EQ(get(std::string("/api/") + bad).status, 400) << bad;
  }
  EXPECT_EQ(get("/fleet.db").status, 404);
  EXPECT_EQ(http("http://" + page_, {"/api/overview", "DELETE"}).status, 405);
  EXPECT_EQ(http("http://" + page_, {.path = "/", .headers = {{"Host", "other.invalid"}}}).status,
            403);

  const Outcome second =
      run(directory_, words("search 11 --bits 1:9 --device cpu --http " + page_));
  EXPECT_EQ(second.status, 2) << second;
  EXPECT_THAT(second.err, HasSubstr("in use"));
}

TEST_F(Routes, ASearchServesItToo) {
  Process search(directory_, words("search 1000003 --bits 80:81 --device cpu --threads 1 --http " +
                                   page_.substr(page_.find(':') + 1)));
  search.wait_for_log("http://" + page_);
  EXPECT_TRUE(
      wait_until([&] { return get("/api/overview").body.find("M1000003") != std::string::npos; }));
}

TEST_F(Routes, BeyondLoopbackItNeedsAToken) {
  const std::string port = page_.substr(page_.find(':'));
  const std::string everywhere = " --http 0.0.0.0" + port;
  for (const std::string command : {"coordinator --listen 127.0.0.1:0", "search 11 --bits 1:9"}) {
    const Outcome refused = run(directory_, words(command + everywhere));
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr("--insecure"));
  }

  ASSERT_EQ(run(directory_, words("credentials keys")).status, 0);
  page_ = "0.0.0.0" + port;
  start_with_page("--credentials keys/coordinator.credentials");
  const auto token = [&](const std::string& role) {
    const std::string file = read_file(directory_ / ("keys/" + role + ".credentials"));
    const size_t start = file.find("\ntoken = ") + 9;
    return file.substr(start, file.find('\n', start) - start);
  };
  const auto status_with = [&](const std::string& authorization) {
    return http("https://127.0.0.1" + port,
                {.path = "/metrics", .headers = {{"Authorization", authorization}}})
        .status;
  };
  const auto basic = [&](const std::string& password) {
    return "Basic " +
           run(directory_, {"-w0"}, {.input = "me:" + password, .program = "base64"}).out;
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
