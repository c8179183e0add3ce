#include "workspace/released_headers.h"

#include "base/card.h"
#include "base/read_file.h"
#include "workspace/manifest.h"
#include "workspace/safe_write.h"
#include "workspace/support_users.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

constexpr llvm::StringLiteral keptPartStart =
    "\n// From an earlier musaport, for as long as files of this port call these.\n";

constexpr llvm::StringLiteral digestStart = "\n_DIGEST = \"";

/// A function that today's headers lack, by the starts of a call and of its definition.
struct RetiredFunction {
  llvm::StringLiteral call;
  llvm::StringLiteral definition;
};

constexpr std::array<RetiredFunction, 3> retiredFunctions{{
    {"musaport::add_with_carry", "template <typename T>\nMUSAPORT_INLINE T add_with_carry("},
    {"musaport::sub_with_borrow", "template <typename T>\nMUSAPORT_INLINE T sub_with_borrow("},
    {"musaport::lop3<", "template <unsigned Table>\nMUSAPORT_INLINE unsigned lop3("},
}};

/// Whether this is a support header just as a release wrote it.
bool isReleased(llvm::StringRef bytes) {
  constexpr std::array digests{
      // The first release's.
      "a59b440fcf3e329e", // bf16.h
      "fb2fbe1db0346a1a", // bits.h
      "0f3f87d3cfe5823f", // directed.h
      "d08638d767d1719d", // floats.h
      "4fa6a6a675ca0828", // fp16.h
      "beceae84dcf00ef0", // fp4.h
      "342c564353b238d1", // fp6.h
      "585f81306ec7c729", // fp8.h
      "e547aebf437ee373", // guards.h
      "a5deef6b7e3d89e3", // integers.h
      "fe0c5e7c20be2cc0", // memory_access.h
      "c8e1d4555f0bb519", // polyfill.h
      "2f3baca603934aaf", // polyfill_constants.h
      "d3de73d05690c7a4", // polyfill_fp16.h
      "f4e34e66213f6b16", // polyfill_fp8.h
      "2236c1dfbdbc4b30", // warp.h
      // Those of the second release that differ from today's.
      "c8420be08c2040ff", // bits.h
      "24dfaa83f6a2fc81", // carry.h
      "e38cd30edd3fa10d", // enter.h
      "228f65cf9f3d7175", // exports.h
      "418ecfe7c29f0e61", // fp16.h
      "e6e234d0879a0e96", // integers.h
      "2641a6b819f017c4", // leave.h
      "d2b3ed7c05b14e61", // matrix.h
      "6392810bebb826fa", // memory_access.h
      "7d2ee3c5f07b9c1e", // named_barriers.h
      "86886259b13f6a2e", // polyfill.h
      "1097a17b4d6043b3", // polyfill_fp16.h
      "d74e05b6ebef62ea", // warp.h
  };
  return llvm::is_contained(digests, digestOfBytes(bytes));
}

/// A header without what depends on the port: its cards, and the names that it hides.
std::string withoutChoices(llvm::StringRef header) {
  if (!header.contains("// The hidden names:"))
    return CardChoice().writtenInto(header);
  std::string rest;
  for (const llvm::StringRef line : llvm::split(header, '\n'))
    if (!line.starts_with("#pragma p") && !line.starts_with("#undef "))
      rest += line;
  return rest;
}

} // namespace

std::string keepingCalledFunctions(const std::filesystem::path &path, llvm::StringRef bytes) {
  const std::string present = isFile(path) ? readTextFile(path) : "";
  std::vector<RetiredFunction> defined;
  llvm::copy_if(retiredFunctions, std::back_inserter(defined), [&](const RetiredFunction &each) {
    return llvm::StringRef(present).contains(each.definition);
  });
  if (defined.empty())
    return bytes.str();
  std::map<std::size_t, llvm::StringRef> definitions;
  forEachSupportUser(path.parent_path().parent_path(), [&](llvm::StringRef text) {
    for (const RetiredFunction &function : defined)
      if (const std::size_t start = present.find(function.definition); text.contains(function.call))
        definitions[start] = llvm::StringRef(present).substr(start).split("\n}\n").first;
  });
  if (definitions.empty())
    return bytes.str();
  std::string text = (bytes + keptPartStart).str() +
                     "#if defined(__MUSACC__) && !defined(MUSAPORT_SUPPORT_EARLIER_CALLS)\n"
                     "#define MUSAPORT_SUPPORT_EARLIER_CALLS\n#include \"enter.h\"\n"
                     "namespace musaport {\n";
  for (const llvm::StringRef definition : llvm::make_second_range(definitions))
    text.append(definition).append("\n}\n");
  return text + "}\n#include \"leave.h\"\n#endif\n";
}

std::string withOwnDigest(llvm::StringRef module) {
  const auto [before, rest] = module.split(digestStart);
  const llvm::StringRef after = rest.split('"').second;
  return (before + digestStart + digestOfBytes((before + after).str()) + "\"" + after).str();
}

bool isUneditedSupport(llvm::StringRef present, llvm::StringRef todays) {
  if (present.contains(digestStart))
    return withOwnDigest(present) == present;
  return withoutChoices(present) == withoutChoices(todays) || isReleased(present);
}

void addSupportHeader(const std::filesystem::path &path, llvm::StringRef bytes, bool force) {
  const std::string present = isFile(path) ? readFile(path) : "";
  const llvm::StringRef ours = llvm::StringRef(present).split(keptPartStart).first;
  // A file of a carried CUTLASS may lie several folders deep.
  std::error_code reportedBelow;
  std::filesystem::create_directories(path.parent_path().parent_path(), reportedBelow);
  addFile(path, keepingCalledFunctions(path, bytes), force || isUneditedSupport(ours, bytes));
}

} // namespace musaport
