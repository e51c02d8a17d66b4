// A buffer, an image or a variable.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "reference/machine/storage.h"
#include "reference/numeric/image_description.h"
#include "reference/program/program.h"
#include "reference/program/view.h"

namespace clv::machine {

struct Object {
  std::string_view name;
  ir::Space space = ir::Space::Private;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool readOnly = false;
  bool isOnlyRead = false;  // as MemoryObject::isOnlyRead
  bool live = true;
  bool isCapped = false;             // as MemoryObject::isCapped
  std::optional<uint32_t> argument;  // the kernel argument that it is
  std::optional<View> view;          // of the invocation's memory, if that argument is a pointer or an image
  std::optional<ImageDescription> image;
  Storage storage;

  uint64_t extent = 0;     // the end of the furthest access
  bool written = false;    // at any time of this launch; in an Execution, of earlier ones too
  unsigned forkDepth = 0;  // how many undecided branches were open when its life began
  uint64_t bornAt = 0;     // Memory::births() when it did
  uint8_t life = 0;        // as Pointer::life
  const ir::ConstBytes* constBytes = nullptr;

  void seal(const ir::ConstBytes& bytes) { constBytes = bytes.empty() ? nullptr : &bytes; }
  bool isWritable(uint64_t offset, uint64_t bytes) const {
    for (uint64_t i = 0; constBytes != nullptr && i < bytes; ++i) {
      if ((*constBytes)[(offset + i) % constBytes->size()]) return false;
    }
    return !readOnly;
  }
  bool isNeverWritten() const { return readOnly || isOnlyRead; }
  bool isShared() const { return space == ir::Space::Global || space == ir::Space::Local; }
  bool comesFromHost() const { return view && (space == ir::Space::Global || space == ir::Space::Constant); }
};

}  // namespace clv::machine
