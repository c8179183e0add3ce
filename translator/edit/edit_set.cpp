#include "edit/edit_set.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace musaport {
namespace {

/// Appends an insertion whose copy has the `replacements` made in it.
void appendCopy(Edit insertion, llvm::ArrayRef<Edit> replacements, std::vector<Edit> &out) {
  const Span copied = insertion.copied;
  for (const Edit *next = std::ranges::upper_bound(replacements, copied.begin, {},
                                                   [](const Edit &edit) { return edit.span.end; });
       next != replacements.end() && next->span.begin < copied.end; ++next) {
    insertion.copied.end = std::max(insertion.copied.begin, next->span.begin);
    // A replacement that spans several copies is made in the first.
    Edit rest{insertion.span,
              copied.contains(next->span.begin) ? next->text : "",
              {std::min(next->span.end, copied.end), copied.end}};
    out.push_back(std::exchange(insertion, std::move(rest)));
  }
  out.push_back(std::move(insertion));
}

} // namespace

bool EditSet::replace(Span span, std::string text) {
  if (!claimed_.add(span))
    return false;
  if (text != view_.slice(span.begin, span.end))
    edits_.push_back({span, std::move(text)});
  return true;
}

bool EditSet::empties(Span span) const {
  const auto isBlank = [](llvm::StringRef text) { return text.trim(" \t\r\n\\;").empty(); };
  if (isUnclaimed(span))
    return false;
  std::string left = view_.slice(span.begin, span.end).str();
  const bool hadWords = !isBlank(left);
  for (const Edit &edit : edits_) {
    if (edit.span.begin >= span.begin && edit.span.begin < span.end && !isBlank(edit.text))
      return false;
    for (std::size_t at = std::max(edit.span.begin, span.begin);
         at < std::min(edit.span.end, span.end); ++at)
      left[at - span.begin] = ' ';
  }
  return hadWords && isBlank(left);
}

void EditSet::insert(std::size_t offset, std::string text) {
  edits_.push_back({{offset, offset}, std::move(text)});
}

void EditSet::insertCopy(std::size_t offset, Span original) {
  edits_.push_back({{offset, offset}, "", original});
}

void EditSet::quoteIfEdited(Span span, llvm::StringRef quote) {
  if (llvm::none_of(edits_, [&](const Edit &edit) { return span.contains(edit.span.begin); }))
    return;
  edits_.insert(edits_.begin(), {{span.begin, span.begin}, quote.str()});
  insert(span.end, quote.str());
}

void EditSet::escapeNewText(llvm::function_ref<void(std::size_t, std::string &)> escape) {
  for (Edit &edit : edits_)
    escape(edit.span.begin, edit.text);
}

std::vector<Edit> EditSet::finish() && {
  const auto placeOf = [](const Edit &edit) { return std::pair(edit.span.begin, edit.span.end); };
  if (!std::ranges::is_sorted(edits_, {}, placeOf))
    std::ranges::stable_sort(edits_, {}, placeOf);
  const std::vector<Span> moved = sortedApart(std::move(moved_));
  const auto isMoved = [&](const Edit &edit) {
    return edit.span.size() > 0 && findSpan(moved, edit.span.begin) != nullptr;
  };
  const bool hasCopies =
      llvm::any_of(edits_, [](const Edit &edit) { return edit.copied.size() > 0; });
  const auto replacements = llvm::filter_to_vector(
      edits_, [&](const Edit &edit) { return hasCopies && edit.span.size() > 0; });
  std::erase_if(edits_, isMoved);
  for (const Span span : removed_)
    edits_.push_back({span, ""});
  if (!removed_.empty())
    std::ranges::stable_sort(edits_, {}, placeOf);
  std::vector<Edit> result;
  result.reserve(edits_.size());
  std::size_t done = 0;
  for (Edit &edit : edits_) {
    edit.span = {std::max(edit.span.begin, done), std::max(edit.span.end, done)};
    done = edit.span.end;
    appendCopy(std::move(edit), replacements, result);
  }
  return result;
}

} // namespace musaport
