warplab_component(likeness HOT USES warplab::ptx)
