#include "cli/running/signals.h"

#include <semaphore.h>

#include <csignal>
#include <thread>

namespace bydiv {
namespace {

// A handler may do little more than post a semaphore; a thread does the rest.
sem_t signal_arrived;

void post_signal(int /*number*/) { sem_post(&signal_arrived); }

void catch_signal(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  if (number == SIGHUP && action.sa_handler == SIG_IGN) return;
  action.sa_handler = post_signal;
  action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
  sigaction(number, &action, nullptr);
}

std::stop_token watch_signals() {
  sem_init(&signal_arrived, 0, 0);
  std::stop_source source;
  std::thread([source]() mutable {
    while (sem_wait(&signal_arrived) != 0) {
    }
    source.request_stop();
  }).detach();
  for (const int number : {SIGTERM, SIGINT, SIGHUP, SIGUSR1}) catch_signal(number);
  return source.get_token();
}

}  // namespace

std::stop_token stop_on_signals() {
  static const std::stop_token token = watch_signals();
  return token;
}

}  // namespace bydiv
