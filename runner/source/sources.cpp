#include "runner/source/sources.h"

#include <algorithm>
#include <filesystem>

#include "runner/model/wording.h"
#include "runner/source/files/folder.h"
#include "runner/source/files/source_text.h"
#include "runner/source/files/unpack.h"
#include "runner/source/recording/recorded_case.h"
#include "runner/source/templates/generated.h"

namespace clv::source {
namespace {

namespace fs = std::filesystem;
using Origin = InputFile::Origin;

constexpr const char* kNothingToRead = "has no .cl file and no dataset";

// The file itself may be a link to anywhere, as in a download cache.
std::string relativeTo(const fs::path& folder, const fs::path& file) {
  return (fs::relative(fs::absolute(file).parent_path(), folder) / file.filename()).lexically_normal();
}

// A pipe can be read only once.
bool canBeReadTwice(const InputFile& file) {
  std::error_code ignored;
  return fs::is_regular_file(file.path, ignored) && !file.path.starts_with("/dev/");
}

// From the first rows, and the share of the file that they take.
double estimateRows(const std::string& path, const Column& column) {
  constexpr uint64_t kMostRows = 20'000, kMostBytes = 16 << 20;
  uint64_t rows = 0;
  try {
    OpenFile file = openFile(path, column);
    if (!holdsRows(file.format)) return 1;
    const FileSource* stream = file.file;  // only a reader with no progress() of its own keeps it
    const std::unique_ptr<RowReader> reader = openRows(std::move(file), column);
    for (uint64_t bytes = 0; rows < kMostRows && bytes < kMostBytes; ++rows) {
      const std::optional<Row> row = reader->next();
      if (!row) return static_cast<double>(rows);
      bytes += row->text.size();
    }
    const double share = reader->progress() ? *reader->progress()
                                            : static_cast<double>(stream->bytesRead()) /
                                                  static_cast<double>(stream->size().value_or(1));
    return static_cast<double>(rows) / (share > 0 ? share : 1);
  } catch (const ReadError&) {
    return static_cast<double>(rows);
  }
}

// Each program of a recording stands in the place of a kernel's file.
std::vector<InputFile> programsIn(const InputFile& recording) {
  std::vector<InputFile> files;
  for (const std::string& id : store::programsOfRecording(recording.path)) {
    files.push_back({.path = fs::path(recording.path) / id,
                     .name = fs::path(recording.name) / id,
                     .relative = fs::path(recording.relative) / id,
                     .origin = Origin::InFolder,
                     .isRecorded = true});
  }
  return files;
}

}  // namespace

Sources::Sources(const InputRequest& request, OnLeftOut onLeftOut)
    : request_(request),
      onLeftOut_(std::move(onLeftOut)),
      column_(request.column),
      rowCases_(request.column) {
  std::set<std::string> places;
  for (const InputRequest::Root& root : request.roots) addRoot(root, places);
  std::erase_if(pending_, [&](const InputFile& file) { return leavesOut(file); });
  requireSomethingReadable();
}

void Sources::addRoot(const InputRequest::Root& root, std::set<std::string>& places) {
  std::error_code error;
  const fs::file_status status = fs::status(root.path, error);
  if (error) throw std::runtime_error("cannot read " + root.path + ": " + error.message());
  std::vector<InputFile> files{
      {.path = root.path, .name = root.name, .relative = fs::path(root.path).filename()}};
  if (fs::is_directory(status)) files = filesIn(root.path, root.name);
  if (files.empty() && store::isRecording(root.path))
    throw std::runtime_error(root.path + " is a recording that holds no program");
  if (files.empty()) throw std::runtime_error(root.path + " " + kNothingToRead);
  const fs::path own = fs::is_directory(status) ? fs::path(root.path) : fs::absolute(root.path).parent_path();
  const fs::path folder =
      fs::absolute(request_.idFolder.empty() ? own : fs::path(request_.idFolder)).lexically_normal();
  for (InputFile& file : files) {
    if (!places.insert(fs::absolute(file.path).lexically_normal()).second) continue;
    if (!request_.idFolder.empty()) file.relative = relativeTo(request_.idFolder, file.path);
    file.root = folder.has_filename() ? folder : folder.parent_path();
    giveId(file);
    pending_.push_back(std::move(file));
  }
}

std::vector<InputFile> Sources::filesIn(const std::string& folder, const std::string& name) const {
  const PassOver tell = [&](const std::string& relative, const std::string& why) {
    passOver(fs::path(name) / relative, why);
  };
  std::vector<InputFile> files;
  for (const std::string& relative : filesUnder(folder, tell)) {
    const InputFile file{.path = fs::path(folder) / relative,
                         .name = fs::path(name) / relative,
                         .relative = relative,
                         .origin = Origin::InFolder};
    const bool isRecording = store::isRecording(file.path);
    if (isRecording) request_.onRecording();
    std::ranges::move(isRecording ? programsIn(file) : std::vector{file}, std::back_inserter(files));
  }
  return files;
}

void Sources::giveId(InputFile& file) {
  const Format format = formatOfName(file.relative);
  // A dataset's id names only its own failure, so it must not take a kernel file's.
  const bool keepsExtension = holdsRows(format) || format == Format::Archive;
  const std::string stem = escapeId(
      keepsExtension ? file.relative
                     : fs::path(withoutCompressionSuffix(file.relative)).replace_extension().string());
  file.id = stem;
  for (int copy = 2; !ids_.insert(file.id).second; ++copy) file.id = copyId(stem, copy);
  hasTemplates_ = hasTemplates_ || format == Format::Template;
}

bool Sources::isUnwanted(const InputFile& file) const {
  return (file.isRecorded || formatOfName(file.relative) == Format::Kernel) && file.problem.empty() &&
         !request_.selection.mayMatchUnder(file.id) && !hasKin(file.id);
}

bool Sources::leavesOut(const InputFile& file) const {
  if (!isUnwanted(file)) return false;
  if (request_.sideFile.sectionsFor(file.relative, file.root).empty()) return true;
  Source source{{}, file.relative, file.root};
  try {
    setSource(source.input, file.path, readUpTo(*openFile(file.path, column_).bytes, kSourceLimit));
  } catch (const ReadError&) {
    // It is not selected, so that is no loss.
  }
  onLeftOut_(source);
  return true;
}

bool Sources::hasKin(const std::string& id) const {
  const size_t slash = id.rfind('/');
  for (size_t end = slash != std::string::npos ? slash : id.find('.'); end != std::string::npos;
       end = id.find('.', end + 1)) {
    if (hasFile(id.substr(0, end))) return true;
  }
  for (const std::string& start : {id + ".", id + "/"}) {
    for (auto other = ids_.lower_bound(start); other != ids_.end() && other->starts_with(start); ++other) {
      if (other->find('/', start.size()) == std::string::npos) return true;
    }
  }
  return false;
}

// So that a wrong --column, say, is an error at once and not a run with one line.
void Sources::requireSomethingReadable() const {
  std::string cause;
  bool isCauseGrave = false;
  for (const InputFile& file : pending_) {
    if (formatOfName(file.path) == Format::Kernel || !canBeReadTwice(file)) return;
    try {
      OpenFile opened = openFile(file.path, column_);
      if (holdsRows(opened.format)) openRows(std::move(opened), column_)->next();
      return;
    } catch (const ReadError& error) {
      const bool isGrave = dynamic_cast<const NotADataset*>(&error) == nullptr;
      if (cause.empty() || (isGrave && !isCauseGrave)) cause = file.name + ": " + error.what();
      isCauseGrave = isCauseGrave || isGrave;
    }
  }
  if (cause.empty()) return;
  throw std::runtime_error(pending_.size() == 1 ? cause
                                                : "none of " + std::to_string(pending_.size()) +
                                                      " files can be read, such as " + cause);
}

std::optional<Source> Sources::next() {
  while (ready_.empty()) {
    if (!rows_ && pending_.empty()) return std::nullopt;
    try {
      rows_ ? readRow() : open();
    } catch (const NotADataset& error) {
      rows_.reset();
      file_.origin == Origin::Named ? reportFailure(error.what()) : passOver(file_.name, error.what());
    } catch (const ReadError& error) {
      rows_.reset();
      if (lastRow_ == 0 && isOfNoConcern(file_) && dynamic_cast<const BrokenDataset*>(&error) == nullptr) {
        passOver(file_.name, error.what());
        continue;
      }
      reportFailure(error.what() +
                    (lastRow_ > 0 ? "; nothing after row " + std::to_string(lastRow_) + " was read" : ""));
    }
  }
  Source source{std::move(ready_.front()), file_.relative, file_.root};
  if (rows_ && source.input.program) source.rowFolder = fs::path(source.input.program->path).parent_path();
  ready_.pop_front();
  return source;
}

void Sources::open() {
  file_ = std::move(pending_.front());
  pending_.pop_front();
  lastRow_ = 0;
  if (file_.origin != Origin::InArchive) lastArchive_.reset();
  if (!file_.problem.empty()) throw ReadError(file_.problem);
  if (file_.isRecorded) return readRecordedProgram();
  OpenFile opened = openFile(file_.path, column_);
  if (holdsRows(opened.format)) {
    rows_ = openRows(std::move(opened), column_);
  } else if (opened.format == Format::Template) {
    for (Case& input : generateCases(file_, request_.selection)) ready_.push_back(std::move(input));
    if (!request_.selection.filters.empty()) onLeftOut_({{}, file_.relative, file_.root});
  } else if (opened.format == Format::Archive) {
    readArchive(std::move(opened));
  } else if (opened.format == Format::Kernel || file_.origin == Origin::Named) {
    readKernel(*opened.bytes);
  } else {
    passOver(file_.name, "it is no dataset with a column " + column_.name());
  }
}

void Sources::readKernel(Reader& text) {
  std::string source = readUpTo(text, kSourceLimit), path = file_.path;
  if (file_.origin == Origin::InArchive) {
    // Only a source that refers to other files needs the scratch folder, whose name differs between runs.
    const auto mentions = [&](const char* word) { return source.find(word) != std::string::npos; };
    if (!mentions("include") && !mentions("program_source_file")) {
      path = file_.name;
    } else if (lastArchive_) {
      keptArchives_.push_back(std::move(lastArchive_));
    }
  }
  Case input{.id = file_.id, .file = file_.name, .open = Case::Open{}};
  setSource(input, std::move(path), std::move(source));
  if (input.program) {
    // The user has chosen a loose file, and has only a stranger's word for what an archive holds.
    input.editProgram().includeRule =
        file_.origin == Origin::InArchive ? IncludeRule{{file_.unpackedIn}, {}} : IncludeRule{{file_.root}};
  }
  ready_.push_back(std::move(input));
}

void Sources::readRecordedProgram() {
  if (lastArchive_) keptArchives_.push_back(std::move(lastArchive_));
  const fs::path path = file_.path;
  Case input{.id = file_.id, .file = file_.name, .open = Case::Open{}};
  try {
    setRecordedProgram(input, store::readRecordedProgram(path.parent_path(), path.filename()),
                       request_.onNotice);
  } catch (const std::runtime_error& error) {
    return reportFailure(error.what());
  }
  ready_.push_back(std::move(input));
}

void Sources::readArchive(OpenFile archive) {
  if (file_.origin == Origin::InArchive)
    throw NotADataset("it is an archive within an archive; unpack the outer one");
  lastArchive_ = std::make_unique<process::ScratchFolder>();
  const std::vector<UnpackProblem> problems = unpack(std::move(archive), lastArchive_->path());
  std::vector<InputFile> members = filesIn(lastArchive_->path(), file_.name);
  if (members.empty() && problems.empty()) throw NotADataset(std::string("the archive ") + kNothingToRead);
  InputFile whole = file_;
  for (const UnpackProblem& problem : problems) {
    if (problem.member.empty()) {
      whole.problem += (whole.problem.empty() ? "" : "; ") + problem.reason;
    } else if (formatOfName(problem.member) == Format::Unknown && file_.origin != Origin::Named &&
               members.empty()) {
      passOver(file_.name + "/" + problem.member, problem.reason);
    } else {
      members.push_back(
          {.name = file_.name + "/" + problem.member, .relative = problem.member, .problem = problem.reason});
    }
  }

  if (members.empty() && file_.origin != Origin::Named)
    throw NotADataset(whole.problem.empty() ? std::string("the archive ") + kNothingToRead : whole.problem);

  // An archive that is named stands for the folder that it unpacks to.
  const bool isRoot = file_.origin == Origin::Named && request_.idFolder.empty();
  for (InputFile& member : members) {
    member.origin = Origin::InArchive;
    member.root = file_.root;
    member.unpackedIn = lastArchive_->path();
    if (!isRoot) member.relative = file_.relative + "/" + member.relative;
    giveId(member);
  }
  std::erase_if(members, [&](const InputFile& member) { return leavesOut(member); });
  if (!whole.problem.empty()) members.push_back(std::move(whole));
  pending_.insert(pending_.begin(), members.begin(), members.end());
}

void Sources::readRow() {
  std::optional<Row> row = rows_->next();
  if (!row) {
    rows_.reset();
    if (lastRow_ == 0 && isOfNoConcern(file_)) throw NotADataset("it has no rows");
    if (lastRow_ == 0)
      ready_.push_back(problemCase(file_, {InputProblem::kNotAProgram, "the file has no rows"}));
    return;
  }
  lastRow_ = std::max(lastRow_, row->number);
  std::optional<Case> input = rowCases_.caseOf(std::move(*row), file_.name);
  if (input) {
    // A kernel's file may be named by its hash too.
    const std::string hash = input->id;
    for (int copy = 2; hasFile(input->id); ++copy) input->id = copyId(hash, copy);
    if (input->program) placeRow(input->editProgram());
  }
  if (!input) {
    ++repeatedRows_;
  } else if (isUnreadable(*input)) {
    reportLoss(std::move(*input));
  } else if (request_.selection.mayMatchUnder(input->id)) {
    ready_.push_back(std::move(*input));
  } else {
    onLeftOut_({std::move(*input), file_.relative, file_.root});
  }
}

// A row is a stranger's, and has no files of its own but the headers that came with its dataset.
void Sources::placeRow(Program& program) {
  program.includeRule = {{}, {file_.origin == Origin::InArchive ? file_.unpackedIn : file_.root}};
  // Any other row reads the same in every dataset.
  if (program.source.find("include") == std::string::npos) return;
  program.path = fs::path(file_.path).replace_filename(program.path);
  if (lastArchive_) keptArchives_.push_back(std::move(lastArchive_));
}

// For a file that cannot be read: whether it merely lies among the kernels, as a project's settings do.
bool Sources::isOfNoConcern(const InputFile& file) const {
  const Format format = formatOfName(file.relative);
  const bool isOursByName = format == Format::Kernel || format == Format::Template ||
                            format == Format::Parquet || format == Format::Arrow || isShard(file.relative);
  if (file.origin == Origin::Named || isOursByName || (format == Format::Archive && !file.problem.empty()))
    return false;
  try {
    constexpr size_t kBytesSearched = 1 << 20;
    const OpenFile opened = openFile(file.path, column_);
    const std::string_view head = opened.bytes->peek(kBytesSearched);
    return opened.format != Format::Parquet && opened.format != Format::Arrow &&
           !column_.isMentionedIn(head) && (format != Format::JsonLines || !head.empty());
  } catch (const ReadError&) {
    return format != Format::JsonLines;
  }
}

void Sources::reportFailure(const std::string& reason) {
  Case whole = problemCase(file_, {InputProblem::kUnreadable, reason});
  whole.hidesCases = file_.isRecorded || formatOfName(file_.relative) == Format::Kernel;
  reportLoss(std::move(whole));
}

void Sources::reportLoss(Case input) {
  // The filter would hide this line, though the rows that were lost may be those that it wants.
  if (!input.isSelectedBy(request_.selection))
    request_.onNotice(input.file + ": " + reasonOf(*input.settled));
  ready_.push_back(std::move(input));
}

void Sources::passOver(const std::string& name, const std::string& why) const {
  request_.onNotice("passed over " + name + ": " + why);
}

size_t Sources::datasetsLeft() const {
  return std::count_if(pending_.begin(), pending_.end(),
                       [](const InputFile& file) { return holdsRows(formatOfName(file.path)); });
}

uint64_t Sources::estimateSize() const {
  constexpr int kDatasetsMeasured = 8;
  double size = 0, measuredRows = 0, measuredBytes = 1;
  int measured = 0;
  for (const InputFile& file : pending_) {
    const Format format = formatOfName(file.path);
    if (format == Format::Kernel || !canBeReadTwice(file)) {
      size += 1;
    } else if (format == Format::Template) {
      size += static_cast<double>(generateCases(file, request_.selection).size());
    } else if (const auto bytes = static_cast<double>(fs::file_size(file.path));
               measured++ < kDatasetsMeasured) {
      measuredRows += estimateRows(file.path, column_);
      measuredBytes += bytes;
    } else {
      size += bytes * measuredRows / measuredBytes;
    }
  }
  return static_cast<uint64_t>(size + measuredRows);
}

}  // namespace clv::source
