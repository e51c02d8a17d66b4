#include "reference/machine/queries.h"

#include <algorithm>

namespace clv::machine {
namespace {

using ir::Query;

uint64_t answerSubGroupQuery(Query query, const Invocation& invocation, const WorkItem& item) {
  const uint64_t size = requireSubGroupSize(invocation), members = item.group->workItems();
  switch (query) {
    case Query::SubGroupSize: return std::min(size, members - item.subGroup * size);
    case Query::MaxSubGroupSize: return size;
    case Query::NumSubGroups: return (members + size - 1) / size;
    case Query::EnqueuedNumSubGroups: return (invocation.range.groupSize() + size - 1) / size;
    case Query::SubGroupId: return item.subGroup;
    default: return item.linearLocalId % size;
  }
}

}  // namespace

uint32_t requireSubGroupSize(const Invocation& invocation) {
  if (invocation.subGroupSize == 0)
    stop(Problem::Undecided, "how the driver forms sub-groups of this work-group is not known");
  return invocation.subGroupSize;
}

uint64_t answerQuery(Query query, uint64_t dimension, const Invocation& invocation, const WorkItem& item) {
  const NDRange& range = invocation.range;
  const bool exists = dimension < range.dimensions;
  const auto fromOffset = [&](unsigned d) { return item.globalId[d] - range.offset[d]; };
  switch (query) {
    case Query::WorkDim: return range.dimensions;
    case Query::GlobalSize: return exists ? range.global[dimension] : 1;
    case Query::GlobalId: return exists ? item.globalId[dimension] : 0;
    case Query::LocalSize: return exists ? item.group->size[dimension] : 1;
    case Query::EnqueuedLocalSize: return exists ? range.local[dimension] : 1;
    case Query::LocalId: return exists ? item.localId[dimension] : 0;
    case Query::NumGroups: return exists ? range.groups(dimension) : 1;
    case Query::GroupId: return exists ? item.group->id[dimension] : 0;
    case Query::GlobalOffset: return exists ? range.offset[dimension] : 0;
    case Query::GlobalLinearId:
      return (fromOffset(2) * range.global[1] + fromOffset(1)) * range.global[0] + fromOffset(0);
    case Query::LocalLinearId: return item.linearLocalId;
    default: return answerSubGroupQuery(query, invocation, item);
  }
}

}  // namespace clv::machine
