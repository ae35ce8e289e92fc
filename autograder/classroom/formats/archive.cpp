#include "classroom/formats/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <ctime>

#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t archive_piece_bytes = 64 << 10;
constexpr std::size_t longest_entry_name = 4096;

/// libarchive gives and takes names in the thread's locale, so this makes that UTF-8 for a while.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    earlier_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(earlier_); }

 private:
  locale_t earlier_;
};

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

std::string archive_failure(archive* handle) {
  const char* text = archive_error_string(handle);
  return text == nullptr ? "no reason given" : showable_name(text);
}

Error entry_too_large(std::uint64_t most) {
  return Error("it is larger than {:g} MiB", static_cast<double>(most) / (1 << 20));
}

bool write_entry(archive* handle, const std::string& name, std::string_view content,
                 unsigned mode) {
  const Utf8Locale locale;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  const auto size = static_cast<la_ssize_t>(content.size());
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | (mode & 0777));
  archive_entry_set_size(entry.get(), size);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  return archive_write_header(handle, entry.get()) == ARCHIVE_OK &&
         (size == 0 || archive_write_data(handle, content.data(), content.size()) == size);
}

}  // namespace

struct ZipWriter::State {
  std::filesystem::path file;
  std::filesystem::path draft;
  ArchiveHandle handle{archive_write_new(), archive_write_free};

  ~State() {
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
  }

  void expect(bool succeeded) const {
    if (succeeded) return;
    const int number = archive_errno(handle.get());
    throw Error("cannot write {}: {}", file.string(),
                number > 0 ? std::strerror(number) : archive_failure(handle.get()));
  }
};

ZipWriter::ZipWriter(const std::filesystem::path& file) : state_(std::make_unique<State>()) {
  const Utf8Locale locale;
  state_->file = file;
  state_->draft = fmt::format("{}.{}.tmp", file.string(), getpid());
  archive* handle = state_->handle.get();
  state_->expect(archive_write_set_format_zip(handle) == ARCHIVE_OK &&
                 archive_write_set_options(handle, "hdrcharset=UTF-8") == ARCHIVE_OK &&
                 archive_write_open_filename(handle, state_->draft.c_str()) == ARCHIVE_OK);
}

ZipWriter::~ZipWriter() = default;

void ZipWriter::add(const std::string& name, std::string_view content, unsigned mode) {
  state_->expect(write_entry(state_->handle.get(), name, content, mode));
}

void ZipWriter::finish() {
  state_->expect(archive_write_close(state_->handle.get()) == ARCHIVE_OK);
  if (std::rename(state_->draft.c_str(), state_->file.c_str()) != 0)
    throw Error("cannot write {}: {}", state_->file.string(), std::strerror(errno));
}

std::string_view archive_ending(std::string_view name) {
  for (const std::string_view ending : {".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz"}) {
    if (ascii_lowered(name).ends_with(ending)) return ending;
  }
  return {};
}

std::string archive_of_one(std::string_view ending, const std::string& name,
                           std::string_view content) {
  std::string bytes;
  const auto append = [](archive*, void* target, const void* piece, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(piece), size);
    return static_cast<la_ssize_t>(size);
  };
  const ArchiveHandle owned(archive_write_new(), archive_write_free);
  archive* handle = owned.get();
  if (archive_write_set_format_filter_by_ext(handle, fmt::format("a{}", ending).c_str()) !=
          ARCHIVE_OK ||
      archive_write_set_bytes_in_last_block(handle, 1) != ARCHIVE_OK ||
      archive_write_open(handle, &bytes, nullptr, append, nullptr) != ARCHIVE_OK ||
      !write_entry(handle, name, content, 0644) || archive_write_close(handle) != ARCHIVE_OK)
    throw Error("cannot make a {} of {}: {}", ending, name, archive_failure(handle));
  return bytes;
}

struct ArchiveReader::State {
  ArchiveAllowance* allowance = nullptr;
  ArchiveHandle handle{archive_read_new(), archive_read_free};
  archive_entry* entry = nullptr;

  [[nodiscard]] Error damage() const {
    return Error("it is damaged, or is not a zip or tar ({})", archive_failure(handle.get()));
  }

  /// A zip's entries can be passed over for nothing. A tar's must be unpacked even for that.
  [[nodiscard]] bool is_zip() const {
    return (archive_format(handle.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
  }

  void spend(std::uint64_t bytes) const {
    if (bytes > allowance->bytes) throw Error("it unpacks to more than the limit");
    allowance->bytes -= bytes;
  }
};

ArchiveReader::ArchiveReader(const std::filesystem::path& file, ArchiveAllowance& allowance)
    : state_(std::make_unique<State>()) {
  const Utf8Locale locale;
  state_->allowance = &allowance;
  archive* handle = state_->handle.get();
  // Without its table of contents, a zip that was cut short would pass for a smaller one.
  archive_read_support_format_zip_seekable(handle);
  archive_read_support_format_tar(handle);
  archive_read_support_filter_gzip(handle);
  archive_read_support_filter_bzip2(handle);
  archive_read_support_filter_xz(handle);
  if (archive_read_open_filename(handle, file.c_str(), archive_piece_bytes) != ARCHIVE_OK)
    throw state_->damage();
}

ArchiveReader::~ArchiveReader() = default;

std::optional<ArchiveEntry> ArchiveReader::next() {
  const Utf8Locale locale;
  const int status = archive_read_next_header(state_->handle.get(), &state_->entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw state_->damage();
  if (state_->allowance->entries == 0) throw Error("it holds more files than the limit");
  --state_->allowance->entries;

  const char* name = archive_entry_pathname(state_->entry);
  if (name == nullptr) throw state_->damage();
  if (std::strlen(name) > longest_entry_name) throw Error("a name in it is too long");
  const auto type = archive_entry_filetype(state_->entry);
  ArchiveEntry entry{showable_name(name),
                     type == AE_IFREG && archive_entry_hardlink(state_->entry) == nullptr,
                     type == AE_IFDIR};
  std::replace(entry.name.begin(), entry.name.end(), '\\', '/');
  if (archive_entry_size_is_set(state_->entry) != 0) entry.size = archive_entry_size(state_->entry);
  if (!state_->is_zip()) state_->spend(entry.size.value_or(0));
  return entry;
}

void ArchiveReader::read(std::uint64_t most, const std::function<void(std::string_view)>& sink) {
  if (archive_entry_is_encrypted(state_->entry) != 0) throw Error("it is encrypted");
  if (static_cast<std::uint64_t>(archive_entry_size(state_->entry)) > most)
    throw entry_too_large(most);
  std::array<char, archive_piece_bytes> piece{};
  for (std::uint64_t total = 0;;) {
    const la_ssize_t size = archive_read_data(state_->handle.get(), piece.data(), piece.size());
    if (size < 0) throw state_->damage();
    if (size == 0) return;
    total += size;
    if (total > most) throw entry_too_large(most);
    if (state_->is_zip()) state_->spend(size);
    sink({piece.data(), static_cast<std::size_t>(size)});
  }
}

std::string ArchiveReader::read(std::uint64_t most) {
  std::string content;
  read(most, [&](std::string_view piece) { content += piece; });
  return content;
}

}  // namespace warplab
