// Runs each call at once, on a simulator inside the user's own process.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <set>

#include "analysis/costs/cost_findings.hpp"
#include "analysis/costs/costs.hpp"
#include "analysis/costs/request_log.hpp"
#include "analysis/fault_checks.hpp"
#include "device/simulated_device.hpp"
#include "forecast/forecaster.hpp"
#include "forecast/sampling/sampler.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "runtime/address_space.hpp"
#include "runtime/channel.hpp"
#include "runtime/device_limits.hpp"
#include "runtime/driver.hpp"
#include "runtime/host_accesses.hpp"

namespace warplab::runtime {
namespace {

// A block may run this many instructions, and this many more for each byte of device memory.
constexpr std::uint64_t base_ops_per_block = 100'000'000;
constexpr std::uint64_t ops_per_byte = 64;

/// Whether the program mentions a call that makes work which the legacy stream does not wait for.
bool can_bypass_legacy_stream() {
  const std::string program = read_file("/proc/self/exe");
  return std::ranges::any_of(
      std::array{"cudaStreamCreateWith", "cudaMallocAsync", "cudaMallocFromPoolAsync"},
      [&](const char* call) { return program.find(call) != std::string::npos; });
}

class ExecutingDriver : public Driver {
 public:
  ExecutingDriver(const Json& settings, Extent heap)
      : device_(settings.at("program"), settings.at("machine"), settings.at("machine"), heap),
        instructions_(settings.at("instructions")) {
    device_.environment().observers = checks_.observers();
    device_.environment().observers.push_back(&costs_);
    if (settings.value("log_requests", false)) {
      device_.environment().observers.push_back(&requests_.emplace());
      costs_.on_request = std::bind_front(&RequestLog::add, &*requests_);
    }
    if (properties().speeds) device_.environment().everywhere = &sampler_;
    device_.environment().print = [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stdout);
    };
    device_.environment().progress = [this](double done) { show_progress(done); };
  }

  Machine properties() override { return device_.properties(); }
  std::uint64_t free_bytes() override {
    return properties().memory_bytes -
           std::min(properties().memory_bytes, device_.memory().bytes_in_use());
  }
  KernelProperties describe(const Symbol& kernel) override { return device_.describe(kernel); }
  void set_attribute(const SetAttribute& setting) override { device_.set_attribute(setting); }

  int resident_blocks(const Symbol& kernel, int threads, std::uint64_t shared_bytes) override {
    return device_.resident_blocks(kernel, threads, shared_bytes);
  }

  int resident_clusters(const Launch& launch) override { return device_.resident_clusters(launch); }

  Extent variable(const Symbol& symbol) override {
    const Extent extent = device_.variable(symbol).value_or(Extent{});
    if (extent.bytes != 0 && !is_device_address(extent.address)) {
      managed_.insert(extent.address);
      watch_host_accesses(extent);
    }
    return extent;
  }

  Address allocate(std::uint64_t bytes, MemoryKind kind) override {
    if (bytes > free_bytes()) {
      report({.kind = Kind::limit,
              .message = fmt::format("this asks for {} bytes, and the simulated device has {} left",
                                     grouped(bytes), grouped(free_bytes())),
              .suggestion = "Use a smaller problem, or raise the limit with --memory.",
              .stack = call_stack()});
      return 0;
    }
    const std::string name = allocation_name(call_stack());
    if (kind == MemoryKind::device) return device_.allocate(bytes, name, 0);
    const Address address = device_.memory().allocate_on_host(bytes, name).extent.address;
    if (kind == MemoryKind::managed) managed_.insert(address);
    watch_host_accesses({address, bytes});
    return address;
  }

  void pin(Extent host) override {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    device_.memory().share(reinterpret_cast<void*>(host.address), host.bytes,
                           "the array registered on line " + line_placeholder(call_stack()));
    watch_host_accesses(host);
  }

  void release(Address address) override {
    managed_.erase(address);
    device_.release(address);
  }

  void rename(Address start, const std::string& name) override {
    if (sim::Region* region = device_.memory().find(start)) region->name = name;
  }

  bool is_unwritten(Extent span) override {
    return find(span.address) && checks_.unknown_values.untouched(device_.locate(span));
  }

  std::optional<std::uint64_t> first_unwritten(Extent span) override {
    return checks_.unknown_values.first_unwritten(device_.locate(span));
  }

  std::optional<Allocation> find(Address address) override {
    const sim::Region* region = device_.memory().find(address);
    if (region == nullptr) return std::nullopt;
    const MemoryKind kind = is_device_address(address)                  ? MemoryKind::device
                            : managed_.contains(region->extent.address) ? MemoryKind::managed
                                                                        : MemoryKind::pinned;
    return Allocation{region->extent, kind, region->name};
  }

  bool is_device_address(Address address) override { return device_.memory().in_heap(address); }

  void enqueue(const Enqueue& call) override {
    // In most programs such work has nothing to race with, now or later, so it is not tracked.
    if (call.stream.id == Stream{}.id && !can_bypass_legacy_stream_ && !shares_memory())
      return device_.synchronize({Sync::host_waits_for_device});
    device_.enqueue(call);
    rewatch_host_accesses();
  }

  void synchronize(const Sync& call) override {
    device_.synchronize(call);
    publish_news();
  }

  void work_uses(Extent host, bool writes) override {
    if (device_.memory().find(host.address) != nullptr) checks_.streams.on_use(host, {writes});
  }

  bool host_uses(Extent host, bool writes, bool strong) override {
    const bool settled = checks_.streams.on_host_use(host, {writes, strong}, call_stack);
    publish_news();
    return settled;
  }

  void write(Address to, const std::uint8_t* from, std::uint64_t bytes) override {
    device_.write(to, {from, bytes});
  }

  /// A result may have holes, such as a stencil's border. One with nothing in it is a mistake.
  void expect_result(Extent span) override {
    if (checks_.log.size() != 0 || !is_unwritten(span)) return;
    report(
        {.kind = Kind::uninitialized,
         .message = fmt::format(
             "this copies {} bytes of {} to the host, and nothing has written any of them",
             grouped(span.bytes), device_.memory().find(span.address)->name),
         .suggestion = "Check that the kernel is launched before this, and writes to this array.",
         .stack = call_stack()});
  }

  void read(std::uint8_t* to, Address from, std::uint64_t bytes) override {
    device_.read(from, {to, bytes});
    publish_news();
  }

  void copy(Address to, Address from, std::uint64_t bytes) override {
    device_.copy(to, from, bytes);
  }
  void fill(const Fill& fill) override { device_.fill(fill); }

  std::optional<Kind> launch(const Launch& launch) override {
    running_ = &launch;
    ++launches_;
    device_.environment().heap.capacity = std::min(kernel_heap_bytes(), properties().memory_bytes);
    device_.environment().ops_per_block =
        instructions_ != 0 ? instructions_
                           : base_ops_per_block + ops_per_byte * device_.memory().bytes_in_use();
    try {
      device_.launch(launch);
    } catch (Halt& stop) {
      if (stop.finding.kind == Kind::timeout)
        stop.finding.suggestion += " If it is only long, raise the limit with --instructions.";
      if (stop.finding.kind != Kind::crash) throw;
      report(stop.finding);
      return Kind::crash;
    }
    check_shared_results();
    publish_news();
    return checks_.bounds.fatal_fault();
  }

  void report(Finding finding) override {
    checks_.log.add(std::move(finding));
    publish_news();
  }

  void note(const std::string& text) override { notes_.insert(text); }

  void halt(Finding finding) override {
    checks_.log.add(std::move(finding));
    at_exit();
  }

  void at_exit() override {
    Explanation explanation = findings_so_far();
    try {
      explanation.kernels =
          forecast::profile_kernels(sampler_.samples(), device_.program(), properties());
    } catch (const std::exception& error) {  // The findings stand without it.
      explanation.notes.push_back(fmt::format("The kernels have no profile: {}.", error.what()));
    }
    if (!explanation.kernels.empty()) explanation.roofs = forecast::roofs_of(properties());
    forecast::order_by_gain(explanation.findings, explanation.kernels);
    publish(explanation);
    if (requests_) tell({{"say", "requests"}, {"record", requests_->record()}});
  }

 private:
  static void publish(const Explanation& explanation) {
    tell({{"say", "explanation"}, {"explanation", explanation}});
  }

  Explanation findings_so_far() {
    checks_.streams.settle_guesses();
    Explanation explanation{.findings = checks_.log.findings(),
                            .lines = costs_.lines(),
                            .notes = {notes_.begin(), notes_.end()}};
    if (!any_failure(explanation.findings)) {
      for (const Finding& fault : checks_.unknown_values.blind_updates())
        explanation.findings.push_back(fault);
    }
    for (const Finding& advice : cost_advice(explanation.lines))
      explanation.findings.push_back(advice);
    for (const Finding& advice : costs_.spills()) explanation.findings.push_back(advice);
    return explanation;
  }

  /// The host can read managed memory at any time, so it is a result as soon as a kernel ends.
  void check_shared_results() {
    for (const Address address : managed_) {
      if (const sim::Region* region = device_.memory().find(address))
        checks_.unknown_values.on_host_read(device_.locate(region->extent));
    }
  }

  /// Sends each new fault at once, in case the program goes on to crash.
  void publish_news() {
    if (std::exchange(published_, checks_.log.size()) != checks_.log.size())
      publish(findings_so_far());
  }

  void show_progress(double done) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_progress_ < std::chrono::milliseconds(500)) return;
    last_progress_ = now;
    tell({{"say", "progress"},
          {"text", fmt::format("launch {}, {}: {:.0f}%", launches_,
                               plain_name(running_->kernel.name), 100 * done)}});
  }

  SimulatedDevice device_;
  FaultChecks checks_{device_.memory()};
  Costs costs_{device_.program(), true};
  std::optional<RequestLog> requests_;
  forecast::Sampler sampler_{device_.memory(), device_.properties()};
  std::uint64_t instructions_;
  bool can_bypass_legacy_stream_ = can_bypass_legacy_stream();
  std::set<Address> managed_;
  std::set<std::string> notes_;
  std::size_t published_ = 0;
  const Launch* running_ = nullptr;
  int launches_ = 0;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();
};

}  // namespace

std::unique_ptr<Driver> make_executing_driver(const std::string& settings_file) {
  const Extent heap = reserve_device_addresses();
  tell({{"say", "heap"}, {"extent", heap}});
  return std::make_unique<ExecutingDriver>(Json::parse(read_file(settings_file)), heap);
}

}  // namespace warplab::runtime
