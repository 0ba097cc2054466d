// Work files, and the results that their lines get.
#include <set>

#include "formats/gimps/result_text.h"
#include "formats/gimps/worktodo.h"
#include "tests/fuzz/target.h"

namespace bydiv::fuzz {
namespace {

void check_assignment(const Assignment& work, std::string_view user) {
  const Block block = work.block();
  expect(block.form.takes_exponent(block.exponents.span.first), "the number can be searched");
  expect(block.range.span.first <= block.range.span.last, "the range ascends");
  for (const std::string& known : work.known_factors) {
    expect(truly_divides(work.form, work.exponent, mpz_class(known, 10)), "a known factor divides");
  }
  const ResultLine result = make_result(work, {}, true, {}, {std::string(user), "box"});
  if (has_json_result(work)) {
    const ParsedResult read = parse_result(format_result(result));
    expect(read.result.assignment == work && !read.checksum_fails, "a result reads back");
  } else {
    const auto read = read_own_summary(format_result_text(result).back());
    expect(read && read->assignment == describe_assignment(work), "a result in words reads back");
  }
}

}  // namespace

void try_input(std::string_view input) {
  const Worktodo todo = parse_worktodo(input, "worktodo.txt");
  for (const Assignment& work : todo.assignments) check_assignment(work, input.substr(0, 40));
  expect(with_lines_advanced(input, Form(), [](const Assignment& work) { return work; }) == input,
         "no other byte changes");

  const std::set<Assignment> all(todo.assignments.begin(), todo.assignments.end());
  const Worktodo rest = parse_worktodo(
      with_lines_advanced(input, Form(), [](const Assignment&) { return std::nullopt; }),
      "worktodo.txt");
  expect(rest.assignments.empty(), "finished lines go");
  expect(rest.faults.size() == todo.faults.size(), "bad lines stay");
}

}  // namespace bydiv::fuzz
