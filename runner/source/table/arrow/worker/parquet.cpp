// Reads one column a page at a time, so that the size of a row group does not matter.
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "runner/source/table/arrow/worker/table.h"

namespace clv::source::columnar {
namespace {

class ParquetTable final : public Table {
 public:
  explicit ParquetTable(const std::string& path) {
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    try {
      file_ = parquet::ParquetFileReader::OpenFile(path, /*memory_map=*/false, properties);
    } catch (const std::exception& error) {
      throw std::runtime_error(
          std::string(
              "the Parquet file is truncated or corrupt, and no row can be found without its footer: ") +
          error.what());
    }
    metadata_ = file_->metadata();
  }

  std::vector<std::string> columns() const override {
    std::vector<std::string> names(metadata_->num_columns());
    for (int i = 0; i < metadata_->num_columns(); ++i) {
      const parquet::SchemaDescriptor& schema = *metadata_->schema();
      const bool isList = schema.Column(i)->max_repetition_level() > 0;
      names[i] = isList ? schema.GetColumnRoot(i)->name() : schema.Column(i)->path()->ToDotString();
    }
    return names;
  }

  std::optional<std::string_view> nextCell(int column) override {
    const parquet::ColumnDescriptor& description = *metadata_->schema()->Column(column);
    if (description.physical_type() != parquet::Type::BYTE_ARRAY || description.max_repetition_level() > 0)
      throw std::runtime_error("the column " + columns()[column] + " does not hold text");
    while (rowsLeft_ <= 0) {
      if (++group_ >= metadata_->num_row_groups()) return std::nullopt;
      rowsLeft_ = metadata_->RowGroup(group_)->num_rows();
      cells_.reset();
    }
    try {
      if (!cells_) cells_ = file_->RowGroup(group_)->Column(column);
      return readCell();
    } catch (const std::exception& error) {
      throw LostRows(std::string("the Parquet row group is corrupt: ") + error.what(),
                     std::exchange(rowsLeft_, 0));
    }
  }

  double progress() const override {
    return static_cast<double>(rowsRead_) / static_cast<double>(std::max<int64_t>(metadata_->num_rows(), 1));
  }

 private:
  std::string_view readCell() {
    parquet::ByteArray value;
    int16_t level = 0;
    int64_t values = 0;
    if (static_cast<parquet::ByteArrayReader&>(*cells_).ReadBatch(1, &level, nullptr, &value, &values) != 1)
      throw std::runtime_error("it has fewer rows than it claims");
    --rowsLeft_;
    ++rowsRead_;
    return values == 1 ? std::string_view(reinterpret_cast<const char*>(value.ptr), value.len) : "";
  }

  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::shared_ptr<parquet::ColumnReader> cells_;
  int group_ = -1;
  int64_t rowsLeft_ = 0, rowsRead_ = 0;
};

}  // namespace

std::unique_ptr<Table> openParquet(const std::string& path) { return std::make_unique<ParquetTable>(path); }

}  // namespace clv::source::columnar
