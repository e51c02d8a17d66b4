#include "runner/store/recording/fields.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <stdexcept>

#include "runner/store/json_fields.h"
#include "runner/store/recording/launch_check.h"
#include "runner/store/recording/layout.h"

namespace clv::store::recording {
namespace {

// In the order of ImageKind.
constexpr std::array<std::string_view, 6> kImageKinds{"image1d", "image1d_buffer", "image1d_array",
                                                      "image2d", "image2d_array",  "image3d"};

void require(bool condition, const std::string& cause) {
  if (!condition) throw std::invalid_argument(cause);
}

template <class Read>
auto parseWith(const std::string& text, const Read& read) {
  constexpr int kDeepest = 16;
  try {
    return read(Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
      require(depth < kDeepest, "it is nested too deeply");
      return true;
    }));
  } catch (const Json::exception& error) {
    throw std::invalid_argument(messageOf(error));
  }
}

std::string fileText(const Json& json) { return jsonText(json, 1) + "\n"; }

// The library would take -1 or 0.5 for an unsigned number.
template <class T = uint64_t>
T numberOf(const Json& json) {
  require(json.is_number_unsigned() && json.get<uint64_t>() <= std::numeric_limits<T>::max(),
          jsonText(json) + " is not a whole number in range");
  return json.get<T>();
}

const Json& listAt(const Json& json, const char* field) {
  require(json.at(field).is_array(), "`" + std::string(field) + "` is not a list");
  return json.at(field);
}

template <class T>
void readSizes(const Json& json, const std::string& field, size_t count, std::array<T, 3>& sizes) {
  const Json& list = listAt(json, field.c_str());
  require(list.size() == count, "`" + field + "` has the wrong number of dimensions");
  for (size_t i = 0; i < count; ++i) sizes[i] = numberOf<T>(list[i]);
}

std::string hashIn(const Json& json) {
  std::string hash = json.get<std::string>();
  require(isHash(hash), jsonText(json) + " is not a hash");
  return hash;
}

// Paths and options need not be UTF-8, and must come back as they were.
Json exactText(const std::string& text) {
  if (Json::parse(jsonText(text)) == text) return text;
  return Bytes(text.begin(), text.end());
}

std::string exactTextOf(const Json& json) {
  if (!json.is_array()) return json.get<std::string>();
  std::string text;
  for (const Json& byte : json) text += static_cast<char>(numberOf<uint8_t>(byte));
  return text;
}

std::string hexOf(const Bytes& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string digits;
  for (const uint8_t byte : bytes) digits += {kDigits[byte >> 4], kDigits[byte & 15]};
  return digits;
}

Bytes bytesOfHex(const std::string& digits) {
  require(digits.size() % 2 == 0, "a value has an odd number of digits");
  Bytes bytes(digits.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char* pair = digits.data() + 2 * i;
    require(std::from_chars(pair, pair + 2, bytes[i], 16).ptr == pair + 2, "a value is not hexadecimal");
  }
  return bytes;
}

Json filesJson(const std::map<std::string, std::string>& files, const TextMap& storeText) {
  Json list = Json::array();
  for (const auto& [name, text] : files)
    list.push_back({{"name", exactText(name)}, {"data", storeText(text)}});
  return list;
}

std::map<std::string, std::string> filesOf(const Json& list, const TextMap& loadText) {
  std::map<std::string, std::string> files;
  for (const Json& file : list) {
    const std::string name = exactTextOf(file.at("name"));
    require(!name.empty() && name.find('\0') == std::string::npos, "a header has no proper name");
    files[name] = loadText(hashIn(file.at("data")));
  }
  return files;
}

RecordedUnit unitOf(const Json& json, const TextMap& loadText) {
  RecordedUnit unit{.source = loadText(hashIn(json.at("source"))),
                    .options = exactTextOf(json.at("options")),
                    .directory = exactTextOf(json.at("directory")),
                    .includes = filesOf(listAt(json, "includes"), loadText),
                    .headers = filesOf(listAt(json, "headers"), loadText)};
  for (const auto& [name, text] : unit.includes)
    require(name.starts_with('/') && std::filesystem::path(name).lexically_normal().string() == name,
            "the path of an included file is not absolute and normal: " + name);
  return unit;
}

Json argumentJson(const Argument& argument) {
  using enum Argument::Kind;
  switch (argument.kind) {
    case Value: return {{"value", hexOf(argument.value)}};
    case Local: return {{"local", argument.number}};
    case Sampler: return {{"sampler", argument.number}};
    case Memory: break;
  }
  const View& view = argument.view;
  if (view.isNull()) return {{"memory", nullptr}};
  if (view.isWhole()) return {{"memory", view.object}};
  return {{"memory", view.object}, {"offset", view.offset}, {"size", view.size}};
}

Argument argumentOf(const Json& json) {
  using enum Argument::Kind;
  if (json.contains("value")) return {.kind = Value, .value = bytesOfHex(json["value"].get<std::string>())};
  if (json.contains("local")) return {.kind = Local, .number = numberOf(json["local"])};
  if (json.contains("sampler")) return {.kind = Sampler, .number = numberOf(json["sampler"])};
  if (json.at("memory").is_null()) return {.kind = Memory, .view = View::null()};
  View view = View::whole(numberOf<int32_t>(json["memory"]));
  if (json.contains("offset") || json.contains("size")) {
    view.offset = numberOf(json.at("offset"));
    view.size = numberOf<int64_t>(json.at("size"));
  }
  return {.kind = Memory, .view = view};
}

Json memoryJson(const RecordedMemory& memory) {
  Json json{{"data", memory.file}, {"size", memory.size}};
  if (const auto& image = memory.image)
    json["image"] = {{"kind", kImageKinds[static_cast<size_t>(image->kind)]},
                     {"channel_order", image->format.order},
                     {"channel_type", image->format.type},
                     {"size", image->size}};
  return json;
}

ImageDescription imageOf(const Json& json) {
  const auto* kind = std::ranges::find(kImageKinds, json.at("kind").get<std::string>());
  require(kind != kImageKinds.end(), "an image is of an unknown kind");
  ImageDescription image{.kind = static_cast<ImageKind>(kind - kImageKinds.begin()),
                         .format = {ChannelOrder{numberOf<uint16_t>(json.at("channel_order"))},
                                    ChannelType{numberOf<uint16_t>(json.at("channel_type"))}}};
  readSizes(json, "size", image.size.size(), image.size);
  return image;
}

RecordedMemory memoryOf(const Json& json) {
  RecordedMemory memory{.file = hashIn(json.at("data")), .size = numberOf(json.at("size"))};
  if (json.contains("image")) memory.image = imageOf(json["image"]);
  return memory;
}

Launch launchOf(const Json& json) {
  Launch launch{.localIsNull = json.at("local").is_null()};
  NDRange& range = launch.range;
  const size_t dimensions = listAt(json, "global").size();
  require(dimensions >= 1 && dimensions <= 3, "a range has one to three dimensions");
  range.dimensions = dimensions;
  readSizes(json, "global", dimensions, range.global);
  readSizes(json, "offset", dimensions, range.offset);
  if (!launch.localIsNull) readSizes(json, "local", dimensions, range.local);
  for (const Json& argument : listAt(json, "arguments")) launch.arguments.push_back(argumentOf(argument));
  return launch;
}

}  // namespace

std::string formatHead() { return fileText({{"format", kFormat}, {"version", kVersion}}); }

void checkHead(const std::string& text) {
  parseWith(text, [](const Json& json) {
    require(json.at("format") == kFormat, "it is not of a clverdict recording");
    const uint64_t version = numberOf(json.at("version"));
    require(version > 0, "there is no format version 0");
    require(version <= kVersion, "its format is version " + std::to_string(version) +
                                     ", and this clverdict reads up to version " + std::to_string(kVersion) +
                                     ": use a later release");
  });
}

std::string formatProgram(const RecordedProgram& program, const TextMap& storeText) {
  Json units = Json::array();
  for (const RecordedUnit& unit : program.units)
    units.push_back({{"source", storeText(unit.source)},
                     {"options", exactText(unit.options)},
                     {"directory", exactText(unit.directory)},
                     {"includes", filesJson(unit.includes, storeText)},
                     {"headers", filesJson(unit.headers, storeText)}});
  return fileText({{"id", program.id},
                   {"platform", program.platform},
                   {"device", program.device},
                   {"driver_version", program.driverVersion},
                   {"built", program.wasBuilt},
                   {"units", units},
                   {"link_options", exactText(program.linkOptions)}});
}

RecordedProgram parseProgram(const std::string& text, const TextMap& loadText) {
  return parseWith(text, [&](const Json& json) {
    RecordedProgram program{.id = hashIn(json.at("id")),
                            .linkOptions = exactTextOf(json.at("link_options")),
                            .platform = json.at("platform").get<std::string>(),
                            .device = json.at("device").get<std::string>(),
                            .driverVersion = json.at("driver_version").get<std::string>()};
    take(json, "built", program.wasBuilt);
    for (const Json& unit : listAt(json, "units")) program.units.push_back(unitOf(unit, loadText));
    require(!program.units.empty(), "the program has no source");
    return program;
  });
}

std::string formatKernel(const std::vector<std::string>& omissions) {
  return fileText({{"omissions", omissions}});
}

std::vector<std::string> parseKernel(const std::string& text) {
  return parseWith(text,
                   [](const Json& json) { return json.at("omissions").get<std::vector<std::string>>(); });
}

std::string formatLaunch(const StoredLaunch& launch) {
  const Launch& call = launch.recorded.launch;
  const auto sizes = [&](const std::array<uint64_t, 3>& all) {
    return Json(std::vector(all.begin(), all.begin() + call.range.dimensions));
  };
  Json arguments = Json::array(), memory = Json::array();
  for (const Argument& argument : call.arguments) arguments.push_back(argumentJson(argument));
  for (const RecordedMemory& object : launch.recorded.memory) memory.push_back(memoryJson(object));
  return fileText({{"time", launch.time},
                   {"blank", launch.isBlank},
                   {"requested", launch.isRequested},
                   {"global", sizes(call.range.global)},
                   {"local", call.localIsNull ? Json() : sizes(call.range.local)},
                   {"offset", sizes(call.range.offset)},
                   {"arguments", arguments},
                   {"memory", memory}});
}

StoredLaunch parseLaunch(const std::string& text) {
  return parseWith(text, [](const Json& json) {
    StoredLaunch stored{.recorded = {.launch = launchOf(json)}, .time = numberOf(json.at("time"))};
    take(json, "blank", stored.isBlank);
    take(json, "requested", stored.isRequested);
    for (const Json& object : listAt(json, "memory")) stored.recorded.memory.push_back(memoryOf(object));
    if (const auto flaw = flawOf(stored.recorded)) throw std::invalid_argument(*flaw);
    return stored;
  });
}

}  // namespace clv::store::recording
