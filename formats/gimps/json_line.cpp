#include "formats/gimps/json_line.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "common/base/errors.h"
#include "formats/text/line_reader.h"
#include "formats/text/text.h"

namespace bydiv {

// Takes the parser's events one by one. No tree is built, so nothing recurses on a deep line.
class JsonLine::Reader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Reader(JsonLine& line) : members_(line.members_) {}

  bool null() override { return !open_.empty(); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
  // A whole number of 2^64 or more comes here too.
  bool number_float(number_float_t /*rounded*/, const string_t& text) override {
    if (!all_digits(text) && is_kept()) members_[path_].is_inexact = true;
    return add(text);
  }
  bool string(string_t& text) override { return add(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_object(size_t /*size*/) override { return enter(false); }
  bool start_array(size_t /*size*/) override { return !open_.empty() && enter(true); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (arrays_ > 0 || open_.size() > kLevelsKept) return true;
    path_ = open_.back().prefix + lower_case(name.substr(0, kLongestName));
    if (!seen_.insert(path_).second) {
      throw InputError(fmt::format(R"("{}" appears twice)", excerpt(name)));
    }
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  static constexpr size_t kMaxLevels = 16;
  static constexpr size_t kLevelsKept = 2;  // results have nothing of use below "program.name"
  static constexpr size_t kLongestName = 100;

  struct Container {
    bool is_array;
    std::string prefix;  // of the paths of an object's members
  };

  // Whether a value at this place belongs to the member at `path_`.
  [[nodiscard]] bool is_kept() const {
    if (open_.empty() || open_.size() - arrays_ > kLevelsKept) return false;
    return arrays_ == (open_.back().is_array ? 1 : 0);
  }

  bool add(std::string value) {
    if (is_kept()) members_[path_].values.push_back(std::move(value));
    return !open_.empty();
  }

  bool enter(bool is_array) {
    if (open_.size() == kMaxLevels) {
      throw InputError(fmt::format("the JSON is nested more than {} levels deep", kMaxLevels));
    }
    if (is_kept()) {
      Member& member = members_[path_];
      member.is_array |= is_array;
      member.is_inexact |= arrays_ > 0 || !is_array;
    }
    open_.push_back({is_array, open_.empty() ? "" : path_ + '.'});
    arrays_ += is_array ? 1 : 0;
    return true;
  }

  bool leave() {
    arrays_ -= open_.back().is_array ? 1 : 0;
    open_.pop_back();
    return true;
  }

  std::map<std::string, Member, std::less<>>& members_;
  std::vector<Container> open_;  // the objects and arrays around the present value
  size_t arrays_ = 0;            // how many of them are arrays
  std::string path_;
  std::set<std::string> seen_;
};

JsonLine::JsonLine(std::string_view text) {
  if (text.size() > LineReader::kMaxLineBytes) {
    throw InputError(fmt::format("the line is longer than {} bytes", LineReader::kMaxLineBytes));
  }
  Reader reader(*this);
  // The parser would take a NUL byte for the end of the text.
  if (text.find('\0') != std::string_view::npos || !nlohmann::json::sax_parse(text, &reader)) {
    throw InputError(
        fmt::format("'{}' is not valid JSON with one whole result on the line", excerpt(text)));
  }
}

std::string JsonLine::text(std::string_view path) const {
  const auto member = members_.find(path);
  if (member == members_.end()) return "";
  if (member->second.is_array || member->second.values.size() != 1) {
    throw InputError(fmt::format(R"("{}" must be a single value)", path));
  }
  return member->second.values.front();
}

std::string JsonLine::exact(std::string_view path) const {
  return exact_list(path).empty() && !has(path) ? "" : text(path);
}

std::vector<std::string> JsonLine::exact_list(std::string_view path) const {
  const auto member = members_.find(path);
  if (member == members_.end()) return {};
  if (member->second.is_inexact) {
    throw InputError(
        fmt::format(R"("{}" must hold strings, or whole numbers without a point)", path));
  }
  return member->second.values;
}

}  // namespace bydiv
