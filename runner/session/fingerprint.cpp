#include "runner/session/fingerprint.h"

#include "reference/plan/directives.h"
#include "runner/base/digest.h"
#include "runner/model/wording.h"

namespace clv::session {
namespace {

void addAll(Digest& digest, const std::vector<std::string>& fields) {
  digest.add(fields.size());
  for (const std::string& field : fields) digest.add(field);
}

}  // namespace

bool mayIncludeFiles(const Batch& batch) {
  const Case& first = batch.front();
  return first.program && !first.isGenerated() && first.program->source.find("include") != std::string::npos;
}

std::string fingerprintOf(const Batch& batch, const IncludedFiles& included) {
  const Case& first = batch.front();
  Program whole = first.program ? *first.program : Program{};
  Case::Open open = first.open.value_or(Case::Open{});
  for (const Case& each : batch) {
    if (each.isGenerated() && &each != &first) whole.source += each.program->source;
    if (!each.open) open.launches[each.kernel] = each.launches;
  }

  Digest digest;
  addAll(digest, {first.id, open.variant, first.file,
                  first.settled && !first.program ? reasonOf(*first.settled) : ""});
  digest.add(whole.source);
  addAll(digest, whole.options);
  addAll(digest, whole.features);
  for (const auto& [kernel, specs] : open.launches) {
    for (const LaunchSpec& spec : specs) addAll(digest, {kernel, formatSpec(spec)});
  }
  for (const Case& each : batch) {
    if (each.isGenerated()) digest.add(each.id);
  }
  for (const Case& each : batch) {
    if (each.earlier) addAll(digest, {each.id, each.earlier->inputsHash});
  }
  for (const auto& [path, bytes] : included) digest.add(bytes);
  return digest.take();
}

}  // namespace clv::session
