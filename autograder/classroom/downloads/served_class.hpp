#pragma once

#include "classroom/downloads/intake.hpp"
#include "classroom/downloads/server_state.hpp"

namespace warplab {

/// read_submissions() for the state folder of `serve`. A lesson's answer is the last that was sent
/// in time. Late ones count only for a student who sent nothing in time.
Intake served_submissions(const ServerState& state, const std::vector<Lesson>& lessons,
                          const std::filesystem::path& work_folder, const Timing& timing);

}  // namespace warplab
