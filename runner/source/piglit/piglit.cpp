#include "runner/source/piglit/piglit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <span>

#include "reference/numeric/format.h"
#include "runner/base/text.h"

namespace clv::source {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view kOpening = "/*!", kClosing = "!*/", kSourceSection = "[program source]";
constexpr uint64_t kMostValues = 1 << 22;

[[noreturn]] void refuse(const std::string& message) { throw std::invalid_argument(message); }

// As piglit reads them: an integer wraps to its type, and a float goes through double.
uint64_t parseValue(const std::string& word, Scalar type) {
  char* end = nullptr;
  const uint64_t bits = isFloat(type) ? encode(formatOf(type), std::strtod(word.c_str(), &end))
                                      : std::strtoull(word.c_str(), &end, 0) & maskOf(bitsOf(type));
  if (end != word.c_str() + word.size() || word.empty())
    refuse(fmt::format("`{}` is no {}", word, nameOf(type)));
  return bits;
}

const std::string& take(Words& words) {
  if (words.empty()) refuse("the line ends too soon");
  const std::string& word = words.front();
  words = words.subspan(1);
  return word;
}

bool takeIf(Words& words, std::string_view word) {
  return !words.empty() && text::lowerCase(words.front()) == word && !take(words).empty();
}

// Removes `key value` from among `words`, and returns the value.
std::string takeProperty(std::vector<std::string>& words, const std::string& key) {
  const auto found = std::find(words.begin(), words.end(), key);
  if (words.end() - found < 2) refuse(key + " is missing");
  std::string value = text::lowerCase(found[1]);
  words.erase(found, found + 2);
  return value;
}

// Directives have the same names for formats and samplers.
ArgumentSpec specFrom(const std::string& settings) {
  try {
    return parseDirectives("// clverdict: arg x " + settings, "").specsFor("").at(0).arguments.at("x");
  } catch (const DirectiveError&) {
    refuse("this is not supported: " + settings);
  }
}

// The kernel's parameter may have any type of the same size, so only the bytes carry over.
Content bytesOf(ValueType type, const std::vector<uint64_t>& values) {
  const unsigned size = clv::bytesOf(type.scalar);
  std::string digits;
  for (size_t i = 0; i < values.size(); ++i) {
    for (unsigned byte = 0; byte < size; ++byte)
      digits += fmt::format("{:02x}", values[i] >> 8 * byte & 0xFF);
    if (type.lanes == 3 && i % 3 == 2) digits.append(2 * size, '0');
  }
  return {.mode = Content::Mode::Raw, .values = {digits}};
}

struct TestArgument {
  ArgumentSpec spec;
  PiglitExpectation data;
};

void readValues(Words words, uint64_t elements, TestArgument& argument) {
  PiglitExpectation& data = argument.data;
  const uint64_t count = elements * data.type.lanes;
  if (elements > kMostValues) refuse("the argument is too large");
  // A local buffer has no contents, and the search finds its size.
  if (takeIf(words, "null")) return;
  if (takeIf(words, "random")) {
    argument.spec.content = Content{.mode = Content::Mode::Bits, .lo = -100, .hi = 100};
    return;
  }
  const bool repeats = takeIf(words, "repeat");
  while (!words.empty() && words.front() != "tolerance")
    data.values.push_back(parseValue(take(words), data.type.scalar));
  if (takeIf(words, "tolerance")) {
    data.tolerance = decode(kF64, parseValue(take(words), Scalar::F64));
    data.inUlps = takeIf(words, "ulp");
  }
  const size_t given = data.values.size();
  if (given == 0 || (!repeats && given != count))
    refuse(fmt::format("{} values are given for {}", given, count));
  data.values.resize(count);
  for (size_t i = given; i < count; ++i) data.values[i] = data.values[i - given];
  argument.spec.content = bytesOf(data.type, data.values);
}

TestArgument parseArgument(std::vector<std::string> all) {
  TestArgument argument;
  uint64_t elements = 1;
  const std::string kind = all.size() > 1 ? all[1] : "";
  if (kind == "sampler") {
    const std::string normalised = takeProperty(all, "normalized_coords"),
                      filter = takeProperty(all, "filter_mode");
    argument.spec = specFrom(fmt::format("sampler={},{}{}", filter, takeProperty(all, "addressing_mode"),
                                         normalised == "1" || normalised == "true" ? ",normalised" : ""));
  } else if (kind == "image") {
    if (takeProperty(all, "image_type") != "2d") refuse("only 2d images are supported");
    const std::string order = takeProperty(all, "image_channel_order"),
                      width = takeProperty(all, "image_width");
    const std::string type = takeProperty(all, "image_channel_data_type"),
                      height = takeProperty(all, "image_height");
    argument.spec = specFrom(fmt::format("format={},{} size={},{}", order, type, width, height));
    elements = uint64_t{(*argument.spec.imageSize)[0]} * (*argument.spec.imageSize)[1];
  }

  Words words = all;
  argument.data.argument = parseValue(take(words), Scalar::U32);
  if (kind == "sampler") return argument;
  if (kind == "image" || kind == "buffer") take(words);
  const std::vector<std::string> declarator = text::split(take(words), "[]");
  const auto type = declarator.empty() ? std::nullopt : valueTypeNamed(declarator[0]);
  if (!type || (kind == "buffer") != (declarator.size() == 2)) refuse("write TYPE, or buffer TYPE[COUNT]");
  argument.data.type = *type;
  readValues(words, kind == "buffer" ? parseValue(declarator[1], Scalar::U64) : elements, argument);
  return argument;
}

class Parser {
 public:
  Parser(std::string path, IncludeRule rule) : path_(std::move(path)), rule_(std::move(rule)) {}

  void readLine(std::string_view line) {
    if (line == "[test]") {
      sections_.push_back(sections_.front());
    } else if (const size_t colon = line.find(':'); colon != std::string_view::npos) {
      const std::string_view value = text::trimmed(line.substr(colon + 1));
      set(std::string(text::trimmed(line.substr(0, colon))), std::string(value), text::split(value, " \t"));
    } else if (!line.empty() && line != "[config]") {
      refuse("expected [config], [test], [program source] or KEY: VALUE");
    }
  }

  PiglitFile finish() {
    for (Section& section : std::span(sections_).subspan(1)) {
      LaunchSpec& spec = section.test.spec;
      for (std::vector<uint64_t>* range : {&spec.global, &spec.local, &spec.offset}) {
        if (!range->empty()) range->resize(section.dimensions);
      }
      if (std::count(spec.local.begin(), spec.local.end(), 0) > 0) spec.local.clear();
      if (section.test.kernel.empty()) continue;
      file_.directives.launches[section.test.kernel].push_back(spec);
      file_.tests.push_back(std::move(section.test));
    }
    return std::move(file_);
  }

 private:
  struct Section {
    PiglitTest test{.spec = {.global = {1}}};
    size_t dimensions = 1;
  };

  // Other keys choose among devices or describe the test.
  void set(const std::string& key, const std::string& value, const std::vector<std::string>& words) {
    PiglitTest& test = sections_.back().test;
    Directives& directives = file_.directives;
    const std::map<std::string, std::vector<uint64_t>*> ranges{{"global_size", &test.spec.global},
                                                               {"local_size", &test.spec.local},
                                                               {"global_offset", &test.spec.offset}};
    if (const auto range = ranges.find(key); range != ranges.end()) {
      range->second->clear();
      for (const std::string& word : words) {
        if (text::lowerCase(word) != "null") range->second->push_back(parseValue(word, Scalar::U32));
      }
    } else if (key == "arg_in" || key == "arg_out") {
      addArgument(parseArgument(words), key == "arg_out");
    } else if (key == "name") {
      test.name = value;
    } else if (key == "kernel_name") {
      test.kernel = value;
    } else if (key == "expect_test_fail") {
      test.meantToFail = value == "true" || value == "1";
    } else if (key == "dimensions") {
      sections_.back().dimensions = std::clamp<uint64_t>(parseValue(value, Scalar::U32), 1, 3);
    } else if (key == "build_options") {
      directives.options = text::splitOptions(value);
    } else if (key == "require_device_extensions") {
      directives.features.insert(directives.features.end(), words.begin(), words.end());
    } else if (key == "need_image_support" && value == "true") {
      directives.features.emplace_back("__opencl_c_images");
    } else if (key == "clc_version_min" && parseValue(value, Scalar::U32) >= 20) {
      directives.features.emplace_back("CL2.0");
    } else if (key == "program_source_file" && !value.empty()) {
      const std::string file = path_.substr(0, path_.rfind('/') + 1) + value;
      if (!rule_.allows(file)) refuse(value + " lies outside the test's own folder");
      std::ifstream stream(file);
      if (!std::getline(stream, file_.source, '\0')) refuse("cannot read " + value);
    }
  }

  void addArgument(TestArgument argument, bool isOutput) {
    PiglitTest& test = sections_.back().test;
    const std::string position = std::to_string(argument.data.argument);
    if (!isOutput) {
      test.spec.arguments[position] = std::move(argument.spec);
      return;
    }
    // piglit leaves an output uninitialised. It must not start as what is expected of it.
    argument.spec.content = Content{.mode = Content::Mode::Raw, .values = {"a5"}};
    test.spec.arguments.try_emplace(position, std::move(argument.spec));
    test.expected.push_back(std::move(argument.data));
  }

  std::string path_;
  IncludeRule rule_;
  PiglitFile file_;
  std::vector<Section> sections_{1};  // [config], which gives the defaults, and each [test]
};

}  // namespace

bool isPiglitFile(std::string_view text, std::string_view path) {
  if (path.ends_with(".program_test")) return true;
  const size_t start = text.find(kOpening), end = text.find(kClosing, start);
  return end != std::string_view::npos &&
         text.substr(start, end - start).find("[config]") != std::string_view::npos;
}

PiglitFile parsePiglit(std::string_view text, const std::string& path, const IncludeRule& rule) {
  std::string_view configuration = text, source = text;
  if (path.ends_with(".program_test")) {
    const size_t heading = text.find("\n" + std::string(kSourceSection));
    configuration = text.substr(0, heading);
    source = heading == std::string_view::npos ? "" : text.substr(heading + 1 + kSourceSection.size());
  } else {
    configuration.remove_prefix(text.find(kOpening) + kOpening.size());
    configuration = configuration.substr(0, configuration.find(kClosing));
  }

  Parser parser(path, rule);
  std::string joined;
  for (size_t number = 1 + std::count(text.begin(), configuration.begin(), '\n'); !configuration.empty();
       ++number) {
    const std::string_view line = configuration.substr(0, configuration.find('\n'));
    configuration.remove_prefix(std::min(line.size() + 1, configuration.size()));
    joined += text::trimmed(line.substr(0, line.find('#')));
    if (joined.ends_with('\\')) {
      joined.back() = ' ';
      continue;
    }
    try {
      parser.readLine(joined);
    } catch (const std::invalid_argument& error) {
      throw DirectiveError(fmt::format("{}:{}: {}", path, number, error.what()));
    }
    joined.clear();
  }
  PiglitFile file = parser.finish();
  if (file.source.empty()) file.source = source;
  return file;
}

}  // namespace clv::source
