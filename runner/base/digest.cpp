#include "runner/base/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#include <array>

namespace clv {

struct Digest::State {
  sha256_ctx context;
};

Digest::Digest() : state_(std::make_unique<State>()) { sha256_init(&state_->context); }
Digest::~Digest() = default;

void Digest::addBytes(std::string_view bytes) {
  sha256_update(&state_->context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
}

void Digest::add(std::string_view field) {
  add(field.size());
  addBytes(field);
}

void Digest::add(uint64_t number) { addBytes(std::to_string(number) + " "); }

std::string Digest::take() {
  std::array<uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_digest(&state_->context, digest.size(), digest.data());
  std::string digits(16, '0');
  base16_encode_update(digits.data(), digits.size() / 2, digest.data());
  return digits;
}

std::string hashOf(std::string_view bytes) {
  Digest digest;
  digest.addBytes(bytes);
  return digest.take();
}

}  // namespace clv
