// Arrow's own formats: the stream that `datasets` saves, and the file that is also called Feather.
#include <arrow/array/array_binary.h>
#include <arrow/array/array_dict.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>

#include "runner/source/table/arrow/worker/table.h"

namespace clv::source::columnar {
namespace {

constexpr std::string_view kFileMagic("ARROW1\0\0", 8);

[[noreturn]] void throwDamage(const std::string& detail) {
  throw std::runtime_error("the Arrow data is truncated or corrupt: " + detail);
}

void require(const arrow::Status& status) {
  if (!status.ok()) throwDamage(status.message());
}

template <class Value>
Value valueOf(arrow::Result<Value> result) {
  require(result.status());
  return result.MoveValueUnsafe();
}

// Nothing if the array does not hold text.
std::optional<std::string_view> textAt(const arrow::Array& array, int64_t index) {
  if (array.IsNull(index)) return "";
  switch (array.type_id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY: return static_cast<const arrow::BinaryArray&>(array).GetView(index);
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY: return static_cast<const arrow::LargeBinaryArray&>(array).GetView(index);
    case arrow::Type::STRING_VIEW:
    case arrow::Type::BINARY_VIEW: return static_cast<const arrow::BinaryViewArray&>(array).GetView(index);
    case arrow::Type::DICTIONARY: {
      const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
      return textAt(*coded.dictionary(), coded.GetValueIndex(index));
    }
    default: return std::nullopt;
  }
}

class IpcTable final : public Table {
 public:
  explicit IpcTable(const std::string& path)
      : file_(valueOf(arrow::io::ReadableFile::Open(path))), size_(valueOf(file_->GetSize())) {
    arrow::ipc::IpcReadOptions options = arrow::ipc::IpcReadOptions::Defaults();
    options.use_threads = false;
    const bool isFile = valueOf(file_->ReadAt(0, kFileMagic.size()))->ToString() == kFileMagic;
    if (isFile) indexed_ = arrow::ipc::RecordBatchFileReader::Open(file_, options).ValueOr(nullptr);
    if (indexed_) return;
    // A file that has lost its footer still holds a stream.
    require(file_->Seek(isFile ? kFileMagic.size() : 0));
    stream_ = valueOf(arrow::ipc::RecordBatchStreamReader::Open(file_, options));
  }

  std::vector<std::string> columns() const override {
    return (indexed_ ? indexed_->schema() : stream_->schema())->field_names();
  }

  std::optional<std::string_view> nextCell(int column) override {
    while (!cells_ || index_ == cells_->length()) {
      cells_.reset();
      const std::shared_ptr<arrow::RecordBatch> batch = nextBatch();
      if (!batch) return std::nullopt;
      require(batch->Validate());
      if (const arrow::Status status = batch->column(column)->ValidateFull(); !status.ok())
        throw LostRows("the Arrow record batch is corrupt: " + status.message(), batch->num_rows());
      cells_ = batch->column(column);
      index_ = 0;
    }
    if (const std::optional<std::string_view> text = textAt(*cells_, index_++)) return text;
    throw std::runtime_error("the column " + columns()[column] + " does not hold text");
  }

  double progress() const override {
    if (!cells_) return 0;
    const double unread = 1 - static_cast<double>(index_) / static_cast<double>(cells_->length());
    const double whole = indexed_ ? static_cast<double>(batches_) / indexed_->num_record_batches()
                                  : static_cast<double>(position_) / static_cast<double>(size_);
    return whole * (1 - unread / batches_);
  }

 private:
  std::shared_ptr<arrow::RecordBatch> nextBatch() {
    if (indexed_)
      return batches_ < indexed_->num_record_batches() ? valueOf(indexed_->ReadRecordBatch(batches_++))
                                                       : nullptr;
    // Arrow takes the end of the file for the end of the stream.
    if (valueOf(file_->Tell()) == size_) throwDamage("it lacks its end marker");
    std::shared_ptr<arrow::RecordBatch> batch = valueOf(stream_->Next());
    position_ = valueOf(file_->Tell());
    ++batches_;
    return batch;
  }

  std::shared_ptr<arrow::io::ReadableFile> file_;
  int64_t size_, position_ = 0;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> indexed_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  int batches_ = 0;
  std::shared_ptr<arrow::Array> cells_;
  int64_t index_ = 0;
};

}  // namespace

std::unique_ptr<Table> openIpc(const std::string& path) { return std::make_unique<IpcTable>(path); }

}  // namespace clv::source::columnar
