#include "guards/capability_reads.h"

#include "index/source_file.h"
#include "rules/card_queries.h"

namespace musaport {
namespace {

llvm::BitVector filesMentioning(const Survey &survey, llvm::ArrayRef<llvm::StringRef> names) {
  SoughtNames sought;
  for (const llvm::StringRef name : names)
    sought.insert(name);
  return survey.filesWhere([&](const FileSummary &file) { return sought.mayBeIn(file.names()); });
}

} // namespace

CapabilityFacts findCapabilityFacts(const Survey &survey) {
  CapabilityFacts facts;
  const IncludeGraph &graph = survey.includeGraph;
  llvm::BitVector forCuda =
      filesMentioning(survey, {"cudaDeviceProp", "cudaGetDeviceProperties", "cudaFuncAttributes"});
  llvm::BitVector forMusa =
      filesMentioning(survey, {"musaDeviceProp", "musaGetDeviceProperties", "musaFuncAttributes"});
  const llvm::BitVector withPyTorch =
      filesMentioning(survey, {"getCurrentDeviceProperties", "getDeviceProperties"});
  const llvm::BitVector withMusaNamespace = filesMentioning(survey, {"musa"});
  const llvm::BitVector withCudaNamespace = filesMentioning(survey, {"cuda"});
  for (const unsigned index : withPyTorch.set_bits())
    (withMusaNamespace[index] && !withCudaNamespace[index] ? forMusa : forCuda).set(index);
  forMusa.reset(forCuda);
  facts.nearProperties = graph.withUnitMates(forCuda);
  facts.forMusa = graph.withUnitMates(forMusa).reset(facts.nearProperties);
  facts.forMusa |= forMusa;

  llvm::BitVector declaring(static_cast<unsigned>(survey.files.size()));
  for (const WrappedCall &query : capabilityQueries()) {
    const bool takesAttribute = !query.attributes[0].empty();
    if (filesMentioning(survey, takesAttribute ? query.attributes : llvm::ArrayRef(query.cuda))
            .none())
      continue;
    facts.queries.insert(query.cuda);
    if (!survey.own.declared.contains(query.cuda))
      continue;
    for (const llvm::BitVector files = filesMentioning(survey, query.cuda);
         const unsigned index : files.set_bits())
      if (const SourceFile file(survey, survey.tree.entries()[index]);
          llvm::any_of(file.syntax().declarations(), [&](const Declaration &each) {
            return each.name->is(query.cuda) && !file.isInAliasDefinition(each.name->span().begin);
          }))
        declaring.set(index);
  }
  facts.nearOwnQuery = graph.withUnitMates(declaring);
  return facts;
}

} // namespace musaport
