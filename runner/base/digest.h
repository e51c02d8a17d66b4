// The hashes in a run's folder: the first 16 hex digits of a SHA-256.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace clv {

class Digest {
 public:
  Digest();
  ~Digest();

  void addBytes(std::string_view bytes);
  // With its length, so that neighbours cannot run together.
  void add(std::string_view field);
  void add(uint64_t number);
  // The hash so far; the digest then starts anew.
  std::string take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::string hashOf(std::string_view bytes);

}  // namespace clv
