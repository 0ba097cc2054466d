#include "tests/coordinator/web/browser.h"

#include <httplib.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

namespace bydiv::test {

using nlohmann::json;

namespace {

bool keep_looking(const std::function<bool()>& look) {
  return wait_until(
      [&] {
        if (look()) return true;
        usleep(50'000);  // each look costs the browser a layout
        return false;
      },
      kPatience / 3);
}

}  // namespace

HttpReply http(const std::string& origin, const HttpRequest& request) {
  httplib::Client client(origin);
  client.enable_server_certificate_verification(false);
  client.set_read_timeout(kPatience);
  httplib::Request sent;
  sent.method = request.method;
  sent.path = request.path;
  sent.body = request.body;
  sent.headers.insert(request.headers.begin(), request.headers.end());
  const httplib::Result reply = client.send(sent);
  return reply ? HttpReply{reply->status, reply->body} : HttpReply{};
}

Browser::Browser()
    : driver_(profile_, {"--port=" + address_.substr(address_.find(':') + 1)},
              {.program = "chromedriver"}) {
  if (!wait_until([&] {
        return !driver_.running() || http("http://" + address_, {"/status"}).status == 200;
      })) {
    throw std::runtime_error("chromedriver does not answer: " + driver_.err());
  }
  json arguments{"--headless",
                 "--disable-gpu",
                 "--disable-quic",
                 "--disable-dev-shm-usage",
                 "--no-first-run",
                 "--disable-background-networking",
                 "--disable-component-update",
                 "--disable-sync",
                 "--no-proxy-server",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                 "--remote-debugging-pipe",  // so it ends with the driver
                 "--user-data-dir=" + (profile_ / "profile").string()};
  if (geteuid() == 0) arguments.push_back("--no-sandbox");  // or it refuses to start
  json wanted;
  wanted["goog:chromeOptions"]["args"] = arguments;
  wanted["goog:loggingPrefs"]["browser"] = "SEVERE";
  json request;
  request["capabilities"]["alwaysMatch"] = wanted;
  session_ = '/' + json::parse(command("", request.dump())).at("sessionId").get<std::string>();
}

Browser::~Browser() { (void)http("http://" + address_, {"/session" + session_, "DELETE"}); }

std::string Browser::command(const std::string& path, const std::string& body) {
  const HttpReply reply =
      http("http://" + address_,
           {"/session" + session_ + path, "POST", body, {{"Content-Type", "application/json"}}});
  if (reply.status != 200)
    throw std::runtime_error(path + " failed: " + reply.body + driver_.err());
  return json::parse(reply.body).at("value").dump();
}

std::string Browser::element(const std::string& selector) {
  const json found =
      json::parse(command("/element", json{{"using", "css selector"}, {"value", selector}}.dump()));
  return "/element/" + found.front().get<std::string>();
}

void Browser::open(const std::string& url) { command("/url", json{{"url", url}}.dump()); }

void Browser::go_back() { command("/back", "{}"); }

void Browser::reload() { command("/refresh", "{}"); }

void Browser::emulate(const std::string& setting, const std::string& parameters) {
  command("/goog/cdp/execute",
          json{{"cmd", "Emulation." + setting}, {"params", json::parse(parameters)}}.dump());
}

// A window cannot be as narrow as a telephone.
void Browser::resize(int width, int height) {
  const json metrics{
      {"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}};
  emulate("setDeviceMetricsOverride", metrics.dump());
}

void Browser::use_dark_colours(bool dark) {
  const json scheme{{"name", "prefers-color-scheme"}, {"value", dark ? "dark" : "light"}};
  emulate("setEmulatedMedia", json{{"features", json::array({scheme})}}.dump());
}

void Browser::set_time_zone(const std::string& name) {
  emulate("setTimezoneOverride", json{{"timezoneId", name}}.dump());
}

void Browser::press(const std::vector<std::string>& keys) {
  json keyboard{{"type", "key"}, {"id", "keyboard"}, {"actions", json::array()}};
  for (const std::string& key : keys) {
    for (const char* type : {"keyDown", "keyUp"}) {
      keyboard["actions"].push_back({{"type", type}, {"value", key}});
    }
  }
  command("/actions", json{{"actions", json::array({keyboard})}}.dump());
}

void Browser::tap(const std::string& selector) {
  const std::string middle = evaluate(
      "(e => (e.scrollIntoView({block: 'center'}), e = e.getBoundingClientRect(), "
      "`{\"x\": ${e.x + e.width / 2}, \"y\": ${e.y + e.height / 2}}`))"
      "(document.querySelector(" +
      json(selector).dump() + "))");
  for (const bool down : {true, false}) {
    const json touch{{"type", down ? "touchStart" : "touchEnd"},
                     {"touchPoints", down ? json::array({json::parse(middle)}) : json::array()}};
    command("/goog/cdp/execute",
            json{{"cmd", "Input.dispatchTouchEvent"}, {"params", touch}}.dump());
  }
}

void Browser::click(const std::string& selector) { command(element(selector) + "/click", "{}"); }

void Browser::type(const std::string& selector, const std::string& text) {
  command(element(selector) + "/clear", "{}");
  command(element(selector) + "/value", json{{"text", text}}.dump());
}

std::string Browser::evaluate(const std::string& expression) {
  const json request{{"script", "return Promise.resolve(" + expression + ").then(String)"},
                     {"args", json::array()}};
  return json::parse(command("/execute/sync", request.dump()));
}

std::string Browser::text(const std::string& selector) {
  return evaluate("(e => e?.checkVisibility() ? e.innerText : '')(document.querySelector(" +
                  json(selector).dump() + "))");
}

bool Browser::comes_true(const std::string& expression) {
  return keep_looking([&] { return evaluate("Boolean(" + expression + ")") == "true"; });
}

bool Browser::comes_to_show(const std::string& selector, const std::string& wanted) {
  return keep_looking([&] { return text(selector).find(wanted) != std::string::npos; });
}

std::string Browser::errors() {
  std::string lines;
  for (const json& entry : json::parse(command("/se/log", R"({"type":"browser"})"))) {
    lines += entry.at("message").get<std::string>() + '\n';
  }
  return lines;
}

}  // namespace bydiv::test
