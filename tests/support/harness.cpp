#include "tests/support/harness.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

namespace bydiv::test {
namespace {

void check_call(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

std::vector<char*> c_strings(Words& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool redirect(int descriptor, const std::filesystem::path& path, int flags) {
  return dup2(open(path.c_str(), flags | O_CLOEXEC, 0600), descriptor) == descriptor;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  check_call((file << content).flush().good(), "write " + path.string());
}

bool wait_until(const std::function<bool()>& condition, std::chrono::seconds limit) {
  const auto start = std::chrono::steady_clock::now();
  while (!condition()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2) + waited / 50);
  }
  return true;
}

std::string free_address() {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  check_call(bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0, "bind");
  close(probe);
  return "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
}

Words words(std::string_view line) {
  std::istringstream stream{std::string(line)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nstdout:\n"
                << outcome.out << "\nstderr:\n"
                << outcome.err;
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "bydiv-test-XXXXXX";
  check_call(mkdtemp(pattern.data()) != nullptr, "mkdtemp");
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Process::Process(const TempDir& directory, const Words& arguments, const Launch& launch) {
  Words command{launch.program.empty() ? program_path() : launch.program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Words environment = launch.environment;  // getenv takes the first match
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with("BYDIV_")) environment.emplace_back(*entry);
  }
  const auto argv = c_strings(command);
  const auto envp = c_strings(environment);
  const auto in = streams_ / "in";
  const auto out = streams_ / "out";
  const auto err = streams_ / "err";
  write_file(in, launch.input);

  pid_ = fork();
  check_call(pid_ >= 0, "fork");
  if (pid_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGHUP, SIG_DFL);
  if (redirect(STDIN_FILENO, in, O_RDONLY) && redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT) &&
      redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT) && chdir(directory.path().c_str()) == 0) {
    execvpe(argv[0], argv.data(), envp.data());
  }
  _exit(127);
}

Process::~Process() {
  if (!running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::running() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

void Process::wait_for_log(std::string_view text) {
  const auto logged = [&] { return err().find(text) != std::string::npos; };
  if (!wait_until([&] { return !running() || logged(); }) || !logged()) {
    throw std::runtime_error("the log never said '" + std::string(text) + "':\n" + err());
  }
}

Outcome Process::wait() {
  if (!wait_until([&] { return !running(); })) {
    throw std::runtime_error("the process did not end:\n" + err());
  }
  return {status_.value_or(-1), out(), err()};
}

std::string program_path() { return BYDIV_PROGRAM; }

Outcome run(const TempDir& directory, const Words& arguments, const Launch& launch) {
  return Process(directory, arguments, launch).wait();
}

std::string sql(const TempDir& directory, const std::string& database,
                const std::string& statement) {
  Outcome outcome =
      run(directory, {"-cmd", ".timeout 10000", database, statement}, {.program = "sqlite3"});
  if (outcome.status != 0) throw std::runtime_error("sqlite3: " + outcome.err);
  if (outcome.out.ends_with('\n')) outcome.out.pop_back();
  return outcome.out;
}

}  // namespace bydiv::test
