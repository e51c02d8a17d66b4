#include "runner/tools/record/layer/dispatch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>

namespace clv::record {
namespace {

using Entries = std::array<void*, sizeof(Table) / sizeof(void*)>;

struct PatchedTable {
  const Table* address;
  Table original;
  const PatchedTable* earlier;
};

std::mutex dispatchMutex;
std::atomic<bool> isLayer = false;
Table layerTarget, layerTable;
std::atomic<const PatchedTable*> patchedTables = nullptr;

Table copyOf(const Table& table, size_t entries) {
  Table copy{};
  std::memcpy(&copy, &table, std::min(entries * sizeof(void*), sizeof copy));
  return copy;
}

// A function that the driver lacks must stay missing.
void putHooksInto(Table& table, size_t entries) {
  Table ours{};
  for (const auto add : {addProgramHooks, addKernelHooks, addMemoryHooks, addLaunchHooks, addUserEventHooks})
    add(ours);
  const auto hooks = std::bit_cast<Entries>(ours), present = std::bit_cast<Entries>(copyOf(table, entries));
  for (size_t i = 0; i < hooks.size(); ++i)
    if (hooks[i] != nullptr && present[i] != nullptr)
      std::memcpy(reinterpret_cast<char*>(&table) + i * sizeof(void*), &hooks[i], sizeof(void*));
}

const PatchedTable* patchOf(const Table* table) {
  const PatchedTable* patch = patchedTables;
  while (patch != nullptr && patch->address != table) patch = patch->earlier;
  return patch;
}

}  // namespace

const Table& next(const void* object) {
  if (isLayer) return layerTarget;
  const PatchedTable* patch = patchOf(tableOf(object));
  return patch != nullptr ? patch->original : *tableOf(object);
}

const Table& becomeLayer(const Table& target, size_t entries) {
  const std::lock_guard lock(dispatchMutex);
  if (!joinRun() || patchedTables != nullptr) return *new Table(copyOf(target, entries));
  // A second loader in the process shares the first one's target, which serves any driver's objects.
  if (isLayer) return layerTable;
  layerTable = layerTarget = copyOf(target, entries);
  putHooksInto(layerTable, entries);
  isLayer = true;
  return layerTable;
}

void patchDriverOf(cl_context context, size_t entries) {
  const std::lock_guard lock(dispatchMutex);
  Table* table = tableOf(context);
  if (isLayer || patchOf(table) != nullptr || !makeWritable(table, entries)) return;
  patchedTables = new PatchedTable{table, copyOf(*table, entries), patchedTables};
  putHooksInto(*table, entries);
}

bool makeWritable(Table* table, size_t entries) {
  const size_t intoPage = reinterpret_cast<uintptr_t>(table) % getpagesize();
  if (mprotect(reinterpret_cast<char*>(table) - intoPage, intoPage + entries * sizeof(void*),
               PROT_READ | PROT_WRITE) == 0)
    return true;
  note(NoteKind::Trouble, "the loader has no layers, and a driver's table of functions cannot be changed");
  return false;
}

}  // namespace clv::record
