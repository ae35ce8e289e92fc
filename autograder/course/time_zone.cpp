#include "course/time_zone.hpp"

#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <optional>

#include "model/error.hpp"

namespace warplab {
namespace {

/// GCC 12 has no std::chrono::time_zone, and the C library takes its zone only from TZ.
class ZoneInUse {
 public:
  explicit ZoneInUse(const std::string& name) {
    const char* folder = std::getenv("TZDIR");
    const auto file =
        std::filesystem::path(folder != nullptr ? folder : "/usr/share/zoneinfo") / name;
    // The C library would take an unknown zone for UTC.
    if (!std::filesystem::is_regular_file(file)) {
      throw Error("this machine knows no time zone '{}'. Check the name, or install tzdata", name);
    }
    if (const char* earlier = std::getenv("TZ")) earlier_ = earlier;
    setenv("TZ", (':' + file.string()).c_str(), 1);
    tzset();
  }
  ZoneInUse(const ZoneInUse&) = delete;
  ZoneInUse& operator=(const ZoneInUse&) = delete;
  ~ZoneInUse() {
    earlier_ ? setenv("TZ", earlier_->c_str(), 1) : unsetenv("TZ");
    tzset();
  }

  [[nodiscard]] static std::chrono::seconds offset_at(std::chrono::sys_seconds instant) {
    const std::time_t seconds = instant.time_since_epoch().count();
    std::tm local{};
    localtime_r(&seconds, &local);
    return std::chrono::seconds(local.tm_gmtoff);
  }

 private:
  std::optional<std::string> earlier_;
};

}  // namespace

std::chrono::sys_seconds TimeZone::instant(std::chrono::local_seconds time) const {
  const std::chrono::sys_seconds in_utc(time.time_since_epoch());
  if (name.empty()) return in_utc - offset;
  const ZoneInUse zone(name);
  const std::chrono::seconds before = ZoneInUse::offset_at(in_utc - std::chrono::days(1));
  return in_utc - ZoneInUse::offset_at(in_utc - before);
}

}  // namespace warplab
