#include "explain/explanation_page.hpp"

#include "report/html.hpp"
#include "report/html_listing.hpp"
#include "report/html_profile.hpp"

namespace warplab {

std::string explanation_page(const Explanation& explanation,
                             const std::vector<std::filesystem::path>& sources) {
  constexpr std::size_t most_output_mib = 1;
  const Listing listing(explanation, sources);
  const std::string output = explanation.output.substr(0, most_output_mib << 20);
  Json page{{"program", sources.front().filename().string()},
            {"ran", explanation.exit_code != never_ran},
            {"status", explanation.exit_code},
            {"output", output},
            {"cut_at_mib", output.size() < explanation.output.size() ? most_output_mib : 0},
            {"has_costs", !explanation.lines.empty()},
            {"profile", profile_values(explanation, listing)},
            {"listing", listing.values()}};
  for (const std::string& note : explanation.notes) page["notes"].push_back(prose_values(note));
  for (const Finding& finding : explanation.findings)
    page[finding.advice ? "advice" : "faults"].push_back(listing.finding_values(finding));
  return render_html("explanation.html", page);
}

}  // namespace warplab
