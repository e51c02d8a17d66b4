// Whether a device's output is what the calls of printf may give.
//
// The output of one work-item is matched exactly. Several work-items may be intermixed down to single
// characters, and deciding that is NP-complete, so there we check what every interleaving preserves:
// how often each character occurs, and the order within each work-item.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "reference/builtins/printf.h"
#include "reference/builtins/printf_conversion.h"

namespace clv::builtins {
namespace {

constexpr size_t kShownCharacters = 80;

PrintfConversion conversionOf(const PrintedPiece& piece) {
  std::string_view text = piece.text;
  return PrintfConversion::take(text);
}

Spellings spellingsOf(const PrintedPiece& piece) {
  if (piece.literal) return {piece.text, piece.text.size(), piece.text.size()};
  return spellingsOf(conversionOf(piece), piece.type, piece.value);
}

// Where `call` may end in `output`, if it starts at one of `starts`.
std::set<size_t> endsOf(const Printed& call, std::string_view output, std::set<size_t> starts) {
  for (const PrintedPiece& piece : call.pieces) {
    const Spellings spellings = spellingsOf(piece);
    std::set<size_t> ends;
    for (const size_t start : starts) {
      const std::string_view rest = output.substr(start);
      if (!rest.starts_with(spellings.prefix)) continue;
      for (size_t size = spellings.shortest; size <= std::min(spellings.longest, rest.size()); ++size) {
        const std::string_view text = rest.substr(0, size);
        if (!piece.literal && size > 1 && text.back() == '\n' && piece.text.back() != 'c') break;
        if (piece.literal || maySpell(conversionOf(piece), piece.type, piece.value, text)) {
          ends.insert(start + size);
        }
      }
    }
    starts = std::move(ends);
  }
  return starts;
}

std::string excerpt(std::string_view output, size_t start) {
  return quoteText(output.substr(start, kShownCharacters));
}

std::optional<std::string> matchInOrder(std::span<const Printed> calls, std::string_view output) {
  std::set<size_t> positions{0};
  for (const Printed& call : calls) {
    const size_t reached = *positions.rbegin();
    positions = endsOf(call, output, positions);
    if (positions.empty()) {
      return fmt::format("printf gave {}; allowed: {}", excerpt(output, reached), describe(call));
    }
  }
  if (positions.contains(output.size())) return std::nullopt;
  return fmt::format("printf gave {} after the last call's text", excerpt(output, *positions.rbegin()));
}

// Points a reader at the likely place: the first call whose text is nowhere to be found in one piece.
std::string firstAbsentCall(std::span<const Printed> calls, std::string_view output) {
  for (const Printed& call : calls) {
    for (const PrintedPiece& piece : call.pieces) {
      if (output.find(spellingsOf(piece).prefix) != std::string_view::npos) continue;
      return fmt::format("; work-item {} should print {}", call.workItem, describe(call));
    }
  }
  return "";
}

std::optional<std::string> checkInterleaved(std::span<const Printed> calls, std::string_view output) {
  std::array<std::vector<size_t>, 256> places;
  for (size_t i = 0; i < output.size(); ++i) places[static_cast<unsigned char>(output[i])].push_back(i);

  std::array<size_t, 256> needed{};
  std::map<uint64_t, size_t> earliest;  // by work-item: where its next character may be
  size_t shortest = 0, longest = 0;
  for (const Printed& call : calls) {
    size_t& position = earliest[call.workItem];
    for (const PrintedPiece& piece : call.pieces) {
      const Spellings spellings = spellingsOf(piece);
      shortest += spellings.shortest;
      longest += spellings.longest;
      for (const unsigned char c : spellings.prefix) {
        const auto place = std::lower_bound(places[c].begin(), places[c].end(), position);
        if (place == places[c].end() || ++needed[c] > places[c].size()) {
          return fmt::format("a {} is missing", quoteText(std::string(1, static_cast<char>(c))));
        }
        position = *place + 1;
      }
    }
  }
  if (output.size() >= shortest && output.size() <= longest) return std::nullopt;
  return fmt::format("it has {} bytes, not {} to {}", output.size(), shortest, longest);
}

}  // namespace

std::optional<std::string> findPrintfMismatch(std::span<const Printed> calls, std::string_view output) {
  const bool oneWorkItem = std::all_of(
      calls.begin(), calls.end(), [&](const Printed& call) { return call.workItem == calls[0].workItem; });
  if (oneWorkItem) return matchInOrder(calls, output);
  const auto problem = checkInterleaved(calls, output);
  if (!problem) return std::nullopt;
  return fmt::format("printf gave {}, which is no interleaving of the calls: {}{}", excerpt(output, 0),
                     *problem, firstAbsentCall(calls, output));
}

}  // namespace clv::builtins
