// The layout of a message's bytes, as text: "{ i4 string }". Executables of different builds, or for
// different processors, understand each other only if their shapes are equal. A field whose width depends on
// the processor changes the shape, and a type that is sent as CLVERDICT_PLAIN_BYTES does not compile.
#pragma once

#include <algorithm>
#include <bit>
#include <typeindex>

#include "runner/base/process/archive.h"

static_assert(std::endian::native == std::endian::little, "numbers are sent as they lie in memory");

// There, so that the types' fields are found as cereal's own archives find them.
namespace cereal {

class ShapeArchive {
 public:
  std::string text;

  template <class... Fields>
  void operator()(const Fields&... /*fields*/) {
    (add(static_cast<Fields*>(nullptr)), ...);
  }

  template <class Type>
  void add(Type* /*type*/) {
    if constexpr (std::is_arithmetic_v<Type> || std::is_enum_v<Type>) {
      text += (std::is_floating_point_v<Type> ? " f" : " i") + std::to_string(sizeof(Type));
    } else if (std::ranges::count(open_, std::type_index(typeid(Type))) > 0) {
      text += " ^";  // a type that holds itself
    } else {
      Type value{};
      open_.emplace_back(typeid(Type));
      text += " {";
      serialize(*this, value);
      text += " }";
      open_.pop_back();
    }
  }

 private:
  template <class... Types>
  void addAll(const std::string& container) {
    text += " " + container + "(";
    (add(static_cast<Types*>(nullptr)), ...);
    text += " )";
  }

  void add(std::string* /*type*/) { text += " string"; }
  template <class Type>
  void add(std::vector<Type>* /*type*/) {
    addAll<Type>("list");
  }
  template <class Type>
  void add(std::set<Type>* /*type*/) {
    addAll<Type>("list");
  }
  template <class Key, class Value>
  void add(std::map<Key, Value>* /*type*/) {
    addAll<Key, Value>("list");
  }
  template <class Type, size_t kCount>
  void add(std::array<Type, kCount>* /*type*/) {
    addAll<Type>(std::to_string(kCount));
  }
  template <class Type>
  void add(std::optional<Type>* /*type*/) {
    addAll<Type>("optional");
  }
  template <class... Types>
  void add(std::variant<Types...>* /*type*/) {
    addAll<Types...>("variant");
  }
  template <class Type>
  void add(BinaryData<Type>* type) = delete;  // name its fields with CLVERDICT_FIELDS

  std::vector<std::type_index> open_;
};

}  // namespace cereal

namespace clv::process {

template <class Message>
std::string shapeOf() {
  cereal::ShapeArchive archive;
  archive(Message{});
  return archive.text;
}

}  // namespace clv::process
