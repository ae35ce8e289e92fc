#include "harness/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "device/cuda_driver.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "process/host_failure.hpp"

namespace warplab {
namespace {

using namespace std::chrono_literals;

/// For host code that sleeps or blocks. A busy loop meets the limit on processor time first.
constexpr auto call_patience = 20s;
constexpr auto total_patience = 120s;
constexpr std::size_t shown_printed_bytes = 2000;
constexpr std::uint64_t max_ordering_steps = 8 * max_plan_steps;
constexpr std::uint64_t max_host_file_bytes = 1 << 20;

Finding over_limit(std::string message, std::string suggestion, CallStack stack) {
  return {.kind = Kind::limit,
          .message = std::move(message),
          .suggestion = std::move(suggestion),
          .stack = std::move(stack)};
}

Finding endless_host_code() {
  return {
      Kind::timeout,
      {},
      "the host code does not return",
      fmt::format(
          "Check that its loops end at this size. A call may take {} seconds of processor time.",
          host_seconds_per_call)};
}

}  // namespace

void Printed::keep(std::string_view text) {
  for (std::string* kept : {&start_, &latest_})
    *kept += text.substr(0, shown_printed_bytes - kept->size());
}

void Printed::add(std::string_view text) {
  keep(text);
  bytes_ += text.size();
  if (bytes_ > max_printed_bytes) {
    throw Halt(over_limit(fmt::format("the code has printed over {} KiB", max_printed_bytes >> 10),
                          "Print from one thread only, and take the printf out when it has served.",
                          {}));
  }
}

Recorder::Recorder(const Program& program, Device& device, Printed& printed, bool poison,
                   Permissions permissions)
    : device_(device),
      poison_(poison),
      permissions_(std::move(permissions)),
      child_(confined({{program.executable},
                       folder_.path(),
                       {{"WARPLAB_EXPLAIN", ""}, {"CUDA_VISIBLE_DEVICES", ""}},
                       max_host_memory_bytes,
                       max_host_file_bytes},
                      permissions_.sandbox, Confinement::host_code, {program.executable}),
             [this, &printed](std::string_view text) {
               if (!stopping_) printed.add(text);
             }) {}

Recording Recorder::call(const std::vector<std::uint64_t>& arguments) {
  recording_ = {};
  temporary_bytes_ -= std::exchange(freed_bytes_, 0);
  uploaded_bytes_ = 0;
  ordering_steps_ = 0;
  try {
    if (!std::exchange(ready_, true))
      serve_until_ready();  // Static constructors may make calls too.
    child_.signal(SIGCONT);
    child_.send(dump(arguments));
    serve_until_ready();
    child_.signal(SIGSTOP);  // Between calls no one watches it, so its threads must rest.
  } catch (const Halt& halt) {
    if (!heard_) require_programs_to_start(permissions_.sandbox);
    throw Halt(located(halt.finding));
  } catch (const GpuFailure&) {
    throw;
  } catch (const std::exception& garbled) {
    throw Halt({Kind::crash,
                {},
                fmt::format("the host code has corrupted the runtime's state ({})", garbled.what()),
                "Look for a write past the end of a host array."});
  }
  return recording_;
}

void Recorder::serve_until_ready() {
  const Deadline start = std::chrono::steady_clock::now();
  const Deadline deadline =
      start + std::min<Deadline::duration>(call_patience, total_patience - waited_);
  while (const std::optional<std::string> line = child_.receive(deadline)) {
    heard_ = true;
    if (line->empty()) continue;
    const Json message = Json::parse(*line);
    const std::string topic = message.at("say");
    if (topic == "ready") {
      waited_ += std::chrono::steady_clock::now() - start;
      return;
    }
    if (const std::optional<Json> reply = answer(topic, message)) {
      child_.send(dump(*reply));
    } else {
      note(topic, message);
    }
  }
  throw Halt(std::chrono::steady_clock::now() > deadline ? endless_host_code() : ended());
}

std::optional<Json> Recorder::answer(const std::string& topic, const Json& message) {
  if (topic == "properties") return Json(device_.properties());
  if (topic == "describe") return Json(device_.describe(message.at("kernel")));
  if (topic == "occupancy")
    return Json(
        device_.resident_blocks(message.at("kernel"), message.at("threads"), message.at("shared")));
  if (topic == "clusters") return Json(device_.resident_clusters(message.at("launch")));
  if (topic == "allocate") return Json(allocate(message.at("bytes"), message.at("stack")));
  if (topic == "variable") {
    const Symbol symbol = message.at("symbol");
    const Extent extent = device_.variable(symbol).value_or(Extent{});
    if (extent.bytes != 0)
      known_[extent.address] = {extent, "`" + plain_name(symbol.name) + "`", Owner::program};
    return Json(extent);
  }
  if (topic != "find") return std::nullopt;
  const Known* found = find(message.at("address"));
  return found == nullptr ? Json() : Json{{"extent", found->extent}, {"name", found->name}};
}

void Recorder::note(const std::string& topic, const Json& message) {
  if (topic == "launch") {
    const Launch launch = message.at("step");
    device_.describe(launch.kernel);  // Throws for a kernel that the program does not have.
    add_step(launch, launch.stack);
  } else if (topic == "fill") {
    const Fill fill = message.at("step");
    if (fill.rows > max_temporary_bytes || fill.pitch > simulated_heap.bytes)
      throw Error("a memset is out of range");
    require_known({fill.row.address, (fill.rows - 1) * fill.pitch + fill.row.bytes});
    add_step(fill, fill.stack);
  } else if (topic == "upload") {
    const Upload upload = message.at("step");
    require_known({upload.address, upload.bytes.size()});
    if ((uploaded_bytes_ += upload.bytes.size()) > max_upload_bytes) {
      throw Halt(over_limit(
          fmt::format("this call copies over {} bytes to the device", grouped(max_upload_bytes)),
          "Copy only small tables.", upload.stack));
    }
    add_step(upload, upload.stack);
  } else if (topic == "copy") {
    add_copy(message.at("step"));
  } else if (topic == "enqueue") {
    const Enqueue call = message.at("step");
    if (call.memory.bytes != 0) require_known(call.memory);
    add_step(call, call.stack);
  } else if (topic == "sync") {
    add_step(message.at("step").get<Sync>(), {});
  } else if (topic == "attribute") {
    const SetAttribute setting = message.at("step");
    device_.set_attribute(setting);  // Later answers depend on it.
    add_step(setting, {});
  } else if (topic == "release") {
    const Known known = known_.at(message.at("address"));
    if (known.owner != Owner::temporary) {
      throw Halt(
          {.kind = Kind::forbidden_call,
           .message = fmt::format("this frees {}, which the function does not own", known.name),
           .suggestion = "Free only what you allocate.",
           .stack = message.at("stack")});
    }
    freed_bytes_ += known.extent.bytes;
    known_.erase(known.extent.address);
    add_step(Release{known.extent.address}, message.at("stack"));
  } else if (topic == "signal") {
    throw Halt(signalled(message));
  } else {
    Finding finding = message.at("finding");
    finding.advice = false;
    if (topic != "fault") throw Halt(finding);
    add_finding(recording_.faults, std::move(finding));
  }
}

void Recorder::add_copy(const DeviceCopy& copy) {
  require_known(copy.from);
  require_known({copy.to, copy.from.bytes});
  const auto allows = [&](HostCall call) {
    return std::ranges::count(permissions_.calls, call) != 0;
  };
  const bool to_symbols = allows(HostCall::device_to_symbol);
  if (allows(HostCall::device_to_device) || (to_symbols && find(copy.to)->owner == Owner::program))
    return add_step(copy, copy.stack);
  throw Halt(
      {.kind = Kind::forbidden_call,
       .message = "this has cudaMemcpy move the data, which is the exercise's own job",
       .suggestion = fmt::format(
           "Launch a kernel that does the copy, even for a single element.{}",
           to_symbols ? " Only a copy to a `__constant__` or `__device__` variable is allowed."
                      : ""),
       .stack = copy.stack});
}

void Recorder::add_step(Step step, const CallStack& stack) {
  const bool only_orders =
      std::holds_alternative<Enqueue>(step) || std::holds_alternative<Sync>(step);
  if (only_orders && ++ordering_steps_ > max_ordering_steps) {
    throw Halt(over_limit(fmt::format("one call makes over {} calls on streams and events",
                                      grouped(max_ordering_steps)),
                          "Work in one stream needs no waits, since it runs in order.", stack));
  }
  if (recording_.plan.size() - ordering_steps_ == max_plan_steps && !only_orders) {
    throw Halt(over_limit(
        fmt::format("one call makes over {} launches and copies", grouped(max_plan_steps)),
        "Each launch costs microseconds. Let one launch, with many blocks, cover all the data.",
        stack));
  }
  recording_.plan.push_back(std::move(step));
}

Address Recorder::allocate(std::uint64_t bytes, const CallStack& stack) {
  if (known_.size() > max_plan_steps) {
    throw Halt(
        over_limit(fmt::format("over {} arrays are allocated at once", grouped(max_plan_steps)),
                   "Allocate one array, and give each use a part of it.", stack));
  }
  if (bytes > max_temporary_bytes - temporary_bytes_) {
    throw Halt(over_limit(
        fmt::format("with these {} bytes, temporary allocations pass their limit of {} MiB",
                    grouped(bytes), max_temporary_bytes >> 20),
        "Allocate less, and free it before returning.", stack));
  }
  const std::string name = allocation_name(stack);
  const Extent extent{device_.allocate(bytes, name, 0), bytes};
  if (poison_) device_.poison(extent, extent.address);
  temporary_bytes_ += bytes;
  known_[extent.address] = {extent, name, Owner::temporary};
  return extent.address;
}

const Recorder::Known* Recorder::find(Address address) const {
  const auto next = known_.upper_bound(address);
  if (next == known_.begin() || !std::prev(next)->second.extent.holds(address, 0)) return nullptr;
  return &std::prev(next)->second;
}

void Recorder::require_known(Extent extent) const {
  const Known* known = find(extent.address);
  if (known == nullptr || !known->extent.holds(extent.address, extent.bytes))
    throw Error("a copy is out of range");
}

Finding Recorder::signalled(const Json& message) const {
  Finding finding =
      message.at("number") == SIGPROF
          ? endless_host_code()
          : host_crash(message.at("number"), find(message.at("address")) != nullptr, {});
  message.at("stack").get_to(finding.stack);
  return finding;
}

Finding Recorder::ended() {
  const Exit exit = child_.wait(after(1s));
  if (exit.filled_folder || exit.signal == SIGXFSZ)
    return over_limit("the host code writes too much to files", "The task needs no files.", {});
  if (exit.signal != 0) return host_crash(exit.signal, false, {});
  return host_exit({});
}

/// A finding with no place is about what the child is doing right now, so it is asked where it is.
Finding Recorder::located(Finding finding) {
  if (!finding.stack.empty() || finding.where.line != 0) return finding;
  stopping_ = true;
  child_.signal(SIGPROF);
  const Deadline deadline = after(2s);
  while (const std::optional<std::string> line = child_.receive(deadline)) {
    const Json message = Json::parse(*line, nullptr, false);
    if (message.is_object() && message.value("say", "") == "signal")
      message.at("stack").get_to(finding.stack);
  }
  return finding;
}

}  // namespace warplab
