#pragma once

#include <vector>

#include "classroom/members.hpp"

namespace warplab {

/// Gives each member of a team its work, with the adjustments and parts' marks of whoever handed
/// that in, where they have none of their own. A team with rival submissions is left in doubt.
void share_teams_work(std::vector<ClassMember>& members);

}  // namespace warplab
