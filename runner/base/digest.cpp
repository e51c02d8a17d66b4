#include "runner/base/digest.h"

#include <sha2.h>

#include <array>

namespace clv {

struct Digest::State {
  SHA2_CTX context;
};

Digest::Digest() : state_(std::make_unique<State>()) { SHA256Init(&state_->context); }
Digest::~Digest() = default;

void Digest::addBytes(std::string_view bytes) {
  SHA256Update(&state_->context, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void Digest::add(std::string_view field) {
  add(field.size());
  addBytes(field);
}

void Digest::add(uint64_t number) { addBytes(std::to_string(number) + " "); }

std::string Digest::take() {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digits{};
  SHA256End(&state_->context, digits.data());
  SHA256Init(&state_->context);
  return {digits.data(), 16};
}

std::string hashOf(std::string_view bytes) {
  Digest digest;
  digest.addBytes(bytes);
  return digest.take();
}

}  // namespace clv
