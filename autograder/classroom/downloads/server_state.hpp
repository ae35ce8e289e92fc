#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/own_files.hpp"
#include "model/json.hpp"

/// The state folder of `serve`, which the server, its checks and `grade` share.
namespace warplab {

inline constexpr int server_state_format = 1;

/// Someone who has had a link.
struct Account {
  std::string id;
  std::string name;
  std::vector<std::string> other_ids{};
  std::string token{};          ///< Empty once they are off the roster.
  std::string resting_token{};  ///< The one that they then get back, since a roster may be wrong.
};

struct Accounts {
  bool is_class = false;
  std::string instructor_token{};
  std::vector<Account> students{};
};
WARPLAB_DECLARE_JSON(Accounts)

/// An answer that the server has accepted, and how it is to be checked.
struct SentAnswer {
  std::string lesson;
  std::int64_t time = 0;  ///< In seconds since 1970, by the server's clock.
  std::string source{};
  OwnFiles own_files{};
  std::string fingerprint{};  ///< If it is the exercise of the server's own user.
  std::uint64_t seed = 0;
  bool use_gpu = true;
  bool quick = false;
  Size only_size{};
};
WARPLAB_DECLARE_JSON(SentAnswer)

/// One sent answer, and what has come of it so far.
struct AttemptFolder {
  std::filesystem::path root;

  [[nodiscard]] int number() const { return std::stoi(root.filename()); }
  [[nodiscard]] std::filesystem::path answer() const { return root / "answer.json"; }
  [[nodiscard]] std::filesystem::path progress() const { return root / "progress.json"; }
  [[nodiscard]] std::filesystem::path small_stage() const { return root / "small-stage.json"; }
  [[nodiscard]] std::filesystem::path result() const { return root / "result.json"; }
  [[nodiscard]] std::filesystem::path summary() const { return root / "summary.json"; }

  [[nodiscard]] SentAnswer read_answer() const;
};

struct ServerState {
  std::filesystem::path root;

  [[nodiscard]] std::filesystem::path accounts() const { return root / "warplab-server.json"; }
  [[nodiscard]] bool exists() const { return std::filesystem::is_regular_file(accounts()); }
  [[nodiscard]] std::filesystem::path student(const std::string& id) const;
  [[nodiscard]] AttemptFolder attempt(const std::string& id, int number) const;

  [[nodiscard]] Accounts read_accounts() const;

  /// A folder that was not there before, whatever another server or a damaged attempt has left.
  [[nodiscard]] AttemptFolder new_attempt(const std::string& id, int least_number) const;

  /// In the order in which they were accepted.
  [[nodiscard]] std::vector<AttemptFolder> attempts(const std::string& id) const;
};

/// Writes a file of the state folder. Even a power cut leaves the old content or the new, and after
/// the call, the new.
void store_durably(const std::filesystem::path& file, const Json& value);

}  // namespace warplab
