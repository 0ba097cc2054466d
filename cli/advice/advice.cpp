#include "cli/advice/advice.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "cli/advice/command_line.h"
#include "common/base/errors.h"
#include "common/math/numbers.h"
#include "common/math/primality.h"
#include "formats/gimps/work_line.h"
#include "formats/text/row.h"
#include "formats/text/text.h"

namespace bydiv {
namespace {

constexpr std::string_view kUsualCoordinator = "localhost:7467";

const Command* command_named(std::span<const Command> commands, std::string_view name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found == commands.end() ? nullptr : &*found;
}

std::optional<u256> number_in(std::string_view word) {
  try {
    return parse_number(without_m_prefix(trim(word)), "number");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool are_levels(const std::optional<u256>& low, const std::optional<u256>& high) {
  return low && high && *low < *high && *high <= kMaxDivisorBits;
}

// The two ends of "60:61", or of "60-61", "60..61" and "60,61".
std::optional<std::pair<std::string, std::string>> ends_of(const std::string& text) {
  for (const std::string_view mark : {":", "..", ",", "-", " "}) {
    const size_t at = text.find(mark);
    if (at == std::string::npos) continue;
    std::pair ends{text.substr(0, at), text.substr(at + mark.size())};
    if (number_in(ends.first) && number_in(ends.second)) return ends;
  }
  return std::nullopt;
}

// Finds the command among the words, and takes it out of them.
const Command* take_command(std::span<const Command> commands, std::vector<std::string>& words) {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  auto word = std::ranges::find_first_of(words, names);
  if (!words[0].starts_with('-') || word == words.end()) word = words.begin();
  // mfaktc is run as "mfaktc -tf 66362159 60 61".
  const bool means_search = looks_numeric(split_list(*word)[0]) || contains(*word, "=");
  const auto name = means_search || *word == "-tf" ? "search" : nearest_name(*word, names);
  if (!means_search) words.erase(word);
  std::erase(words, "-tf");
  return name ? command_named(commands, *name) : nullptr;
}

// Corrects slips such as "--bits 60 61", "--bits 60-61", "--bits 61:60", "--bits 2^60:2^61" and
// "--bits 61".
void mend_range(CommandLine& line, const std::string& name) {
  CommandLine::Named* option = line.find(name);
  if (option == nullptr || !option->value) return;
  std::string& text = *option->value;
  if (name == "--bits" && text.starts_with("2^") &&
      number_in(text.substr(0, text.find(':'))) > 256) {
    text = absl::StrReplaceAll(text, {{"2^", ""}});
  }
  if (number_in(text)) {
    const auto next = option->followed_by;
    if (next && *next < line.positional.size() && number_in(line.positional[*next]) &&
        (line.positional.size() > 1 || line.find("--exponents-file") != nullptr)) {
      text += ':' + line.positional[*next];
      line.positional.erase(line.positional.begin() + static_cast<ptrdiff_t>(*next));
    } else {
      text = "1:" + text;
    }
  }
  if (auto ends = ends_of(text)) {
    if (number_in(ends->first) > number_in(ends->second)) std::swap(ends->first, ends->second);
    text = ends->first + ':' + ends->second;
  }
}

// Finds bit levels that were written among the exponents: "66362159 60 61", "66362159 60:61",
// "66362159,60,61", "Factor=66362159,60,61" and "66362159 61".
void find_levels_among_exponents(CommandLine& line) {
  std::vector<std::string> words = line.positional;
  if (words.size() == 1) {
    const std::vector<std::string_view> items = split_list(line.positional[0]);
    if (items.size() == 3) words.assign(items.begin(), items.end());
    try {
      const auto work = parse_work_line(line.positional[0]);
      if (work && work->form == Form::kMersenne) {
        words = {to_decimal(work->exponent), to_decimal(work->bit_lo), to_decimal(work->bit_hi)};
      }
    } catch (const InputError&) {
      return;
    }
  } else if (const auto ends = words.empty() ? std::nullopt : ends_of(words.back())) {
    words.back() = ends->first;
    words.push_back(ends->second);
  } else if (words.size() == 2 &&
             !(number_in(words[0]) <= kMaxDivisorBits && number_in(words[0]))) {
    words.insert(words.end() - 1, "1");
  }
  if (words.size() < 3) return;
  const auto [low, high] = std::pair(words.end()[-2], words.back());
  if (!are_levels(number_in(low), number_in(high))) return;
  // "11 23 29" is a list.
  const bool small_primes = std::ranges::all_of(words, [](const std::string& word) {
    const auto value = number_in(word);
    return value && *value <= kMaxDivisorBits && is_prime(*value);
  });
  if (small_primes) return;
  line.positional.assign(words.begin(), words.end() - 2);
  line.named.insert(line.named.begin(), {"--bits", low + ':' + high});
}

// Corrects slips such as "66,362,159", "M 66362159", "1000-2000", "11 23 29", and the name of a
// file.
void mend_exponents(CommandLine& line) {
  std::vector<std::string>& words = line.positional;
  std::erase_if(words, [](const std::string& word) { return equals_ignoring_case(word, "M"); });
  if (words.size() > 1 && std::ranges::all_of(words, [](const std::string& word) {
        return starts_with_digit(without_m_prefix(word));
      })) {
    words = {absl::StrReplaceAll(fmt::to_string(fmt::join(words, ",")), {{",,", ","}})};
  }
  if (words.size() != 1) return;
  std::string& word = words[0];
  const std::vector<std::string_view> items = split_list(word);
  const auto is_exponent = [](std::string_view text) {
    const auto value = number_in(text);
    return value && is_prime(*value);
  };
  const std::string joined = fmt::to_string(fmt::join(items, ""));
  const bool thousands =
      line.find("--composite") == nullptr && is_exponent(joined) &&
      !std::ranges::all_of(items, is_exponent) &&
      std::all_of(items.begin() + 1, items.end(), [](auto item) { return item.size() == 3; });
  std::error_code unknown;
  if (thousands) {
    word = joined;
  } else if (const auto ends = ends_of(word); ends && items.size() == 1 && !number_in(word)) {
    const bool reversed = number_in(ends->first) > number_in(ends->second);
    word = reversed ? ends->second + ':' + ends->first : ends->first + ':' + ends->second;
  } else if (!number_in(items[0]) && std::filesystem::is_regular_file(word, unknown)) {
    const bool is_work = contains(lower_case(word), "worktodo") && line.declared("--worktodo");
    line.named.insert(line.named.begin(), {is_work ? "--worktodo" : "--exponents-file", word});
    words.clear();
  }
}

void mend_work(CommandLine& line, std::string_view message) {
  bool has_range = line.find("--depth") != nullptr;
  for (const char* name : {"--bits", "--k", "--divisors"}) {
    mend_range(line, name);
    has_range |= line.find(name) != nullptr;
  }
  if (line.declared("EXPONENTS") == nullptr) return;
  if (!has_range && line.declared("--bits") != nullptr) find_levels_among_exponents(line);
  mend_exponents(line);
  const bool needs_range = line.declared("--divisors") != nullptr && !has_range &&
                           line.find("--bits") == nullptr && line.find("--worktodo") == nullptr;
  // A variable or a config file may have given the range, which only the message can tell.
  if (needs_range &&
      (contains(message, "no range was given") || contains(message, "not expected"))) {
    line.named.push_back({"--bits", "1:40"});
  }
}

// Makes the line call a coordinator, if its command or a kindred one can.
bool send_to(std::span<const Command> commands, CommandLine& line, const std::string& address) {
  const Command* submit = command_named(commands, "submit");
  std::erase_if(line.named, [](const CommandLine::Named& option) {
    return option.name == "--db" || option.name == "--coordinator";
  });
  if (line.command->name == "search" && submit != nullptr) {
    line.move_to(*submit);
    line.named.push_back({"--wait"});
  }
  line.named.push_back({"--coordinator", address});
  return line.declared("--coordinator") != nullptr;
}

void mend_coordinator(std::span<const Command> commands, CommandLine& line,
                      std::string_view message) {
  CommandLine::Named* option = line.find("--coordinator");
  if (option == nullptr || !option->value) {
    if (contains(message, "--coordinator is required")) {
      send_to(commands, line, std::string(kUsualCoordinator));
    }
    return;
  }
  std::string& address = *option->value;
  if (const size_t scheme = address.find("://"); scheme != std::string::npos) {
    address.erase(0, scheme + 3);
  }
  if (!contains(address, ":")) {
    address = all_digits(address) ? "localhost:" + address : address + ":7467";
  }
  if (line.command->name == "search") send_to(commands, line, std::string(address));
}

// Whether two lines have the same words, in any order and however they are quoted.
bool has_same_words(const CommandLine& line, std::span<const std::string> words) {
  std::vector<std::string> given;
  for (const std::string& word : words) {
    const size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    given.push_back(word.substr(0, equals));
    if (equals != std::string::npos) given.push_back(word.substr(equals + 1));
  }
  std::vector<std::string> mended = line.positional;
  mended.push_back(line.command->name);
  for (const CommandLine::Named& option : line.named) {
    mended.push_back(option.name);
    if (option.value) mended.push_back(*option.value);
  }
  return words[0] == line.command->name && std::ranges::is_permutation(given, mended);
}

}  // namespace

std::string advice_for_slips(std::span<const Command> commands, std::span<const std::string> words,
                             std::string_view message) {
  constexpr size_t kMostWords = 100;  // a longer line is no slip of the hand
  constexpr size_t kLongestWord = 1000;
  if (words.empty() || words.size() > kMostWords ||
      std::ranges::any_of(words, [](const auto& word) { return word.size() > kLongestWord; })) {
    return "";
  }
  std::vector<std::string> rest(words.begin(), words.end());
  const Command* command = take_command(commands, rest);
  if (command == nullptr) return "";
  CommandLine line(*command, rest);
  mend_coordinator(commands, line, message);
  mend_work(line, message);
  const bool still_wrong = std::ranges::any_of(line.named, [&](const CommandLine::Named& option) {
    return line.declared(option.name) == nullptr;
  });
  if (still_wrong || has_same_words(line, words)) return "";
  return "; try: " + line.text();
}

std::string advice_for_database_in_use(std::span<const Command> commands,
                                       std::span<const std::string> words, const Owner& owner) {
  const Command* command = command_named(commands, words[0]);
  if (owner.process == 0 || command == nullptr) {
    return "; reach a coordinator with --coordinator HOST:PORT, or wait for a search to end";
  }
  CommandLine line(*command, words.subspan(1));
  if (owner.address.empty()) {
    return "; wait for it to end, or stop it with Ctrl-C, which keeps its progress; then run: " +
           line.text();
  }
  if (!send_to(commands, line, owner.address)) return "; stop that, or give another --db";
  if (!owner.credentials.empty() && line.find("--credentials") == nullptr) {
    line.named.push_back({"--credentials", owner.credentials});
  }
  return "; try: " + line.text();
}

}  // namespace bydiv
