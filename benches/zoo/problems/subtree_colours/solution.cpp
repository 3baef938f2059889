// Each vertex takes over its largest child's set of colours, and adds those of the others.
#include <bits/stdc++.h>
using namespace std;

constexpr int N = 200001;
vector<int> adjacent[N];
set<int> colours[N];
int own[N], height[N], distinct[N];

bool is_heavier(int child, int than) {
#if defined(KEEPS_THE_TALLEST_CHILD)
    return height[child] > height[than];
#elif defined(KEEPS_THE_FIRST_CHILD)
    return false;
#else
    return distinct[child] > distinct[than];
#endif
}

void gather(int v, int parent) {
    int heavy = 0;
    for (int child : adjacent[v]) {
        if (child == parent) continue;
        gather(child, v);
        height[v] = max(height[v], height[child] + 1);
        if (!heavy || is_heavier(child, heavy)) heavy = child;
    }
#ifdef COPIES_INSTEAD_OF_MOVING
    colours[v] = colours[heavy];
#else
    colours[v].swap(colours[heavy]);
#endif
    for (int child : adjacent[v]) {
        if (child == parent || child == heavy) continue;
        for (int colour : exchange(colours[child], {})) colours[v].insert(colour);
    }
    colours[v].insert(own[v]);
    distinct[v] = colours[v].size();
}

int main() {
    int n, a, b;
    scanf("%d", &n);
    for (int v = 1; v <= n; v++) scanf("%d", own + v);
    while (scanf("%d %d", &a, &b) == 2) adjacent[a].push_back(b), adjacent[b].push_back(a);
    gather(1, 0);
    for (int v = 1; v <= n; v++) printf("%d\n", distinct[v]);
}
