#include <fmt/core.h>

#include <charconv>

#include "analysis/costs/request_cost.hpp"
#include "cli/common/syntax.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "report/lane_picture.hpp"

namespace warplab::cli {
namespace {

struct CostArguments {
  int width = 0;
  std::string offsets;
  bool store = false;
  bool json = false;
};

constexpr Address largest_offset = Address{1} << 32;

Request request_from(const CostArguments& arguments) {
  Request request{Space::global, arguments.store ? Operation::store : Operation::load,
                  arguments.width};
  const std::vector<std::string> entries = split(arguments.offsets, ',');
  if (entries.size() > warp_size)
    throw Error("--offsets has {} entries, and a warp has 32 lanes", entries.size());
  for (int lane = 0; lane < std::ssize(entries); ++lane) {
    const std::string_view entry = trimmed(entries[lane]);
    if (entry == "-") continue;
    Address& offset = request.addresses[lane];
    const auto [end, error] = std::from_chars(entry.data(), entry.data() + entry.size(), offset);
    if (error != std::errc{} || end != entry.data() + entry.size() || offset >= largest_offset) {
      throw Error(
          "lane {} has '{}' in --offsets: give a number of bytes under 2^32, or - for an idle lane",
          lane, entry);
    }
    if (offset % request.width != 0) {
      throw Error(
          "lane {} has offset {}, which is not a multiple of the width, {}: a GPU faults on such "
          "an access",
          lane, offset, request.width);
    }
    request.lanes |= lane_bit(lane);
  }
  return request;
}

Example example_in(Space space, Request request) {
  request.space = space;
  const RequestCost paid = cost_of(request);
  return {fmt::format("In {} memory: {}", name(space), counted(paid.cost, cost_unit(space))),
          request, paid.cost, paid.ideal};
}

int run_cost(const CostArguments& arguments) {
  const Request request = request_from(arguments);
  const Example global = example_in(Space::global, request);
  const Example shared = example_in(Space::shared, request);
  if (arguments.json) {
    fmt::print(
        "{}\n",
        dump({{"format", json_format}, {"sectors", global.cost}, {"wavefronts", shared.cost}}));
  } else if (request.lanes == 0) {
    fmt::print("Every lane is idle: 0 sectors, 0 wavefronts.\n");
  } else {
    fmt::print("{}\n{}", lane_picture(global, 0), lane_picture(shared, 0));
  }
  return exit_success;
}

}  // namespace

void add_cost(CommandLine& line) {
  auto [command, arguments] =
      line.add("cost", "Count the sectors and wavefronts of one warp's request", run_cost);
  command.add_option("--width", arguments.width, "Bytes for each lane")
      ->required()
      ->check(CLI::IsMember({1, 2, 4, 8, 16}));
  command
      .add_option("--offsets", arguments.offsets,
                  "Each lane's byte offset, with commas; - for an idle lane")
      ->required();
  command.add_flag("--store", arguments.store, "A store, not a load");
  add_json_flag(command, arguments.json);
}

}  // namespace warplab::cli
