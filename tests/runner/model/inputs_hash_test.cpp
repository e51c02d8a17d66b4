#include "runner/model/inputs_hash.h"

#include <gtest/gtest.h>

#include <set>

namespace clv {
namespace {

std::string hashWith(const View& view, bool localIsNull = false, uint64_t local = 2) {
  const Launch launch{"k",
                      {.global = {4, 1, 1}, .local = {local, 1, 1}},
                      {{.kind = Argument::Kind::Memory, .view = view}, {.value = {7}}},
                      localIsNull};
  Digest digest;
  addInputs(digest, {.memory = {{{1, 2}}, {{3}}}, .launches = {launch}});
  return digest.take();
}

// Stored results are replayed and compared by it.
TEST(InputsHash, OfWholeBuffersNeverChanges) { EXPECT_EQ(hashWith(View::whole(1)), "addc28070e5c87f1"); }

TEST(InputsHash, TellsApartAllThatADriverCan) {
  const std::set hashes{hashWith(View::whole(0)),      hashWith(View::whole(1)), hashWith(View::null()),
                        hashWith({0, 0, 2}),           hashWith({0, 0, 1}),      hashWith({0, 1, 1}),
                        hashWith(View::whole(0), true)};
  EXPECT_EQ(hashes.size(), 7);
  EXPECT_EQ(hashWith(View::whole(0), true, 2), hashWith(View::whole(0), true, 4));
}

}  // namespace
}  // namespace clv
