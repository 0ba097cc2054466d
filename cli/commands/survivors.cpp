#include <fmt/format.h>

#include <cmath>

#include "cli/commands/commands.h"
#include "cli/options/form_options.h"
#include "cli/options/work_options.h"
#include "cli/output/output.h"
#include "cli/running/endpoint.h"
#include "client/result_calls.h"
#include "common/base/errors.h"
#include "common/gimps/depth.h"

namespace bydiv {
namespace {

// Calls visit(exponent, depth in bits) for each survivor that the arguments ask about.
void for_each_survivor(const Arguments& arguments, const std::function<void()>& begin,
                       const std::function<void(u64, double)>& visit) {
  const Numbers numbers = read_campaign_numbers(arguments);
  v1::ListSurvivorsRequest request;
  request.set_form(to_proto(numbers.form));
  if (arguments.given("--depth")) {
    const std::optional<int> bits = read_depth(arguments);
    bits ? request.set_bits(*bits) : request.set_gimps_depth(true);
  }
  const Endpoint source(read_source(arguments), Endpoint::Access::kRead);
  const OperatorClient client(source.connection());
  client.require_newer_than_0_1("survivors");
  begin();
  for_each_page_of(numbers.exponents, client, &ResultStub::ListSurvivors, request,
                   [&](const v1::ListSurvivorsResponse& page) {
                     for (int i = 0; i < page.exponents_size(); ++i) {
                       visit(page.exponents(i), page.depth_bits(i));
                     }
                     flush_output(stdout);
                   });
}

void print_work_lines(const Arguments& arguments) {
  if (!arguments.given("--depth")) {
    throw InputError("work lines need a goal; add --depth BITS or --depth gimps");
  }
  const std::optional<int> goal = read_depth(arguments);
  for_each_survivor(
      arguments, [] {},
      [&](u64 exponent, double depth) {
        fmt::print("Factor=N/A,{},{},{}\n", exponent, std::max(1, static_cast<int>(depth)),
                   goal.value_or(gimps_depth(exponent).bits));
      });
}

void run_survivors(const Arguments& arguments) {
  if (arguments.text("--format") == "worktodo") return print_work_lines(arguments);
  Output output(read_format(arguments));
  for_each_survivor(
      arguments,
      [&] {
        output.table("survivors", {"exponent", "depth_bits"}, "No survivors.");
      },
      [&](u64 exponent, double bits) {
        const Cell depth(std::floor(bits * 100) / 100);
        output.row({Cell::wide(exponent), depth.shown_as(depth.text)});
      });
  output.finish();
}

}  // namespace

Command survivors_command() {
  Option format = format_option();
  format.choices.emplace_back("worktodo");
  format.help += "; worktodo gives Factor= lines up to --depth";
  return {
      .name = "survivors",
      .summary = "List the exponents that have no known factor, and their depth",
      .options =
          join({exponent_options(),
                form_options(),
                {{"--depth", "BITS|gimps", "Only those that are short of this depth"}, format},
                source_options()}),
      .examples = {"bydiv survivors 4e9:4.1e9 --format csv > survivors.csv",
                   "bydiv survivors 1e9:1.001e9 --depth 70 --format worktodo > worktodo.txt"},
      .run = run_survivors,
  };
}

}  // namespace bydiv
