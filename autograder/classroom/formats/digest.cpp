#include "classroom/formats/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "classroom/formats/archive.hpp"
#include "model/error.hpp"

namespace warplab {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1)
    throw Error("OpenSSL offers no SHA-256 here: check its configuration");
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

ListedZip read_listed_zip(const std::filesystem::path& zip, std::string_view list_name) {
  ArchiveAllowance allowance;
  ArchiveReader reader(zip, allowance);
  ListedZip found;
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    const std::string content = reader.read(allowance.bytes);
    if (entry->name == list_name) {
      found.list = content;
    } else {
      found.others[entry->name] = sha256(content);
    }
  }
  return found;
}

}  // namespace warplab
