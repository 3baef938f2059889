// The usual generator: `tree SEED [N]` prints a tree of random earlier parents, shuffled.
// With TREE_TAC_TOE defined, it prints one test of that game, with one or two white vertices.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

int main(int count, char **arguments) {
    std::mt19937 random(std::strtoull(arguments[1], nullptr, 10));
    int n = count > 2 ? std::atoi(arguments[2]) : 8;
    std::vector<int> label(n);
    std::iota(label.begin(), label.end(), 1);
    std::shuffle(label.begin(), label.end(), random);
    std::vector<std::pair<int, int>> edges(n - 1);
    for (int v = 1; v < n; v++) edges[v - 1] = {label[random() % v], label[v]};
    std::shuffle(edges.begin(), edges.end(), random);
#ifdef TREE_TAC_TOE
    std::puts("1");
#endif
    std::printf("%d\n", n);
    for (auto [u, v] : edges) {
        if (random() % 2) std::swap(u, v);
        std::printf("%d %d\n", u, v);
    }
#ifdef TREE_TAC_TOE
    std::string letters(n, 'N');
    for (int i = 0; i < 2; i++) letters[random() % n] = 'W';
    std::puts(letters.c_str());
#endif
}
