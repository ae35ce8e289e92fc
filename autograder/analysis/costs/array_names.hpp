#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/observer.hpp"

namespace warplab {

/// Says what the user calls the array that an access touches.
///
/// PTX keeps the names of variables in shared, constant and global memory, and a task names its
/// buffers. Parameters and local arrays have names only in the source, which is read for them if
/// that is allowed. A `#line` can name any file, so it is not for code that we do not trust.
class ArrayNames {
 public:
  explicit ArrayNames(bool reads_source) : reads_source_(reads_source) {}

  /// Within a launch, accesses of one op with the same identity have the same name.
  static const void* identity(const sim::Access& access);

  /// "tile", or "the array allocated on line 31". Empty if it is not known.
  std::string name(const sim::Access& access);

 private:
  const std::vector<std::string>& source(const sim::Site& site);
  std::string parameter_name(const sim::Kernel& kernel, std::size_t index);

  bool reads_source_;
  std::map<std::string, std::vector<std::string>> files_;
  std::map<const sim::Kernel*, std::vector<std::string>> parameters_;
};

}  // namespace warplab
