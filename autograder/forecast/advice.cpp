#include "forecast/advice.hpp"

#include <algorithm>

#include "forecast/offers.hpp"

namespace warplab::forecast {

std::vector<Finding> advise(const Subject& subject, const Diagnosis& diagnosis) {
  Offers offers(subject);
  advise_on_accesses(offers);
  // A kernel's design is worth changing only once its accesses are sound.
  if (std::ranges::none_of(offers.all, [](const Finding& it) { return it.gain > 0.3; }))
    advise_on_design(offers, diagnosis);
  advise_on_grid(offers, diagnosis);
  std::ranges::stable_sort(offers.all, std::greater{}, &Finding::gain);
  return offers.all;
}

}  // namespace warplab::forecast
