#pragma once

#include "ptx/asm_statement.h"
#include "ptx/program.h"

namespace musaport::ptx {

/// Whether a string, wherever it stands, holds an instruction that only PTX spells so.
bool readsAsPtx(llvm::StringRef text);

/// Whether a statement is PTX, and not a host's or AMD's assembly, or empty.
bool isPtx(const AsmStatement &statement, llvm::ArrayRef<Statement> program, bool isInDeviceBody,
           bool isInCudaFile);

} // namespace musaport::ptx
