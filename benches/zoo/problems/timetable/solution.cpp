#include <cstdio>

int start[40], length[40];

int main() {
    int n;
    std::scanf("%d", &n);
    for (int i = 0; i < n; i++) std::scanf("%d %d", start + i, length + i);
    bool fits = true;
    for (int i = 1; i < n; i++) {
#ifdef SKIPS_THE_LAST_BREAK
        if (i == n - 1) break;
#endif
        if (start[i] != start[i - 1] + length[i - 1] + 15) fits = false;
    }
    int end = start[n - 1] + length[n - 1];
#if defined(ENDS_A_MINUTE_EARLY)
    if (start[0] / 1440 != end / 1440) fits = false;
#elif defined(CHECKS_ONLY_THE_DURATION)
    if (end - start[0] > 1440) fits = false;
#else
    if (start[0] / 1440 != (end - 1) / 1440) fits = false;
#endif
    std::puts(fits ? "Yes" : "No");
}
