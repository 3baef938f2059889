// Right, but it rebuilds the set of reachable values at every vertex: quadratic on a deep tree.
#include <iostream>
#include <set>
#include <vector>
using namespace std;

vector<vector<int>> graph;
vector<int> colour, grundy, below;
set<int> winning;

set<int> reachable(int v, int from) {
    set<int> shifted, values;
    if (colour[v] == 0) shifted.insert(0);
    for (int to : graph[v]) {
        if (to == from) continue;
        for (int s : reachable(to, v)) shifted.insert(s ^ grundy[to]);
        below[v] ^= grundy[to];
    }
    for (int s : shifted) values.insert(s ^ below[v]);
    while (values.count(grundy[v])) grundy[v]++;
    return values;
}

void collect(int v, int from, int rest) {
    if (colour[v] == 0 && rest == below[v]) winning.insert(v + 1);
    for (int to : graph[v])
        if (to != from) collect(to, v, rest ^ below[v] ^ grundy[to]);
}

int main() {
    ios::sync_with_stdio(false);
    int n, a, b;
    cin >> n;
    graph.resize(n), colour.resize(n), grundy.resize(n), below.resize(n);
    for (int &c : colour) cin >> c;
    while (cin >> a >> b) graph[a - 1].push_back(b - 1), graph[b - 1].push_back(a - 1);
    reachable(0, -1);
    collect(0, -1, 0);
    if (winning.empty()) winning.insert(-1);
    for (int v : winning) cout << v << '\n';
}
