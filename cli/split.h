#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace bydiv {

// The items of "a,b, c", without the spaces around them. Empty items are kept.
[[nodiscard]] inline std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(',', begin), text.size());
    std::string_view item = text.substr(begin, end - begin);
    item.remove_prefix(std::min(item.find_first_not_of(' '), item.size()));
    items.push_back(item.substr(0, item.find_last_not_of(' ') + 1));
    begin = end + 1;
  }
  return items;
}

}  // namespace bydiv
