#include "clang/complaints.h"

#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"

#include <filesystem>
#include <map>

namespace musaport::semantic {
namespace {

namespace diag = clang::diag;

const std::map<unsigned, const MccErrorKind *> &kindsById() {
  static const std::map<unsigned, const MccErrorKind *> kinds{
      {diag::err_missing_dependent_template_keyword, &mcc::templateKeyword},
      {diag::err_template_kw_missing, &mcc::templateKeyword},
      {diag::err_bound_member_function, &mcc::templateKeyword},
      {diag::err_ovl_unresolvable, &mcc::templateKeyword},
      {diag::err_typename_missing, &mcc::typenameKeyword},
      {diag::err_typename_missing_template, &mcc::typenameKeyword},
      {diag::compat_cxx20_implicit_typename, &mcc::typenameKeyword},
      {diag::compat_pre_cxx20_implicit_typename, &mcc::typenameKeyword},
      {diag::ext_init_list_constant_narrowing, &mcc::narrowing},
      {diag::ext_init_list_constant_narrowing_const_reference, &mcc::narrowing},
      {diag::ext_init_list_type_narrowing, &mcc::narrowing},
      {diag::ext_init_list_type_narrowing_const_reference, &mcc::narrowing},
      {diag::ext_init_list_variable_narrowing, &mcc::narrowing},
      {diag::ext_init_list_variable_narrowing_const_reference, &mcc::narrowing},
      {diag::err_found_in_dependent_base, &mcc::dependentBase},
      {diag::err_found_later_in_class, &mcc::lateDeclaration},
      {diag::err_not_found_by_two_phase_lookup, &mcc::lateDeclaration},
      {diag::ext_register_storage_class, &mcc::registerKeyword},
      {diag::ext_reserved_user_defined_literal, &mcc::literalSuffix},
      {diag::err_shared_var_init, &mcc::sharedInitialiser},
      {diag::err_dynamic_var_init, &mcc::deviceInitialiser},
      {diag::err_cuda_device_exceptions, &mcc::throwing},
      {diag::err_cuda_ovl_target, &mcc::executionSpace},
      {diag::warn_cxx17_compat_aggregate_init_paren_list, &mcc::newerThanClang14},
      {diag::compat_cxx20_ctad_for_alias_templates, &mcc::newerThanClang14},
      {diag::compat_pre_cxx20_ctad_for_alias_templates, &mcc::newerThanClang14},
      {diag::err_goto_into_protected_scope, &mcc::jump},
      {diag::err_switch_into_protected_scope, &mcc::jump},
  };
  return kinds;
}

/// Which functions the device has depends on the toolkit's headers, but for the library's helpers
/// that throw.
const MccErrorKind *kindOfHostCall(const clang::Diagnostic &diagnostic) {
  constexpr unsigned calleeArgument = 2;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps arguments as integers.
  const auto *callee = reinterpret_cast<clang::NamedDecl *>(diagnostic.getRawArg(calleeArgument));
  const std::string name = callee->getNameAsString();
  if (name.starts_with("__throw_") || name.starts_with("__glibcxx_assert"))
    return &mcc::throwing;
  return diagnostic.getSourceManager().isInSystemHeader(callee->getLocation()) ? nullptr
                                                                               : &mcc::hostCall;
}

const MccErrorKind *kindOf(const clang::Diagnostic &diagnostic) {
  if (diagnostic.getID() == diag::err_ref_bad_target)
    return kindOfHostCall(diagnostic);
  const auto found = kindsById().find(diagnostic.getID());
  return found != kindsById().end() ? found->second : nullptr;
}

clang::QualType lastTypeOf(const clang::Diagnostic &diagnostic) {
  clang::QualType type;
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i)
    if (diagnostic.getArgKind(i) == clang::DiagnosticsEngine::ak_qualtype)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps arguments as integers.
      type = clang::QualType::getFromOpaquePtr(reinterpret_cast<void *>(diagnostic.getRawArg(i)));
  return type;
}

std::string withPlace(const clang::StoredDiagnostic &diagnostic) {
  const clang::PresumedLoc place = diagnostic.getLocation().hasManager()
                                       ? diagnostic.getLocation().getPresumedLoc()
                                       : clang::PresumedLoc();
  return (place.isValid() ? std::filesystem::path(place.getFilename()).filename().native() + ":" +
                                std::to_string(place.getLine()) + ": "
                          : "") +
         diagnostic.getMessage().str();
}

} // namespace

bool Complaint::damagesCode() const {
  return diagnostic.getLevel() >= clang::DiagnosticsEngine::Error;
}

bool Complaint::isAboutAsm() const {
  return clang::DiagnosticIDs::getCategoryNameFromID(clang::DiagnosticIDs::getCategoryNumberForDiag(
             diagnostic.getID())) == "Inline Assembly Issue";
}

bool Complaint::isAboutMissingName() const {
  return llvm::is_contained<unsigned>(
      {diag::err_pp_file_not_found, diag::err_pp_hash_error, diag::err_pragma_message,
       diag::err_undeclared_var_use, diag::err_undeclared_use, diag::err_unknown_typename,
       diag::err_no_member, diag::err_no_template, diag::err_no_member_template,
       diag::err_typename_nested_not_found, diag::err_expected_namespace_name},
      diagnostic.getID());
}

bool Complaint::isAboutUncalledFunction() const {
  return diagnostic.getID() == diag::err_bound_member_function ||
         diagnostic.getID() == diag::err_ovl_unresolvable;
}

void Listener::startPass(clang::DiagnosticsEngine &engine) {
  complaints_.clear();
  takesNotes_ = false;
  // As warnings, they leave the syntax tree whole.
  for (const auto &[id, kind] : kindsById())
    if (engine.getDiagnosticIDs()->isWarningOrExtension(id))
      engine.setSeverity(id, diag::Severity::Warning, {});
  // These became errors after Clang 14.
  for (const char *group : {"missing-template-arg-list-after-template-kw", "parentheses",
                            "invalid-specialization", "implicit-function-declaration",
                            "implicit-int", "int-conversion", "incompatible-pointer-types"})
    engine.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored);
}

void Listener::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                const clang::Diagnostic &diagnostic) {
  if (level == clang::DiagnosticsEngine::Note) {
    if (takesNotes_)
      complaints_.back().notes.push_back(diagnostic.getLocation());
    if (takesNotes_ &&
        llvm::is_contained<unsigned>({diag::note_function_template_spec_here,
                                      diag::note_template_member_function_here,
                                      diag::note_template_class_instantiation_here,
                                      diag::note_template_type_alias_instantiation_here},
                                     diagnostic.getID()))
      complaints_.back().places.push_back(diagnostic.getLocation());
    return;
  }
  const MccErrorKind *kind = kindOf(diagnostic);
  takesNotes_ = kind != nullptr || level >= clang::DiagnosticsEngine::Error;
  if (!takesNotes_)
    return;
  complaints_.push_back(
      {{level, diagnostic}, {}, {diagnostic.getLocation()}, kind, lastTypeOf(diagnostic)});
  if (kind == nullptr && firstError_.empty())
    firstError_ = withPlace(complaints_.back().diagnostic);
}

} // namespace musaport::semantic
