// Knows the local patterns, but not that a branching at each end of a path can win.
#include <stdio.h>

int ends[1000000], arms[500001], long_arms[500001];

int main(void) {
    int n;
    scanf("%*d");
    while (scanf("%d", &n) == 1) {
        int halves = 2 * (n - 1), wins = 0;
        for (int i = 0; i < halves; i++) scanf("%d", ends + i);
        scanf(" ");
        for (int v = 1; v <= n; v++) arms[v] = long_arms[v] = getchar() == 'W';
        for (int i = 0; i < halves; i++) wins |= ++arms[ends[i]] == 4;
        for (int i = 0; i < halves; i++)
            if (arms[ends[i]] == 3 && arms[ends[i ^ 1]] > 1) wins |= ++long_arms[ends[i]] == 2;
        puts(wins ? "White" : "Draw");
    }
}
