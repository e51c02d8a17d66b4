// How calls reach our hooks, and go on from them to the driver.
#pragma once

#include <CL/cl_icd.h>

#include <string>

#include "runner/tools/record/layer/run.h"

namespace clv::record {

using Table = cl_icd_dispatch;

// Where a call goes on to, by its first argument. Calls through this are not seen by our hooks.
const Table& next(const void* object);

// The two ways in. Whichever comes first is the only one, so nothing is recorded twice.
// Returns the table for the loader.
const Table& becomeLayer(const Table& target, size_t entries);
void patchDriverOf(cl_context context, size_t entries);

// The table that each object of a driver starts with.
inline Table* tableOf(const void* object) { return *static_cast<Table* const*>(object); }
// Drivers keep their tables in read-only memory.
bool makeWritable(Table* table, size_t entries);

// Each sets the entries for its part of the API.
void addProgramHooks(Table& table);
void addKernelHooks(Table& table);
void addMemoryHooks(Table& table);
void addLaunchHooks(Table& table);
void addUserEventHooks(Table& table);

// A hook for a function that makes an object, which `adopt` then gets.
template <auto entry, auto adopt, class Object, class First, class... Rest>
Object creating(First first, Rest... rest) {
  const Object object = (next(first).*entry)(first, rest...);
  if (object != nullptr) guarded([&] { adopt(object); });
  return object;
}

// What a clGet...Info function says, or zero.
template <class Value, class Query, class Object>
Value infoOf(Query Table::*query, Object object, cl_uint name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  return (next(object).*query)(object, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <class Query, class Object>
std::string textInfoOf(Query Table::*query, Object object, cl_uint name) {
  size_t size = 0;
  if ((next(object).*query)(object, name, 0, nullptr, &size) != CL_SUCCESS) return {};
  std::string text(size, '\0');
  if ((next(object).*query)(object, name, size, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.substr(0, text.find('\0'));
}

}  // namespace clv::record
