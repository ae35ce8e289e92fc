#pragma once

#include "model/json.hpp"
#include "model/result.hpp"
#include "report/html_listing.hpp"

namespace warplab {

/// For kernels.html: each kernel with its figures, pictures and advice. Null if there are none.
/// `listing` must be of the same explanation.
Json profile_values(const Explanation& explanation, const Listing& listing);

/// For limit.html.
Json limit_values(Limit limit, const SourceLine& where, std::string_view reason,
                  const Listing& listing);

}  // namespace warplab
