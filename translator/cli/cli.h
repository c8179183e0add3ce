#pragma once

// The command line. Each command has a file, which describes its options to cxxopts, checks them,
// and calls the pipeline or `verify`. The commands that port a tree share their options and set-up
// through a Job (job.h). A UserError from anywhere below is printed here, and becomes exit
// status 2.

#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace musaport {

enum ExitStatus : std::uint8_t { ExitDone = 0, ExitFindings = 1, ExitRefused = 2 };

struct Console {
  llvm::raw_ostream &results;
  llvm::raw_ostream &diagnostics;
};

/// Runs a command line, given without the program's name.
ExitStatus runCommandLine(const std::vector<std::string> &arguments, Console console,
                          llvm::StringRef program = "musaport");

// The `arguments` of a command start with its name. Commands throw on wrong usage.
ExitStatus runTranslate(const std::vector<std::string> &arguments, Console console);
ExitStatus runMusifyText(const std::vector<std::string> &arguments, Console console);
ExitStatus runHeader(const std::vector<std::string> &arguments, Console console);
ExitStatus runCheck(const std::vector<std::string> &arguments, Console console);
ExitStatus runExplain(const std::vector<std::string> &arguments, Console console);
ExitStatus runVerify(const std::vector<std::string> &arguments, Console console);
ExitStatus runSdk(const std::vector<std::string> &arguments, Console console);
ExitStatus runSelftest(const std::vector<std::string> &arguments, Console console);
/// Gives the exit status of the program that it has run, which may be any number.
ExitStatus runProgram(const std::vector<std::string> &arguments, Console console);
ExitStatus runToolkit(const std::vector<std::string> &arguments, Console console);

} // namespace musaport
