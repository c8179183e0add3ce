#include "cli/cli.h"

#include <csignal>
#include <malloc.h>

int main(int argc, char **argv) {
#ifdef __GLIBC__
  // Keeps one file's buffers for the next. Fresh pages from the kernel are slow.
  constexpr int keptBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, keptBytes);
  mallopt(M_TRIM_THRESHOLD, 2 * keptBytes);
  mallopt(M_TOP_PAD, keptBytes / 8);
#endif
  // A reader that leaves early, as `head` does, must not stop a port halfway.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // A file that outgrows its limit is then an error like a full disk.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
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
