#include "likeness/trait_index.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::likeness {
namespace {

/// In a class of four, a pair that copied is half of the class.
constexpr std::size_t least_class_size = 12;

}  // namespace

void TraitIndex::give(const Traits& traits) {
  for (const Trait& trait : traits) holders_[trait.hash].shown = true;
}

bool TraitIndex::was_shown(std::uint64_t hash) const {
  const auto found = holders_.find(hash);
  return found != holders_.end() && found->second.shown;
}

void TraitIndex::add(const Traits& traits, bool in_class) {
  for (const Trait& trait : traits) holders_[trait.hash].own |= trait.is_own;
  std::vector<std::uint64_t> hashes(traits.size());
  std::ranges::transform(traits, hashes.begin(), &Trait::hash);
  std::ranges::sort(hashes);
  hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
  hashes.shrink_to_fit();
  for (const std::uint64_t hash : hashes) {
    Holders& holders = holders_[hash];
    --traits_in_company_[holders.company];
    holders.files.push_back(files_.size());
    holders.company = mixed(holders.company, files_.size() + 1);
    ++traits_in_company_[holders.company];
    if (in_class) ++holders.in_class;
  }
  if (in_class && !hashes.empty()) ++class_size_;
  files_.push_back(std::move(hashes));
}

double TraitIndex::weight(std::uint64_t hash) const {
  const Holders& holders = holders_.at(hash);
  const double half = static_cast<double>(std::max(class_size_, least_class_size)) / 2;
  const double count = std::max(static_cast<double>(holders.in_class), 2.0);
  return holders.is_given() || count >= half ? 0 : std::log(half / count) / std::log(half / 2);
}

/// Traits that the very same files have mostly come from one choice, such as a long statement. So
/// n of them count for the root of n.
Amount TraitIndex::amount_of(std::uint64_t hash) const {
  const double part = 1 / std::sqrt(traits_in_company_.at(holders_.at(hash).company));
  const double rarity = weight(hash);
  return {part * rarity, part * (1 - rarity)};
}

std::vector<Amount> TraitIndex::shared_with(std::size_t file) const {
  std::vector<Amount> sums(files_.size());
  for (const std::uint64_t hash : files_[file]) {
    const Amount amount = amount_of(hash);
    for (const std::uint32_t other : holders_.at(hash).files) sums[other] += amount;
  }
  return sums;
}

std::vector<Amount> TraitIndex::amounts() const {
  std::vector<Amount> sums(files_.size());
  for (std::size_t file = 0; file < files_.size(); ++file) {
    for (const std::uint64_t hash : files_[file]) sums[file] += amount_of(hash);
  }
  return sums;
}

bool TraitIndex::has(std::size_t file, std::uint64_t hash) const {
  return std::ranges::binary_search(files_[file], hash);
}

double TraitIndex::own_in_both(std::size_t one, std::size_t other) const {
  return static_cast<double>(std::ranges::count_if(files_[one], [&](std::uint64_t hash) {
    return has(other, hash) && !holders_.at(hash).is_given();
  }));
}

}  // namespace warplab::likeness
