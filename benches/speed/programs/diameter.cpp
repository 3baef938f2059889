// The diameter of a tree, by two searches for the farthest vertex.
#include <bits/stdc++.h>
using namespace std;

vector<vector<int>> around;

pair<int, int> farthest(int v, int parent) {
    pair<int, int> best{0, v};
    for (int next : around[v]) {
        if (next == parent) continue;
        auto [distance, end] = farthest(next, v);
        best = max(best, {distance + 1, end});
    }
    return best;
}

int main() {
    int n, u, v;
    cin >> n;
    around.resize(n + 1);
    while (cin >> u >> v) around[u].push_back(v), around[v].push_back(u);
    cout << farthest(farthest(1, 0).second, 0).first << '\n';
}
