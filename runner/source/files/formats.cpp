#include "runner/source/files/formats.h"

#include <map>

#include "runner/base/text.h"
#include "runner/source/files/compression.h"
#include "runner/source/table/columnar.h"
#include "runner/source/table/csv.h"
#include "runner/source/table/json.h"

namespace clv::source {
namespace {

constexpr size_t kSniffedBytes = 4096;
// A download tool may have compressed a compressed file again.
constexpr int kMostCompressions = 2;

std::string extensionOf(const std::string& path) {
  const size_t dot = path.find_last_of("./");
  return dot != std::string::npos && path[dot] == '.' ? text::lowerCase(path.substr(dot)) : "";
}

Format binaryFormatOf(std::string_view head) {
  constexpr size_t kTarMagicOffset = 257;
  if (head.starts_with("PAR1\x15")) return Format::Parquet;
  if (head.starts_with("ARROW1") || head.starts_with("\xFF\xFF\xFF\xFF")) return Format::Arrow;
  const bool isTar =
      head.find('\0') < kTarMagicOffset && head.find("ustar", kTarMagicOffset) == kTarMagicOffset;
  return isTar || head.starts_with("PK\3\4") ? Format::Archive : Format::Unknown;
}

Format textFormatOf(Reader& text, const Column& column) {
  const std::string_view head = text::trimmed(text.peek(kSniffedBytes));
  // No OpenCL C starts with a bracket, other than the two of an attribute.
  if (head.starts_with('{') || (head.starts_with('[') && !head.starts_with("[["))) return Format::Json;
  return hasCsvHeader(text, column) ? Format::Csv : Format::Unknown;
}

}  // namespace

std::string withoutCompressionSuffix(const std::string& path) {
  const std::string extension = extensionOf(path);
  for (const char* suffix : {".gz", ".gzip", ".zst", ".zstd", ".xz", ".bz2"}) {
    if (extension == suffix) return path.substr(0, path.size() - extension.size());
  }
  return path;
}

Format formatOfName(const std::string& path) {
  using enum Format;
  static const std::map<std::string, Format> kFormats{
      {".cl", Kernel},           {".ocl", Kernel},      {".clc", Kernel},      {".opencl", Kernel},
      {".program_test", Kernel}, {".cltmpl", Template}, {".jsonl", JsonLines}, {".ndjson", JsonLines},
      {".json", Json},           {".csv", Csv},         {".tsv", Csv},         {".arrow", Arrow},
      {".arrows", Arrow},        {".feather", Arrow},   {".ipc", Arrow},       {".parquet", Parquet},
      {".pq", Parquet},          {".tar", Archive},     {".tgz", Archive},     {".tzst", Archive},
      {".txz", Archive},         {".tbz2", Archive},    {".zip", Archive}};
  const auto found = kFormats.find(extensionOf(withoutCompressionSuffix(path)));
  return found != kFormats.end() ? found->second : Unknown;
}

OpenFile openFile(const std::string& path, const Column& column) {
  auto source = std::make_unique<FileSource>(path);
  OpenFile file{.path = path, .format = formatOfName(path), .file = source.get()};
  // Another process would find its own descriptor under such a name.
  file.isSeekable = source->size() && !path.starts_with("/dev/") && !path.starts_with("/proc/");
  file.bytes = std::make_unique<Reader>(std::move(source));
  for (int layer = 0; layer < kMostCompressions && isCompressed(*file.bytes); ++layer) {
    file.bytes = decompress(std::move(file.bytes), *file.file);
    file.isSeekable = false;
  }

  const std::string_view head = file.bytes->peek(kSniffedBytes);
  if (head.starts_with("version https://git-lfs.")) {
    throw ReadError(
        "the file is a Git LFS pointer, not the data; run `git lfs install` and `git lfs pull` in its clone");
  }
  const Format binary = file.format == Format::Kernel ? Format::Unknown : binaryFormatOf(head);
  if (binary != Format::Unknown) file.format = binary;
  if (file.format == Format::Archive || file.format == Format::Arrow || file.format == Format::Parquet)
    return file;
  file.bytes = decodeText(std::move(file.bytes));
  if (file.format == Format::Unknown) file.format = textFormatOf(*file.bytes, column);
  return file;
}

std::unique_ptr<RowReader> openRows(OpenFile file, const Column& column) {
  if (file.format == Format::Arrow || file.format == Format::Parquet)
    return openColumnar(std::move(file), column);
  const std::string_view head = file.bytes->peek(kSniffedBytes).substr(0, kSniffedBytes);
  if (head.find('\0') < head.find('\n'))
    throw ReadError("the file is binary data, or UTF-16 without a byte-order mark; save it as UTF-8");
  if (file.format == Format::Csv) return openCsv(std::move(file.bytes), column);
  return openJson(std::move(file.bytes), column,
                  file.format == Format::JsonLines ? JsonLayout::Lines : JsonLayout::Document);
}

}  // namespace clv::source
