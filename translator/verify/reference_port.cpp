#include "verify/reference_port.h"

#include "base/read_file.h"
#include "base/user_error.h"

namespace fs = std::filesystem;

namespace musaport {

const fs::path &ReferencePort::root() {
  std::call_once(made_, [&] {
    llvm::raw_null_ostream nowhere;
    Report report(nowhere);
    port(tree_, rules_, options_, *makeMirrorOutput(tree_, folder_), nowhere, report);
    if (report.hasFailures())
      throw UserError(folder_, "cannot write a port to compare with");
  });
  return folder_;
}

bool ReferencePort::equals(const fs::path &other) {
  std::call_once(compared_, [&] {
    for (const fs::directory_entry &file : fs::recursive_directory_iterator(root())) {
      const fs::path theirs = other / file.path().lexically_relative(folder_);
      // An excluded header is linked, and is code all the same.
      if (file.is_regular_file())
        isEqual_ = isEqual_ && fs::is_regular_file(theirs) &&
                   fs::file_size(theirs) == file.file_size() &&
                   readFile(theirs) == readFile(file.path());
    }
  });
  return isEqual_;
}

} // namespace musaport
