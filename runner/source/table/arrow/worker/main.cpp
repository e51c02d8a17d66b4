// clverdict-arrow. It stands apart because Arrow is optional, brings a libstdc++ of its own, and may crash or
// run out of memory on a corrupt file.
#include "runner/base/process/serve.h"
#include "runner/source/files/limits.h"
#include "runner/source/table/arrow/protocol.h"
#include "runner/source/table/arrow/worker/table.h"

namespace clv::source::columnar {
namespace {

constexpr size_t kCellsPerReply = 512, kBytesPerReply = 256 << 10;

void readCells(Table& table, int column, Reply& reply) {
  for (size_t bytes = 0; bytes < kBytesPerReply && reply.cells.size() < kCellsPerReply;) {
    const std::optional<std::string_view> cell = table.nextCell(column);
    reply.finished = !cell;
    if (!cell) return;
    reply.cells.push_back(cell->size() > kSourceLimit ? Cell{.isOversized = true} : Cell{std::string(*cell)});
    bytes += cell->size();
  }
}

Reply answer(const Request& request, std::unique_ptr<Table>& table) {
  Reply reply;
  try {
    if (table) {
      readCells(*table, static_cast<int>(request.column), reply);
    } else {
      table = request.isParquet ? openParquet(request.path) : openIpc(request.path);
      reply.columns = table->columns();
    }
    reply.progress = table->progress();
  } catch (const LostRows& lost) {
    reply.damage = lost.what();
    reply.rowsLost = lost.count;
  } catch (const std::exception& error) {
    reply.damage = error.what();
    reply.finished = true;
  }
  return reply;
}

}  // namespace
}  // namespace clv::source::columnar

int main() {
  using namespace clv::source::columnar;
  std::unique_ptr<Table> table;
  clv::process::serve([&](const std::string& request) {
    return clv::process::encode(answer(clv::process::decode<Request>(request), table));
  });
}
