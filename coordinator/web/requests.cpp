#include "coordinator/web/requests.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "formats/text/number_names.h"
#include "formats/text/text.h"
#include "proto/convert.h"

namespace bydiv {
namespace {

using Parameters = HttpRequest::Parameters;

// With its spaces removed, also the kinds that come with a number copied from a web page.
std::optional<std::string> parameter(const Parameters& given, const std::string& key) {
  const auto found = given.find(key);
  if (found == given.end()) return std::nullopt;
  return absl::StrReplaceAll(found->second,
                             {{" ", ""}, {"\u00a0", ""}, {"\u2009", ""}, {"\u202f", ""}});
}

// As parse_number(), but also takes digits in groups of three: 66,362,159 and 66.362.159, but not
// 11,23.
u64 grouped_number(std::string_view text, std::string_view what, u64 max = kMaxU64) {
  const std::vector<std::string> groups = absl::StrSplit(std::string(text), absl::ByAnyChar(",.'"));
  const bool grouped = groups[0].size() <= 3 && std::ranges::all_of(groups, all_digits) &&
                       std::all_of(groups.begin() + 1, groups.end(),
                                   [](const std::string& group) { return group.size() == 3; });
  return static_cast<u64>(
      parse_number(grouped ? absl::StrJoin(groups, "") : std::string(text), what, max));
}

u64 exponent_from(const std::string& text) {
  return grouped_number(split_number_name(text).index, "exponent");
}

v1::Form form_from(const std::string& word) {
  const std::optional<Form> form = form_of_word(word);
  if (!form) throw InputError(fmt::format("'{}' is not a form of number", word));
  return to_proto(*form);
}

}  // namespace

v1::GetThroughputRequest throughput_request(const Parameters& given) {
  v1::GetThroughputRequest request;
  request.set_seconds(static_cast<u32>(
      grouped_number(parameter(given, "seconds").value_or("3600"), "period", ~u32{0})));
  return request;
}

v1::GetDepthMapRequest map_request(const Parameters& given) {
  v1::GetDepthMapRequest request;
  if (const auto first = parameter(given, "first")) request.set_first(exponent_from(*first));
  if (const auto last = parameter(given, "last")) request.set_last(exponent_from(*last));
  if (const auto form = parameter(given, "form")) request.set_form(form_from(*form));
  if (const auto columns = parameter(given, "columns")) {
    request.set_columns(static_cast<u32>(grouped_number(*columns, "columns", ~u32{0})));
  }
  return request;
}

v1::ListLevelsRequest levels_request(const Parameters& given) {
  v1::ListLevelsRequest request;
  request.set_sampled(true);
  if (const auto job = parameter(given, "job")) {
    request.set_job(grouped_number(*job, "job", INT64_MAX));
    return request;
  }
  request.mutable_exponents()->set_first(exponent_from(parameter(given, "first").value_or("")));
  request.mutable_exponents()->set_last(exponent_from(parameter(given, "last").value_or("")));
  if (const auto form = parameter(given, "form")) request.set_form(form_from(*form));
  return request;
}

LookUp look_up_request(const Parameters& given) {
  const std::string text = parameter(given, "p").value_or("");
  const auto request_for = [](Number number) {
    LookUp look_up;
    look_up.request.set_form(to_proto(number.form));
    look_up.request.set_exponent(number.exponent);
    return look_up;
  };
  // As Form::name() writes the n of Fermat factors.
  if (absl::string_view n = text;
      absl::ConsumePrefix(&n, "k*2^") && absl::ConsumeSuffix(&n, "+1")) {
    return request_for({Form::kFermat, grouped_number(std::string(n), "n")});
  }
  const Form form = split_number_name(text).form.value_or(Form::kMersenne);
  const u64 index = exponent_from(text);
  if (form == Form::kFermat) return {{}, fmt::format("F{}", index)};
  return request_for(form == Form::kDoubleMersenne ? double_mersenne_number(index)
                                                   : Number{form, index});
}

}  // namespace bydiv
