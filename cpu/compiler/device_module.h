// The steps that turn the device pass's module into host code, in the order in which they run.
// Each throws UserError.
#pragma once

#include "command_line.h"
#include "device_ir.h"
#include "sites.h"

#include <map>
#include <set>

namespace musaport::cpu {

struct DeviceKernel {
  llvm::Function *function = nullptr;
  unsigned staticSharedBytes = 0;
  /// The names of the static shared variables that it uses.
  std::set<std::string> sharedNames;
  /// From __launch_bounds__, or 0.
  unsigned maxThreads = 0;
  /// The array of `Region`. Null for a kernel that runs on fibers.
  llvm::GlobalVariable *regions = nullptr;
};

struct SharedVariable {
  /// libmusart stores the variable's place in a block's arena here.
  llvm::GlobalVariable *offset;
  unsigned size;
  unsigned alignment;
  std::string name;
  /// What its offset must end in, or 0.
  unsigned lowBits = 0;
};

struct DeviceModule {
  std::unique_ptr<llvm::Module> module;
  TargetFacts target;
  /// By the names under which the host pass knows them.
  std::map<std::string, DeviceKernel> kernels;
  std::map<std::string, llvm::GlobalVariable *> variables;
  std::vector<SharedVariable> sharedVariables;
  bool isChecked = false;
};

/// An `extern __shared__` array without a size.
bool isDynamicShared(const llvm::GlobalValue &value);
/// Whether libmusart, the C library or mcc itself defines what a module only declares.
bool isProvided(const llvm::GlobalValue &declared);

// prune.cpp
/// Finds the kernels, and drops the functions that nothing can call.
void pruneUnreachable(DeviceModule &device, bool isRelocatable);

// refuse.cpp
/// Refuses what mcc cannot compile, such as PTX, and functions and variables that nothing defines.
void refuseForeignCode(DeviceModule &device, bool isRelocatable);

// subnormals.cpp
/// Makes the operations on floats take and give zero for a subnormal.
void flushSubnormals(llvm::Module &module);

// thread_state.cpp
/// Adds up each kernel's static shared memory, and refuses more than the target has.
void measureSharedMemory(DeviceModule &device);

// unrolling.cpp
/// Drops `#pragma unroll`, and `__forceinline__` from functions that have a loop.
void leaveLoopsToOptimiser(llvm::Module &module);

// checks.cpp
/// Reports the shifts and casts of the user's code that C++ leaves undefined.
void checkArithmetic(llvm::Module &module, Sites &sites);

// retarget.cpp
/// Makes the functions the host processor's, with a card's answers where C++ has none.
void retargetFunctions(llvm::Module &module, const llvm::Module &host, const CommandLine &command);

// inlining.cpp
/// Inlines the toolkit's small functions, whose waits and accesses then stand at the user's lines.
/// With the checks, it inlines all functions of a port's support headers too.
void inlineWhatAsksForIt(DeviceModule &device, bool simplifies, Sites &sites);

// passes/loops.cpp
void tidyFunctions(llvm::Module &module);

// checks.cpp
/// Calls libmusart before each access to memory that is not known to be the thread's own.
void checkAccesses(llvm::Module &module);
/// Replaces those calls with a test of bounds where inlining has shown a local variable. Gives
/// whether there were any.
bool checkLocalAccessesInline(llvm::Function &function);
/// Reports the host's accesses to the device's memory.
void checkHostAccesses(llvm::Module &host, Sites &sites);

// passes/loops.cpp
/// Gives `regions` to each kernel that can run as loops over its threads.
void compileWaitsAway(DeviceModule &device, bool isRelocatable);
/// Lets the other threads run around each store to shared memory that another lane may read
/// without a barrier.
void keepFibersInStep(llvm::Module &module);

// fibers.cpp
/// Turns the remaining waits into switches of fibers, and lets the other threads run after each
/// access that a loop could wait on.
void lowerForFibers(llvm::Module &module);

// thread_state.cpp
/// Makes threadIdx and its kin read the running thread's state, and moves the __shared__ variables
/// to its block's arena.
void lowerThreadState(DeviceModule &device);

// retarget.cpp
/// Leaves nothing of NVPTX, and gives each symbol a name apart from its twin in the host pass.
void separateFromHost(DeviceModule &device, const CommandLine &command);

// registration.cpp
/// Links the host's module in, and registers the kernels and variables when the program starts.
void joinHost(DeviceModule &device, std::unique_ptr<llvm::Module> host);

} // namespace musaport::cpu
