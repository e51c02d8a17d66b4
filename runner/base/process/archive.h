// The definitions behind wire.h, and the ways to declare a type's fields. Slow to compile: include it once
// for each protocol.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

#include "runner/base/process/wire.h"

// Use both within namespace cereal. A structured binding must name every field, so one that is added to the
// type and not here stops the build instead of getting lost on the way.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define CLVERDICT_FIELDS(Type, ...)                    \
  template <class Archive>                             \
  void serialize(Archive& archive, Type& wholeValue) { \
    auto& [__VA_ARGS__] = wholeValue;                  \
    archive(__VA_ARGS__);                              \
  }

#define CLVERDICT_PLAIN_BYTES(Type)                       \
  template <class Archive>                                \
  void serialize(Archive& archive, Type& wholeValue) {    \
    static_assert(std::is_trivially_copyable_v<Type>);    \
    archive(binary_data(&wholeValue, sizeof wholeValue)); \
  }

// NOLINTEND(bugprone-macro-parentheses)

namespace clv::process {

template <class Message>
std::string encode(const Message& message) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(message);
  return std::move(stream).str();
}

template <class Message>
Message decode(const std::string& bytes) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive archive(stream);
  Message message;
  archive(message);
  return message;
}

}  // namespace clv::process
