// True Grundy values, from a list of all the moves in each subtree: quadratic on a deep tree.
#include <stdio.h>

enum { N = 100001 };
int parent[N], children_xor[N], next[N], last[N], leaves[N], seen_at[1 << 17];

int main(void) {
    int n, value = 0;
    scanf("%d", &n);
    for (int v = 2; v <= n; v++) scanf("%d", &parent[v]);
    for (int v = 1; v <= n; v++) last[v] = v;
    for (int v = n; v >= 1; v--) {
        for (int move = v; move; move = next[move]) leaves[move] ^= children_xor[v];
        for (int move = v; move; move = next[move]) seen_at[leaves[move]] = v;
        for (value = 0; seen_at[value] == v;) value++;
        for (int move = v; move; move = next[move]) leaves[move] ^= value;
        children_xor[parent[v]] ^= value;
        next[last[parent[v]]] = v;
        last[parent[v]] = last[v];
    }
    puts(value ? "David" : "Adam");
}
