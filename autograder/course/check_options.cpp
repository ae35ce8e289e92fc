#include "course/check_options.hpp"

namespace warplab {

WARPLAB_DEFINE_JSON(CheckOptions, use_gpu, seed, quick, threshold, threshold_of_reference, required,
                    forbidden, gpu_model, architecture, sandbox, scale, input, threads,
                    memory_bytes, may_shrink, own_files, hidden_sizes, only_size, forecast_gpu,
                    native)

}  // namespace warplab
