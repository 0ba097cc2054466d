// The man page, written from the commands' declarations.
#include <fmt/format.h>

#include "cli/commands/commands.h"
#include "common/base/version.h"

namespace bydiv {
namespace {

// Text that roff prints as it is, also at the start of a line.
std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '^'  ? "\\(ha"
               : c == '\'' ? "\\(aq"
                           : std::string(1, c);
  }
  return escaped;
}

void print_manual_options(const Options& options) {
  for (const Option& option : options) {
    fmt::print(".TP\n\\fB{}\\fR", roff_text(option.name));
    if (option.is_named() && !option.is_flag())
      fmt::print(" \\fI{}\\fR", roff_text(option.placeholder()));
    fmt::print("\n{}\n", roff_text(option.description()));
  }
}

void print_manual_command(const Command& command) {
  fmt::print(".SS {}", roff_text("bydiv " + command.name));
  for (const Option& option : command.options) {
    if (!option.is_named())
      fmt::print(fmt::runtime(option.required ? " {}" : " [{}]"), option.name);
  }
  fmt::print("\n{}.\n", roff_text(command.summary));
  print_manual_options(command.options);
  if (command.examples.empty()) return;
  fmt::print(".PP\nExamples:\n");
  for (const std::string& example : command.examples)
    fmt::print(".br\n\\fB{}\\fR\n", roff_text(example));
}

constexpr std::string_view kManualStart = R"(.nh
.ad l
.SH NAME
bydiv \- find factors of Mersenne numbers on GPUs and CPUs
.SH SYNOPSIS
\fBbydiv\fR \fICOMMAND\fR [\fIOPTION\fR...]
.br
\fBbydiv \-\-help\fR | \fB\-\-version\fR
.SH DESCRIPTION
bydiv looks for prime factors q = 2kp + 1 of 2\(hap \- 1, in one process or on a fleet of workers
around a coordinator, and records in SQLite what it has found and what it has searched.
Data goes to standard output, and logs to standard error.
Numbers may be written 1000000, 1_000_000, 1e6 or 2\(ha20.
.SH COMMANDS
)";

constexpr std::string_view kManualEnd = R"(.SH ENVIRONMENT
Each option has a variable: \fBBYDIV_LOG_LEVEL\fR for \fB\-\-log\-level\fR, and so on.
A flag's value is true or false.
The command line overrides a variable, and a variable overrides the config file.
.SH FILES
No config file is read unless \fB\-\-config\fR or \fBBYDIV_CONFIG\fR names one.
A line such as \fBlog\-level = debug\fR applies to every command that has the option or,
below a line such as \fB[worker]\fR, to that command alone.
A comment starts with #.
.SH EXIT STATUS
0 when the work is done, whether or not it found a factor; 2 for bad input; 1 for any other failure.
.SH SEE ALSO
The pages in \fIshare/doc/bydiv\fR under the prefix that bydiv is installed in.
)";

void print_manual(const Arguments& /*arguments*/) {
  const std::string_view version = version_line().substr(0, version_line().find(" ("));
  fmt::print(".TH BYDIV 1 \"\" \"{}\"\n{}", version, kManualStart);
  for (const Command& command : all_commands()) print_manual_command(command);
  fmt::print(".SH OPTIONS OF EVERY COMMAND\n");
  print_manual_options(common_options());
  fmt::print("{}", kManualEnd);
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page, in roff",
          .examples = {"bydiv manual | man -l -"},
          .run = print_manual};
}

}  // namespace bydiv
