// A bottom-up segment tree of minima.
#include <bits/stdc++.h>
using namespace std;

#ifdef NINE_NINES_FOR_INFINITY
constexpr int NOTHING = 999999999;
#else
constexpr int NOTHING = INT_MAX;
#endif

int main() {
    int n, l, r;
    scanf("%d %*d", &n);
    vector<int> least(2 * n), next_smaller(n);
    int *values = &least[n];
    for (int i = 0; i < n; i++) scanf("%d", values + i);
    for (int i = n - 1; i > 0; i--) least[i] = min(least[2 * i], least[2 * i + 1]);
#ifdef HOPS_TO_THE_NEXT_SMALLER
    for (int i = n - 1; i >= 0; i--) {
        int &j = next_smaller[i] = i + 1;
        while (j < n && values[j] >= values[i]) j = next_smaller[j];
    }
#endif
    while (scanf("%d %d", &l, &r) == 2) {
        int answer = NOTHING;
#ifdef HOPS_TO_THE_NEXT_SMALLER
        for (l--; l < r; l = next_smaller[l]) answer = values[l];
#else
        for (l += n - 1, r += n; l < r; l /= 2, r /= 2) {
            if (l % 2) answer = min(answer, least[l++]);
            if (r % 2) answer = min(answer, least[--r]);
        }
#endif
        printf("%d\n", answer);
    }
}
