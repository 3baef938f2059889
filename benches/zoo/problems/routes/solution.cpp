// Counts the paths from vertex 1 to vertex n by a memoised search.
#include <bits/stdc++.h>
using namespace std;

constexpr uint64_t MODULUS = 1000000007;
vector<int> onward[100001];
uint64_t memo[100001];
bool known[100001];

uint64_t routes(int v) {
#ifdef ZERO_MEANS_UNKNOWN
    if (memo[v]) return memo[v];
#else
    if (exchange(known[v], true)) return memo[v];
#endif
    for (int next : onward[v]) memo[v] += routes(next);
#ifndef REDUCES_ONLY_AT_THE_END
    memo[v] %= MODULUS;
#endif
    return memo[v];
}

int main() {
    int n, from, to;
    scanf("%d %*d", &n);
    while (scanf("%d %d", &from, &to) == 2) onward[from].push_back(to);
    memo[n] = known[n] = 1;
    cout << routes(1) % MODULUS << '\n';
}
