#pragma once

#include <string>

#include "model/finding.hpp"
#include "report/terminal.hpp"

namespace warplab {

/// That line of the source, with its number. Nothing if it cannot be read.
std::string quoted_line(const SourceLine& place);

/// Its message as a sentence, with how often it happened.
std::string finding_sentence(const Finding& finding);

/// A finding for the terminal: what happened, the lines, a picture, and what to try.
std::string finding_text(const Finding& finding, Style style);

}  // namespace warplab
