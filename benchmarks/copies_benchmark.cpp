// How many disguised copies `grade` finds in a made-up class, how many honest students it flags,
// and the time that this adds. docs/copies.md says how the classes are made.
#include <benchmark/benchmark.h>

#include "classroom/class_page.hpp"
#include "copies/made_class.hpp"

namespace warplab::made_class {
namespace {

void copies(benchmark::State& state, Recipe recipe) {
  recipe.seed = state.range();
  const MadeClass made(recipe);
  const Assignment assignment{.lessons = made.lessons};
  std::vector<Copy> found;
  while (state.KeepRunning()) {
    found = find_copies(made.folder, made.lessons, made.intake);
    write_file(made.folder.results(), dump(copies_json(found)));
    ClassPage page(assignment);
    page.show(found);
    write_file(made.folder.class_page(), page.html({}, {}, ""));
  }
  const auto [copies_found, honest_flagged] = made.judge(found);
  state.counters.insert({{"copies", static_cast<double>(recipe.copies)},
                         {"found", static_cast<double>(copies_found)},
                         {"honest_flagged", static_cast<double>(honest_flagged)}});
}

void add_classes(const char* name, const Recipe& recipe, int first_seed, int last_seed) {
  benchmark::RegisterBenchmark(name, copies, recipe)
      ->ArgName("seed")
      ->DenseRange(first_seed, last_seed)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}

}  // namespace
}  // namespace warplab::made_class

int main(int count, char** words) {
  using namespace warplab::made_class;
  add_classes("fitted", {"10", 340, 50, fitted_disguises, 5}, 6, 8);
  add_classes("fitted_short", {"1", 340, 50, fitted_disguises, 3}, 4, 4);
  add_classes("unseen", {"10", 300, 10, unseen_disguises, 4}, 61, 65);
  add_classes("unseen_all_at_once", {"10", 300, 10, unseen_disguises, 10}, 66, 66);
  add_classes("unseen_small_class", {"10", 30, 5, unseen_disguises, 4}, 67, 71);
  add_classes("unseen_short", {"1", 300, 10, unseen_disguises, 4}, 76, 78);
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
