#include "cli/common/command_line.hpp"

int main(int count, char** words) {
  return warplab::cli::run_command_line(count, words);
}
