#include "cli/cli.h"

#include <csignal>

int main(int argc, char **argv) {
  // A reader that leaves early, as `head` does, must not stop a port halfway.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  llvm::raw_fd_ostream &results = llvm::outs();
  llvm::raw_fd_ostream &diagnostics = llvm::errs();
  diagnostics.SetBuffered();
  int status = musaport::runCommandLine({argv + 1, argv + argc}, {results, diagnostics}, argv[0]);
  results.flush();
  if (results.has_error() && results.error() != std::errc::broken_pipe) {
    diagnostics << "musaport: error: standard output: " << results.error().message() << '\n';
    status = musaport::ExitRefused;
  }
  diagnostics.flush();
  results.clear_error();
  diagnostics.clear_error();
  return status;
}
