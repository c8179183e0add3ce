#include "ptx/body.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {

std::string Body::freshName(llvm::StringRef hint, llvm::StringSet<> &used, llvm::StringRef prefix) {
  std::string stem = prefix.str();
  llvm::copy_if(hint.ltrim("_%$"), std::back_inserter(stem),
                [](char c) { return llvm::isAlnum(c) || c == '_'; });
  std::string name = stem;
  for (std::size_t i = 2; !used.insert(name).second; ++i)
    name = stem + "_" + std::to_string(i);
  return name;
}

Expression Body::let(std::optional<cxx::TypeName> type, llvm::StringRef hint, Expression value) {
  const std::string name = takeName(hint);
  emit({cxx::Declaration{cxx::Declaration::Kind::Constant, std::move(type), name,
                         std::move(value)}});
  return cxx::variable(name);
}

void Body::assign(Expression place, Expression value) {
  emit({cxx::Assignment{std::move(place), std::move(value)}});
}

void Body::evaluate(Expression value, cxx::Ordering ordering) {
  emit({cxx::Evaluation{std::move(value), ordering}});
}

void Body::emit(cxx::Statement statement) {
  (guards_.empty() ? statements_ : guards_.back().body).push_back(std::move(statement));
}

void Body::beginIf(Expression condition) {
  guards_.push_back({.condition = std::move(condition)});
}

void Body::beginWhile(Expression condition) {
  guards_.push_back({.condition = std::move(condition), .repeats = true});
}

void Body::endGuard() {
  cxx::Guarded guarded = std::move(guards_.back());
  guards_.pop_back();
  emit({std::move(guarded)});
}

void Body::fixInPlace() {
  const cxx::Statement barrier{
      cxx::Evaluation{call("compiler_barrier"), cxx::Ordering::CompilerBarrier}};
  // A barrier or a fence binds the compiler by itself.
  if (!statements_.empty() && statements_.front().ordering() == cxx::Ordering::None)
    statements_.insert(statements_.begin(), barrier);
  if (statements_.empty() || statements_.back().ordering() == cxx::Ordering::None)
    statements_.push_back(barrier);
}

} // namespace musaport::ptx
