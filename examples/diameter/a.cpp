// The longest path in a weighted tree, with a bug: it looks only at paths through vertex 1.
#include <cstdio>
#include <utility>
#include <vector>

std::vector<std::pair<int, int>> edges[200001];

long long height(int v, int parent) {
    long long best = 0;
    for (auto [u, w] : edges[v])
        if (u != parent) best = std::max(best, height(u, v) + w);
    return best;
}

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1, u, v, w; i < n; i++) {
        scanf("%d %d %d", &u, &v, &w);
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    long long first = 0, second = 0;
    for (auto [u, w] : edges[1]) {
        second = std::max(second, height(u, 1) + w);
        if (second > first) std::swap(first, second);
    }
    printf("%lld\n", first + second);
}
