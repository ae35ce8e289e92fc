#pragma once

#include <map>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "model/request_record.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Keeps which lanes took part in each warp's requests, and the bytes that each kernel touches. It
/// is told of requests by Costs, so that both count the same ones.
class RequestLog : public sim::Observer {
 public:
  void on_grid_start(const sim::Grid& grid) override;
  void add(const sim::Access& access, const Request& request);

  [[nodiscard]] RequestRecord record() const;

 private:
  void add_bytes(const Request& request);

  RequestRecord all_;  // With every warp.
  std::map<std::tuple<const sim::Op*, Space>, std::size_t> site_of_op_;

  // Of the launch that is running.
  KernelBytes* bytes_ = nullptr;
  std::map<std::pair<std::uint64_t, int>, std::size_t> history_of_warp_;
  std::unordered_set<Address> loaded_sectors_;
  std::unordered_set<Address> written_sectors_;
};

}  // namespace warplab
