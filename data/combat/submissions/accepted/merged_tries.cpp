// The values that one move can leave in a subtree, in binary tries with a lazy XOR, merged upward.
#include <cstdio>
#include <utility>
#include <vector>

constexpr int BITS = 17, N = 100001;
struct Node {
    int child[2], lazy;
    bool full;
} pool[N * (BITS + 1) + 1];
int used, black[N], value[N], children_xor[N], wins[N];
std::vector<int> next_to[N];

// Node 0 is the empty trie. A node `height` above the leaves branches on bit height - 1.
void push(int node, int height) {
    Node &here = pool[node];
    if (here.lazy >> (height - 1) & 1) std::swap(here.child[0], here.child[1]);
    for (int child : here.child) pool[child].lazy ^= here.lazy;
    here.lazy = 0;
}

int only_zero(int height) {
    int node = ++used;
    if (height == 0) pool[node].full = true;
    else pool[node].child[0] = only_zero(height - 1);
    return node;
}

int merge(int a, int b, int height) {
    if (!a || !b) return a | b;
    if (height == 0) return a;
    push(a, height), push(b, height);
    int *child = pool[a].child;
    for (int side : {0, 1}) child[side] = merge(child[side], pool[b].child[side], height - 1);
    pool[a].full = pool[child[0]].full && pool[child[1]].full;
    return a;
}

int mex(int node) {
    int least = 0;
    for (int height = BITS; node && height > 0; height--) {
        push(node, height);
        int side = pool[pool[node].child[0]].full;
        least |= side << (height - 1);
        node = pool[node].child[side];
    }
    return least;
}

// Returns the values that a move leaves in v's subtree, each XORed with v's own value.
int evaluate(int v, int parent) {
    int trie = black[v] ? 0 : only_zero(BITS);
    for (int child : next_to[v]) {
        if (child == parent) continue;
        trie = merge(trie, evaluate(child, v), BITS);
        children_xor[v] ^= value[child];
    }
    pool[trie].lazy ^= children_xor[v];
    value[v] = mex(trie);
    pool[trie].lazy ^= value[v];
    return trie;
}

void mark_wins(int v, int parent, int left) {
    left ^= children_xor[v];
    wins[v] = !black[v] && left == 0;
    for (int child : next_to[v])
        if (child != parent) mark_wins(child, v, left ^ value[child]);
}

int main() {
    int n;
    scanf("%d", &n);
    for (int v = 1; v <= n; v++) scanf("%d", &black[v]);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        next_to[u].push_back(v), next_to[v].push_back(u);
    }
    evaluate(1, 0);
    mark_wins(1, 0, 0);
    for (int v = 1; v <= n; v++)
        if (wins[v]) printf("%d\n", v);
    if (value[1] == 0) puts("-1");
}
