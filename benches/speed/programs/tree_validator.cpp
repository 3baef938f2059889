// Exits with 0 if the input is a tree, and with 1 if it is not.
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1 || n < 1) return 1;
    std::vector<int> leader(n + 1);
    std::iota(leader.begin(), leader.end(), 0);
    auto find = [&](int vertex) {
        while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
        return vertex;
    };
    for (int edge = 1; edge < n; edge++) {
        int u, v;
        if (std::scanf("%d %d", &u, &v) != 2 || u < 1 || u > n || v < 1 || v > n) return 1;
        if (find(u) == find(v)) return 1;
        leader[find(u)] = find(v);
    }
    char more;
    return std::scanf(" %c", &more) == 1;
}
