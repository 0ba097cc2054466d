// Loads a status page in a browser, five times, and prints how long each took to show all its data.
#include <iostream>

#include "tests/coordinator/web/browser.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: page_timing URL");
  bydiv::test::Browser browser;
  for (int i = 0; i < 5; ++i) {
    browser.open("about:blank");
    browser.open(argv[1]);
    std::cout << "page load: " << browser.evaluate(R"js(new Promise(function look(done) {
      const filled = ["factors", "map", "throughput"].every(id => document.getElementById(id).firstChild);
      if (filled) done(Math.round(performance.now())); else setTimeout(look, 5, done);
    }))js") << " ms\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
