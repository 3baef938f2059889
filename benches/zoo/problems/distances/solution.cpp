// Dijkstra's algorithm from vertex 1.
#include <bits/stdc++.h>
using namespace std;

#ifdef INFINITY_TOO_SMALL
constexpr long long UNREACHED = 1e13;
#else
constexpr long long UNREACHED = 1e18;
#endif

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int u, v, w; m-- && scanf("%d %d %d", &u, &v, &w);)
        roads[u].emplace_back(v, w), roads[v].emplace_back(u, w);
    vector<long long> best(n + 1, UNREACHED);
    best[1] = 0;
#ifdef QUEUE_INSTEAD_OF_HEAP
    vector<char> waiting(n + 1);
    for (queue<int> line({1}); !line.empty(); line.pop()) {
        int u = line.front();
        waiting[u] = false;
        for (auto [v, w] : roads[u]) {
            if (best[u] + w >= best[v]) continue;
            best[v] = best[u] + w;
            if (!exchange(waiting[v], true)) line.push(v);
        }
    }
#else
    priority_queue<pair<long long, int>> heap;
    for (heap.emplace(0, 1); !heap.empty();) {
        auto [negated, u] = heap.top();
        heap.pop();
#ifndef EXPANDS_STALE_ENTRIES
        if (-negated > best[u]) continue;
#endif
        for (auto [v, w] : roads[u])
            if (best[u] + w < best[v]) heap.emplace(-(best[v] = best[u] + w), v);
    }
#endif
    for (int v = 1; v <= n; v++) printf("%lld\n", best[v]);
}
