#include "harness/suite_program.hpp"

int main(int count, char** words) {
  return warplab::run_suite_program(count, words);
}
