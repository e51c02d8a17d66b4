#include "runner/source/files/unpack.h"

#include <filesystem>
#include <map>

#include "runner/source/files/compression.h"
#include "runner/source/files/libarchive.h"
#include "runner/source/files/limits.h"

namespace clv::source {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestChainOfLinks = 16;
// Room for a source that is just over the limit in any encoding.
constexpr uint64_t kKernelBytesKept = 4 * (kSourceLimit + 2);

// A leading slash is dropped, as tar drops it. Empty if the name leads out of the archive.
fs::path placeOf(const fs::path& name) {
  const fs::path place = name.relative_path().lexically_normal();
  return place.empty() || *place.begin() == ".." ? fs::path() : place;
}

// As a ByteSource, it gives the current member, and counts its bytes.
class Unpacker final : private ByteSource {
 public:
  Unpacker(OpenFile archive, const std::string& folder)
      : archive_(std::move(archive.bytes), Libarchive::Holds::TarOrZip),
        guard_(*archive.file),
        folder_(folder) {}

  std::vector<UnpackProblem> run() {
    for (uint64_t members = 0; archive_.canGoOn() && !overLimit_; ++members) {
      std::optional<ArchiveMember> member;
      try {
        overLimit_ = members > kMemberLimit;
        if (overLimit_) throw ReadError("the archive has over " + std::to_string(kMemberLimit) + " members");
        member = archive_.nextMember();
        if (member) take(*member);
      } catch (const ReadError& error) {
        report(member ? member->name : "", error.what());
      }
    }
    for (const auto& [link, target] : links_) resolve(link, target);
    return std::move(problems_);
  }

 private:
  size_t read(char* into, size_t size) override {
    const size_t count = archive_.read(into, size);
    overLimit_ = true;  // unless the guard lets it pass
    guard_.count(count);
    overLimit_ = false;
    return count;
  }

  void report(const std::string& member, std::string reason) {
    if (!archive_.canGoOn() || overLimit_) reason += "; any later members are lost";
    // A damaged stretch of a tar file fails block by block.
    if (problems_.empty() || problems_.back().member != member || problems_.back().reason != reason)
      problems_.push_back({member, std::move(reason)});
  }

  void take(const ArchiveMember& member) {
    using enum ArchiveMember::Kind;
    if (member.kind == Other) return;
    const fs::path place = placeOf(member.name);
    if (place.empty()) throw ReadError("the member's name leads out of the archive, so it was not unpacked");
    links_.erase(place);
    if (member.kind == File) {
      write(place);
    } else if (member.kind == HardLink) {
      links_[place] = placeOf(member.target);
    } else {
      links_[place] = member.target.starts_with('/') ? "" : placeOf(place.parent_path() / member.target);
    }
  }

  // A later member replaces an earlier one of its name, as with tar.
  void makeRoomFor(const fs::path& place) const {
    std::error_code error;
    fs::create_directories((folder_ / place).parent_path(), error);
    if (!error) fs::remove(folder_ / place, error);
    if (error == std::errc::no_space_on_device)
      throw std::system_error(error, "cannot write " + folder_.string());
    if (error) throw ReadError("cannot unpack the member: " + error.message());
  }

  void write(const fs::path& place) {
    makeRoomFor(place);
    const Format format = formatOfName(place);
    try {
      saveAs(folder_ / place, *this, format == Format::Kernel ? kKernelBytesKept : UINT64_MAX);
      // What is not kept counts too.
      for (std::string rest(1 << 16, '\0'); read(rest.data(), rest.size()) > 0;) {
      }
    } catch (const ReadError&) {
      // The first rows of a dataset are rows still, but half a source is not that source.
      if (!holdsRows(format) || overLimit_) fs::remove(folder_ / place);
      throw;
    }
  }

  void resolve(const fs::path& link, fs::path target) {
    for (int step = 0; step < kLongestChainOfLinks && links_.contains(target); ++step)
      target = links_.at(target);
    try {
      std::error_code error;
      if (!fs::is_regular_file(folder_ / target, error))
        throw ReadError("the link leads to no file of the archive");
      makeRoomFor(link);
      fs::create_hard_link(folder_ / target, folder_ / link, error);
      if (error) throw ReadError("cannot unpack the link: " + error.message());
    } catch (const ReadError& error) {
      if (formatOfName(link) != Format::Unknown) problems_.push_back({link, error.what()});
    }
  }

  Libarchive archive_;
  ExpansionGuard guard_;
  fs::path folder_;
  std::map<fs::path, fs::path> links_;
  std::vector<UnpackProblem> problems_;
  bool overLimit_ = false;
};

}  // namespace

std::vector<UnpackProblem> unpack(OpenFile archive, const std::string& folder) {
  return Unpacker(std::move(archive), folder).run();
}

}  // namespace clv::source
