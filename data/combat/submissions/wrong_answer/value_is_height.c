// Takes a subtree's Grundy value to be its most white vertices on one downward path.
// That holds for chains only.
#include <stdio.h>

enum { N = 100001 };
int colour[N], degree[N], up[N], order[N], height[N], left[N];

int main(void) {
    int n, count = 0, found = 0;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", colour + i);
    for (int i = 1, a, b; i < n; i++) {
        scanf("%d %d", &a, &b);
        degree[a]++, degree[b]++, up[a] ^= b, up[b] ^= a;
    }
    for (int leaf = 2; leaf <= n; leaf++)
        for (int v = leaf; v != 1 && degree[v] == 1; v = up[v]) {
            degree[v]--, degree[up[v]]--, up[up[v]] ^= v;
            order[count++] = v;
            height[v] += !colour[v];
            left[v] ^= height[v], left[up[v]] ^= height[v];
            if (height[v] > height[up[v]]) height[up[v]] = height[v];
        }
    while (count--) left[order[count]] ^= left[up[order[count]]];
    for (int v = 1; v <= n; v++)
        if (!colour[v] && !left[v]) found = printf("%d\n", v);
    if (!found) puts("-1");
}
