// Writes the tests' Arrow and Parquet files with Arrow's own writers.
// Usage: write_table PATH stream|file|parquet TYPE CODEC ROWS_PER_BATCH
// Standard input has the cells of `kernel_code`, each followed by a NUL. An empty one is a null.
#include <arrow/array/array_dict.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/ipc/writer.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <iostream>

namespace {

using Cells = std::vector<std::string>;
using ArrayResult = arrow::Result<std::shared_ptr<arrow::Array>>;

template <class Builder>
ArrayResult textsOf(const Cells& cells) {
  Builder builder;
  for (const std::string& cell : cells)
    ARROW_RETURN_NOT_OK(cell.empty() ? builder.AppendNull() : builder.Append(cell));
  return builder.Finish();
}

// 0, 1, 2 and so on, with a null for each null cell.
ArrayResult positionsOf(const Cells& cells) {
  arrow::Int32Builder builder;
  for (size_t i = 0; i < cells.size(); ++i)
    ARROW_RETURN_NOT_OK(cells[i].empty() ? builder.AppendNull() : builder.Append(static_cast<int32_t>(i)));
  return builder.Finish();
}

ArrayResult columnOf(Cells cells, const std::string& type) {
  if (type == "string") return textsOf<arrow::StringBuilder>(cells);
  if (type == "large_string") return textsOf<arrow::LargeStringBuilder>(cells);
  if (type == "string_view") return textsOf<arrow::StringViewBuilder>(cells);
  if (type == "binary") return textsOf<arrow::BinaryBuilder>(cells);
  if (type != "dictionary") return arrow::Status::Invalid("unknown type ", type);
  ARROW_ASSIGN_OR_RAISE(const auto positions, positionsOf(cells));
  for (std::string& cell : cells) cell = cell.empty() ? "unused" : cell;
  ARROW_ASSIGN_OR_RAISE(const auto words, textsOf<arrow::StringBuilder>(cells));
  return arrow::DictionaryArray::FromArrays(positions, words);
}

arrow::Status write(const std::vector<std::string>& arguments, const Cells& cells) {
  const std::string& format = arguments.at(1);
  const int64_t rowsPerBatch = std::stoll(arguments.at(4));
  ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::GetCompressionType(arguments.at(3)));
  ARROW_ASSIGN_OR_RAISE(const auto numbers, positionsOf(cells));
  ARROW_ASSIGN_OR_RAISE(const auto sources, columnOf(cells, arguments.at(2)));
  const auto schema =
      arrow::schema({arrow::field("id", numbers->type()), arrow::field("kernel_code", sources->type())});
  const auto table = arrow::Table::Make(schema, {numbers, sources});
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::FileOutputStream::Open(arguments.at(0)));
  if (format == "parquet") {
    return parquet::arrow::WriteTable(
        *table, arrow::default_memory_pool(), file, rowsPerBatch,
        parquet::WriterProperties::Builder().compression(codec)->enable_page_checksum()->build(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build());
  }
  arrow::ipc::IpcWriteOptions options;
  ARROW_ASSIGN_OR_RAISE(options.codec, arrow::util::Codec::Create(codec));
  ARROW_ASSIGN_OR_RAISE(const auto writer, format == "file"
                                               ? arrow::ipc::MakeFileWriter(file, schema, options)
                                               : arrow::ipc::MakeStreamWriter(file, schema, options));
  ARROW_RETURN_NOT_OK(writer->WriteTable(*table, rowsPerBatch));
  return writer->Close();
}

}  // namespace

int main(int argc, char** argv) {
  Cells cells;
  for (std::string cell; std::getline(std::cin, cell, '\0');) cells.push_back(cell);
  const arrow::Status status = write({argv + 1, argv + argc}, cells);
  if (!status.ok()) std::cerr << status.ToString() << '\n';
  return status.ok() ? 0 : 1;
}
