// A buffer, an image or a variable.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "reference/machine/storage.h"
#include "reference/numeric/image_description.h"
#include "reference/program/signature.h"

namespace clv::machine {

struct Object {
  std::string_view name;
  ir::Space space = ir::Space::Private;
  uint64_t size = 0;
  uint64_t alignment = 1;
  bool readOnly = false;
  bool live = true;
  std::optional<uint32_t> argument;  // the kernel argument that it is
  std::optional<ImageDescription> image;
  Storage storage;

  uint64_t extent = 0;     // the end of the furthest access
  bool written = false;    // at any time
  unsigned forkDepth = 0;  // how many undecided branches were open when its life began

  bool isShared() const { return space == ir::Space::Global || space == ir::Space::Local; }
  bool comesFromHost() const {
    return argument && (space == ir::Space::Global || space == ir::Space::Constant);
  }
};

}  // namespace clv::machine
