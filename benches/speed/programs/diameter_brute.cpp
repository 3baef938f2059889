// The diameter of a tree, by Floyd and Warshall's algorithm.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, longest = 0;
    cin >> n;
    vector distance(n, vector(n, n));
    for (int u, v; cin >> u >> v;) distance[u - 1][v - 1] = distance[v - 1][u - 1] = 1;
    for (int via = 0; via < n; via++)
        for (auto &row : distance)
            for (int to = 0; to < n; to++) row[to] = min(row[to], row[via] + distance[via][to]);
    for (int u = 0; u < n; u++)
        for (int v = 0; v < u; v++) longest = max(longest, distance[u][v]);
    cout << longest << '\n';
}
