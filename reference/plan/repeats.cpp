#include "reference/plan/repeats.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <stdexcept>

namespace clv {
namespace {

constexpr size_t kMostRepeatedBytes = 4 << 20, kDeepestRepeat = 16;

bool isLetterOfName(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

struct Repeat {
  std::string name;
  int64_t value = 0, last = 0, step = 1;
  size_t body = 0;  // its first line

  bool isOver() const { return step > 0 ? value > last : value < last; }
};

Repeat parseRepeat(const std::vector<std::string>& words) {
  const auto malformed = [] {
    return std::invalid_argument(
        "write repeat NAME=FIRST,LAST[,STEP], with whole numbers and a step other than 0");
  };
  const size_t equals = words.size() == 2 ? words[1].find('=') : 0;
  if (equals == 0 || equals == std::string::npos) throw malformed();
  const std::string name = words[1].substr(0, equals);
  std::vector<int32_t> numbers;
  const char* end = words[1].data() + words[1].size();
  for (const char* at = &words[1][equals]; at != end;) {
    const auto [next, error] = std::from_chars(at + 1, end, numbers.emplace_back());
    if (error != std::errc{} || (next != end && *next != ',')) throw malformed();
    at = next;
  }
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() != 3 || numbers[2] == 0 || !std::all_of(name.begin(), name.end(), isLetterOfName))
    throw malformed();
  return {name, numbers[0], numbers[1], numbers[2]};
}

std::string withCounters(std::string word, const std::vector<Repeat>& open) {
  for (size_t at = 0; (at = word.find('@', at)) != std::string::npos; ++at) {
    const std::string name(word.begin() + at + 1,
                           std::find_if_not(word.begin() + at + 1, word.end(), isLetterOfName));
    const auto repeat =
        std::find_if(open.rbegin(), open.rend(), [&](const Repeat& each) { return each.name == name; });
    if (repeat == open.rend()) throw std::invalid_argument("no repeat around this line counts @" + name);
    word.replace(at, name.size() + 1, std::to_string(repeat->value));
  }
  return word;
}

bool hasVerb(const DirectiveLine& line, const char* verb) {
  return !line.words.empty() && line.words[0] == verb;
}

size_t endOfRepeat(const std::vector<DirectiveLine>& lines, size_t start) {
  for (size_t i = start, depth = 0; i < lines.size(); ++i) {
    if (hasVerb(lines[i], "repeat")) ++depth;
    if (hasVerb(lines[i], "end") && --depth == 0) return i;
  }
  throw std::invalid_argument("the repeat has no end");
}

}  // namespace

void expandRepeats(const std::vector<DirectiveLine>& lines, size_t& number,
                   const std::function<void(const std::vector<std::string>&)>& visit) {
  std::vector<Repeat> open;
  size_t repeatedBytes = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    number = lines[i].number;
    std::vector<std::string> words = lines[i].words;
    for (size_t k = 0; k < words.size() && !open.empty(); ++k) {
      words[k] = withCounters(words[k], open);
      repeatedBytes += words[k].size() + 1;
    }
    if (hasVerb(lines[i], "repeat")) {
      Repeat repeat = parseRepeat(words);
      const size_t end = endOfRepeat(lines, i);
      if (open.size() == kDeepestRepeat) throw std::invalid_argument("the repeats nest too deeply");
      repeatedBytes += end - i;
      repeat.body = i + 1;
      if (repeat.isOver()) {
        i = end;
      } else {
        open.push_back(repeat);
      }
    } else if (hasVerb(lines[i], "end")) {
      if (open.empty() || words.size() > 1)
        throw std::invalid_argument("`end` stands alone, and closes a repeat");
      open.back().value += open.back().step;
      if (open.back().isOver()) {
        open.pop_back();
      } else {
        i = open.back().body - 1;
      }
    } else {
      visit(words);
    }
    if (repeatedBytes > kMostRepeatedBytes)
      throw std::invalid_argument("the repeats come to more than 4 MiB");
  }
}

}  // namespace clv
