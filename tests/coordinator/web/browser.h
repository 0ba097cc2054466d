// A headless Chromium, driven through chromedriver. Both are looked up in PATH.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/support/harness.h"

namespace bydiv::test {

struct HttpReply {
  int status = 0;  // 0 if nothing answered
  std::string body;
};

struct HttpRequest {
  std::string path;
  std::string method = "GET";
  std::string body = {};
  std::vector<std::pair<std::string, std::string>> headers = {};
};

// `origin` is like http://127.0.0.1:8080. Takes any certificate.
[[nodiscard]] HttpReply http(const std::string& origin, const HttpRequest& request);

// WebDriver's codes for keys that have no character.
inline constexpr char kTab[] = "\uE004";
inline constexpr char kEnter[] = "\uE007";
inline constexpr char kEnd[] = "\uE010";
inline constexpr char kHome[] = "\uE011";
inline constexpr char kRight[] = "\uE014";

// Elements are named by CSS selectors. Every member throws if the browser reports an error.
class Browser {
 public:
  Browser();
  ~Browser();

  void open(const std::string& url);
  void go_back();
  void reload();
  void resize(int width, int height);
  void use_dark_colours(bool dark);
  void set_time_zone(const std::string& name);
  void click(const std::string& selector);
  void type(const std::string& selector, const std::string& text);  // in place of what it holds
  // Sends keys to whatever has the focus.
  void press(const std::vector<std::string>& keys);
  // Touches the middle of the element with a finger.
  void tap(const std::string& selector);

  // The value of a JavaScript expression, as a string.
  [[nodiscard]] std::string evaluate(const std::string& expression);

  // What the element shows; empty if it is missing or hidden.
  [[nodiscard]] std::string text(const std::string& selector);
  // These two wait.
  [[nodiscard]] bool comes_true(const std::string& expression);
  [[nodiscard]] bool comes_to_show(const std::string& selector, const std::string& wanted);

  // The errors in the console since the last call, one a line.
  [[nodiscard]] std::string errors();

 private:
  std::string command(const std::string& path, const std::string& body);
  void emulate(const std::string& setting, const std::string& parameters);
  std::string element(const std::string& selector);

  TempDir profile_;
  std::string address_ = free_address();
  Process driver_;
  std::string session_;
};

}  // namespace bydiv::test
