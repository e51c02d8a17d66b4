// A kernel as its caller sees it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/numeric/image_description.h"
#include "reference/numeric/scalar.h"

namespace clv::ir {

enum class Space : uint8_t { Private, Global, Constant, Local, Generic };

// `count` consecutive scalars: a vector's lanes (three for a 3-vector) or an array of scalars.
struct Field {
  uint64_t offset = 0;
  Scalar scalar = Scalar::U8;
  uint64_t count = 1;
  std::string name;  // the path from the element, such as ".pos" or ".cells[2].id"; empty at top level
  bool isPointer = false;

  friend bool operator==(const Field&, const Field&) = default;
};

// A type, flattened. Fields are in order of offset, and a byte in no field is padding. A union is its
// largest member, `void` is one uchar, and a `bool` in memory is a Scalar::Bool of one byte.
struct Layout {
  std::string typeName;
  uint64_t size = 1;
  uint64_t alignment = 1;
  std::vector<Field> fields;

  friend bool operator==(const Layout&, const Layout&) = default;
};

enum class ParameterKind : uint8_t {
  Value,   // a scalar or a vector, in registers
  Struct,  // by value: the function takes a pointer to the work-item's own copy
  Buffer,  // a pointer to global, constant or local memory
  Image,
  Sampler,
  Unsupported,  // a pipe, a queue or a multi-sample image; Layout::typeName says which
};

enum class ImageAccess : uint8_t { Read, Write, ReadWrite };

struct Parameter {
  std::string name;
  ParameterKind kind = ParameterKind::Value;
  Layout layout;  // of the value, or of what a Buffer points to
  Space space = Space::Private;
  bool isConst = false;
  ImageKind imageKind = ImageKind::Image2D;
  ImageAccess imageAccess = ImageAccess::Read;
  bool depthImage = false;
};

struct Kernel {
  std::string name;
  uint32_t function = 0;
  std::vector<Parameter> parameters;
  std::optional<std::array<uint64_t, 3>> requiredGroupSize;
  std::optional<std::array<uint64_t, 3>> groupSizeHint;
  uint32_t requiredSubGroupSize = 0;  // if the device has an extension for that
  bool uniformGroups = true;          // the build demands that the local size divide the global size
};

}  // namespace clv::ir
