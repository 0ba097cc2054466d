#include "cli/gimps/worktodo_search.h"

#include "cli/gimps/assignments.h"
#include "cli/gimps/folder_work.h"
#include "cli/running/embedded_system.h"
#include "cli/running/signals.h"
#include "proto/convert_work.h"

namespace bydiv {

void search_worktodo(const Arguments& arguments) {
  const FolderWork::Settings settings{read_assignment_rules(arguments), read_credit(arguments)};
  WorkFolder folder(
      arguments.text("--worktodo"),
      {.form = read_line_form(arguments), .after_factor = after_factor_of(settings.rules.spec())},
      stop_on_signals());
  EmbeddedSystem system(arguments);
  FolderWork work(folder, system.client(), settings);
  JointAnswer answer;
  try {
    bool started = false;
    for (work.follow_file(); work.queue().busy(); work.follow_file()) {
      if (!started && !work.queue().active_jobs().empty()) {
        started = true;
        work.log_plan(system.start_devices());
      }
      for (const v1::AssignmentStatus& status : work.settle()) answer.add(status);
    }
  } catch (const CallError& error) {
    if (error.kind() != CallError::Kind::kStopped) throw;
    system.throw_stop_cause();
  }
  answer.print(read_format(arguments));
  work.require_nothing_left_out();
}

}  // namespace bydiv
