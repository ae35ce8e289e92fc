warplab_lesson(91-sort "${CMAKE_CURRENT_SOURCE_DIR}/lessons/91-sort")
warplab_lesson(92-compaction "${CMAKE_CURRENT_SOURCE_DIR}/lessons/92-compaction")
