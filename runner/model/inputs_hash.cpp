#include "runner/model/inputs_hash.h"

namespace clv {
namespace {

void addObject(Digest& digest, const MemoryObject& object) {
  digest.add(viewOf(object.contents));
  if (!object.image) return;
  digest.add(static_cast<uint64_t>(object.image->format.order));
  digest.add(static_cast<uint64_t>(object.image->format.type));
  for (const uint32_t extent : object.image->size) digest.add(extent);
}

void addLaunch(Digest& digest, const Launch& launch) {
  for (unsigned d = 0; d < launch.range.dimensions; ++d) {
    digest.add(launch.range.global[d]);
    digest.add(launch.localIsNull ? 0 : launch.range.local[d]);
    digest.add(launch.range.offset[d]);
  }
  for (const Argument& argument : launch.arguments) {
    digest.add(viewOf(argument.value));
    digest.add(argument.kind == Argument::Kind::Memory ? argument.view.object : argument.number);
    if (!argument.view.isSubBuffer()) continue;
    digest.add("sub-buffer");
    digest.add(argument.view.offset);
    digest.add(argument.view.size);
  }
}

}  // namespace

void addInputs(Digest& digest, const Trial& trial) {
  for (const MemoryObject& object : trial.memory) addObject(digest, object);
  for (const Launch& launch : trial.launches) addLaunch(digest, launch);
}

}  // namespace clv
