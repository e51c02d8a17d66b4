#include "runner/source/table/columnar.h"

#include <system_error>
#include <utility>

#include "runner/base/process/child.h"
#include "runner/base/process/scratch.h"
#include "runner/base/text.h"
#include "runner/source/files/limits.h"
#include "runner/source/table/arrow/protocol.h"

namespace clv::source {
namespace {

constexpr process::Limits kReplyLimits{
    .cpuSeconds = 120, .blockedSeconds = 600, .residentBytes = kArrowMemoryLimit};
constexpr const char* kHowToGetArrow =
    "install micromamba or conda and run scripts/build in clverdict's sources, which gets libarrow and "
    "libparquet from conda-forge; or save the dataset as JSONL or CSV";

std::string findArrowReader() {
  try {
    return process::siblingExecutable("clverdict-arrow");
  } catch (const std::system_error&) {
    throw ReadError(std::string("Arrow and Parquet need Apache Arrow, which this clverdict lacks: ") +
                    kHowToGetArrow);
  }
}

class ColumnarReader final : public RowReader {
 public:
  ColumnarReader(OpenFile file, const Column& column)
      : request_{.path = file.path, .isParquet = file.format == Format::Parquet} {
    const std::string reader = findArrowReader();
    if (!file.isSeekable) copyToScratch(*file.bytes);
    worker_.emplace(reader, process::Environment{}, process::Sandbox{.readable = {request_.path}});
    ask();
    if (reply_.finished) throw ReadError(copyDamage_.value_or(reply_.damage));
    const std::optional<size_t> index = column.findIn(reply_.columns);
    if (!index) column.throwMissingFrom(reply_.columns);
    request_.column = *index;
  }

  std::optional<Row> next() override {
    while (taken_ == reply_.cells.size()) {
      if (reply_.rowsLost > 0) return lostRows();
      if (!reply_.finished) {
        ask();
      } else if (copyDamage_ || !reply_.damage.empty()) {
        throw ReadError(copyDamage_.value_or(reply_.damage));
      } else {
        return std::nullopt;
      }
    }
    columnar::Cell& cell = reply_.cells[taken_++];
    Row row = cell.isOversized ? oversizedRow("a source", kSourceLimit) : Row{.text = std::move(cell.text)};
    row.number = ++rows_;
    return row;
  }

  std::optional<double> progress() const override { return reply_.progress; }

 private:
  void copyToScratch(Reader& bytes) {
    request_.path = scratch_.emplace().path() + "/table";
    try {
      saveAs(request_.path, bytes);
    } catch (const ReadError& error) {
      copyDamage_ = error.what();
    }
  }

  void ask() {
    const process::Exchange exchange = worker_->exchange(process::encode(request_), kReplyLimits);
    if (exchange.overrun && exchange.overrun->limit == process::Overrun::Limit::Memory) {
      throw ReadError("a record batch or a page needs more memory than the limit of " +
                      mebibytes(kArrowMemoryLimit) + "; save the file in smaller ones");
    }
    if (exchange.death == process::Death{.exitStatus = 127}) {
      throw ReadError("Apache Arrow cannot be loaded (" + std::string(text::trimmed(exchange.standardError)) +
                      "): " + kHowToGetArrow);
    }
    if (!exchange.replied())
      throw ReadError("the file may be corrupt: its reader ended with " +
                      (exchange.death ? describe(*exchange.death) : describe(*exchange.overrun)));
    reply_ = process::decode<columnar::Reply>(exchange.reply);
    taken_ = 0;
  }

  Row lostRows() {
    const uint64_t first = rows_ + 1;
    rows_ += std::exchange(reply_.rowsLost, 0);
    const std::string reason = "to row " + std::to_string(rows_) + " cannot be read: " + reply_.damage;
    return {.number = first, .problem = InputProblem{InputProblem::kUnreadable, reason}};
  }

  std::optional<process::ScratchFolder> scratch_;
  std::optional<std::string> copyDamage_;
  std::optional<process::Child> worker_;
  columnar::Request request_;
  columnar::Reply reply_;
  size_t taken_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<RowReader> openColumnar(OpenFile file, const Column& column) {
  return std::make_unique<ColumnarReader>(std::move(file), column);
}

}  // namespace clv::source
