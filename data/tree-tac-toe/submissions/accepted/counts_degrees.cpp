// A white vertex counts as an uncoloured one with a new neighbour that has two new leaves.
// White then wins on a degree of 4, a degree of 3 beside two inner vertices, or an odd bone.
#include <cstdio>

constexpr int N = 500002;
int from[N], to[N], degree[N], inner[N];
char colour[N];

bool white_wins() {
    int n, gadgets = 0, branchings = 0;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) scanf("%d %d", &from[i], &to[i]);
    scanf("%s", colour + 1);
    for (int v = 1; v <= n; v++) gadgets += degree[v] = inner[v] = colour[v] == 'W';
    for (int i = 1; i < n; i++) degree[from[i]]++, degree[to[i]]++;
    for (int i = 1; i < n; i++) {
        inner[from[i]] += degree[to[i]] > 1;
        inner[to[i]] += degree[from[i]] > 1;
    }
    for (int v = 1; v <= n; v++) {
        if (degree[v] > 3 || (degree[v] == 3 && inner[v] > 1)) return true;
        branchings += degree[v] == 3;
    }
    return branchings + gadgets == 2 && (n + 3 * gadgets) % 2 == 1;
}

int main() {
    int tests;
    scanf("%d", &tests);
    while (tests--) puts(white_wins() ? "White" : "Draw");
}
