#include "server/links.hpp"

#include <fmt/ranges.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <set>

#include "classroom/gradebooks/sheet.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "report/terminal.hpp"
#include "server/refusal.hpp"

namespace warplab::server {
namespace {

std::string new_token() {
  std::array<unsigned char, 20> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw Error("OpenSSL has no random numbers");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Takes the same time however much of the token is right.
bool is_token(const std::string& given, const std::string& token) {
  return !token.empty() && given.size() == token.size() &&
         CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
}

std::vector<Account> accounts_of_roster(const std::filesystem::path& file) {
  return gradebooks::in_file(file, [&] {
    const auto table = gradebooks::find_table(file, gradebooks::has_roster_header);
    if (!table) throw Error("it needs a row of headings, such as id, name");
    std::vector<Account> students;
    std::set<std::string> ids;
    for (const gradebooks::Entry& entry : gradebooks::roster_sheet(*table).entries) {
      if (entry.own_id.empty())
        throw Error("{} has no id. Give each student an id or an email address", entry.label());
      if (!ids.insert(entry.own_id).second)
        throw Error("{} has the id {}, as an earlier row does", entry.label(), entry.own_id);
      students.push_back(
          {entry.own_id, entry.name.empty() ? entry.own_id : entry.name, entry.other_ids});
    }
    if (students.empty()) throw Error("it lists no student");
    return students;
  });
}

}  // namespace

Links::Links(ServerState state, const std::string& roster, std::string address)
    : state_(std::move(state)), address_(std::move(address)) {
  const bool is_class = !roster.empty();
  Accounts accounts =
      state_.exists() ? state_.read_accounts() : Accounts{is_class, is_class ? new_token() : ""};
  if (accounts.is_class != is_class) {
    throw Error("{} is the state of {}, or --state another folder", state_.root.string(),
                is_class ? "one person's server. Give no --roster" : "a class. Give its --roster");
  }
  std::vector<Account> enrolled =
      is_class ? accounts_of_roster(roster) : std::vector<Account>{{"you", "you"}};
  for (Account& student : enrolled) student.token = new_token();
  for (Account& known : accounts.students) {
    const auto found = std::ranges::find(enrolled, known.id, &Account::id);
    const std::string token = known.token.empty() ? known.resting_token : known.token;
    if (found == enrolled.end()) {
      if (!known.token.empty())
        fmt::print(stderr, "{} is not on the roster, so their link does not work.\n",
                   printable(known.id));
      enrolled.push_back(
          {known.id, known.name, known.other_ids, "", token});  // Their work stays, for `grade`.
    } else if (!token.empty()) {
      found->token = token;
    }
  }
  accounts.students = std::move(enrolled);
  store(std::move(accounts));
}

std::optional<Visitor> Links::visitor(const std::string& token) const {
  const std::lock_guard lock(mutex_);
  if (is_token(token, accounts_.instructor_token)) return Visitor{};
  for (const Account& student : accounts_.students) {
    if (is_token(token, student.token)) return Visitor{student.id, student.name};
  }
  return std::nullopt;
}

std::vector<Account> Links::students() const {
  const std::lock_guard lock(mutex_);
  std::vector<Account> students = accounts_.students;
  std::erase_if(students, [](const Account& student) { return student.token.empty(); });
  return students;
}

std::string Links::first_link() const {
  const std::lock_guard lock(mutex_);
  return link(accounts_.is_class ? accounts_.instructor_token : accounts_.students.front().token);
}

std::string Links::replace(const std::string& id) {
  const std::lock_guard lock(mutex_);
  Accounts accounts = accounts_;
  const auto student = std::ranges::find(accounts.students, id, &Account::id);
  if (!id.empty() && (student == accounts.students.end() || student->token.empty()))
    throw Refusal(not_found, "no student has the id {}", id);
  const std::string token = new_token();
  (id.empty() ? accounts.instructor_token : student->token) = token;
  store(std::move(accounts));
  return link(token);
}

void Links::store(Accounts accounts) {
  store_durably(state_.accounts(), accounts);
  accounts_ = std::move(accounts);
  if (!accounts_.is_class) return;
  std::string list = std::string(utf8_bom) + csv_row({"id", "name", "email", "link"});
  for (const Account& student : accounts_.students) {
    const auto email = std::ranges::find_if(
        student.other_ids, [](const std::string& id) { return id.find('@') != std::string::npos; });
    if (!student.token.empty())
      list += csv_row({student.id, student.name, email == student.other_ids.end() ? "" : *email,
                       link(student.token)});
  }
  write_file(list_file(), list);
}

}  // namespace warplab::server
