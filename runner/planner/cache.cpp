#include "runner/planner/cache.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "runner/base/digest.h"
#include "runner/base/environment.h"
#include "runner/base/process/wire.h"
#include "runner/base/text.h"
#include "runner/planner/planner.h"

namespace clv::planner {
namespace {

constexpr uint32_t kDefaultMebibytes = 1024;

uint64_t chosenSize() {
  const std::string chosen = environmentValue("CLVERDICT_CACHE_MIB");
  uint32_t mebibytes = kDefaultMebibytes;
  const char* end = chosen.data() + chosen.size();
  const auto [stop, error] = std::from_chars(chosen.data(), end, mebibytes);
  if (!chosen.empty() && (error != std::errc() || stop != end)) {
    throw std::runtime_error("CLVERDICT_CACHE_MIB is " + text::printableLine(chosen) +
                             ", which is no number of MiB; 0 turns the cache off");
  }
  return uint64_t{mebibytes} << 20;
}

// Changes with whatever could make the dynamic loader choose other code for the worker.
std::string nameOfVersion() {
  const std::string executable = process::siblingExecutable(kWorkerName);
  Digest digest;
  for (const std::string& field : {executable, stampOf(executable), stampOf("/etc/ld.so.cache"),
                                   environmentValue("LD_LIBRARY_PATH"), environmentValue("LD_PRELOAD")})
    digest.add(field);
  return digest.take();
}

// Most answers hold wherever the source lies. Those that may quote its path are kept under that as well.
std::string nameOf(const Cache::Key& key, bool byPath, const std::string& planRequest = "") {
  Digest digest;
  digest.add(key.content);
  digest.add(byPath ? "at " + key.place : "anywhere");
  digest.add(planRequest);
  if (planRequest.empty()) return digest.take();
  for (const auto& [path, state] : *key.files) {
    digest.add(path);
    digest.add(state);
  }
  return digest.take();
}

}  // namespace

std::shared_ptr<Cache> Cache::open() {
  const uint64_t size = chosenSize();
  const std::string folder = cacheFolder("plans");
  if (size == 0 || folder.empty()) return nullptr;
  try {
    return std::make_shared<Cache>(folder, size);
  } catch (const Failure&) {
    return nullptr;  // each case will say what is wrong with the reference
  }
}

Cache::Cache(std::string folder, uint64_t mostBytes) : folder_(std::move(folder), mostBytes) {
  const std::string name = nameOfVersion();
  const auto isUnchanged = [](const auto& file) { return stampOf(file.first) == file.second; };
  std::optional<Reply> known = find(name);
  if (known && known->files && std::all_of(known->files->begin(), known->files->end(), isUnchanged)) {
    version_ = std::move(*known);
  } else {
    version_ = Planner().version();
    folder_.keep(name, process::encode(version_));
  }
}

std::optional<Reply> Cache::find(const std::string& name) const {
  const std::optional<std::string> bytes = folder_.find(name);
  if (!bytes) return std::nullopt;
  return process::decode<Reply>(*bytes);
}

Cache::Key Cache::keyOf(frontend::CompileRequest source) const {
  Key key{
      .place = process::encode(Request(frontend::CompileRequest{
          .path = std::exchange(source.path, ""), .includeRule = std::exchange(source.includeRule, {})}))};
  const std::string encoded = process::encode(Request(std::move(source)));
  key.readsOwnPath = encoded.find("_FILE") != std::string::npos;  // __FILE__ and its kin
  Digest digest;
  digest.add(version_.build);
  digest.add(encoded);
  key.content = digest.take();
  return key;
}

std::optional<Reading> Cache::findReading(Key& key) const {
  const auto isUnchanged = [](const auto& file) { return contentStateOf(file.first) == file.second; };
  for (const bool byPath : {false, true}) {
    std::optional<Reply> known = find(nameOf(key, byPath));
    if (!known || !std::all_of(known->files->begin(), known->files->end(), isUnchanged)) continue;
    key.files = std::move(known->files);
    return std::move(known->reading);
  }
  return std::nullopt;
}

void Cache::keepReading(Key& key, const Reply& reply) {
  key.files = reply.files;
  if (!key.files) return;
  const frontend::SourceFacts& facts = reply.reading.facts;
  const bool byPath = key.readsOwnPath || !key.files->empty() || !facts.diagnostics.empty() ||
                      facts.status != frontend::SourceFacts::Status::Valid;
  folder_.keep(nameOf(key, byPath), process::encode(reply));
}

bool Cache::hasPlan(const Key& key, const std::string& request) const {
  return key.files &&
         (folder_.contains(nameOf(key, false, request)) || folder_.contains(nameOf(key, true, request)));
}

std::optional<Plan> Cache::findPlan(const Key& key, const std::string& request) const {
  if (!key.files) return std::nullopt;
  for (const bool byPath : {false, true}) {
    if (std::optional<Reply> known = find(nameOf(key, byPath, request))) return std::move(known->plan);
  }
  return std::nullopt;
}

void Cache::keepPlan(const Key& key, const std::string& request, const Reply& reply,
                     const std::string& encoded) {
  if (!key.files) return;
  const bool byPath = key.readsOwnPath || !reply.plan.diagnostic.empty() || !reply.plan.reason.empty();
  folder_.keep(nameOf(key, byPath, request), encoded);
}

}  // namespace clv::planner
