warplab_component(forecast HOT USES warplab::analysis)
