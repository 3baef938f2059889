#include <algorithm>
#include <cstdio>

int a[200000];

int main() {
    int n, k;
    long long sum = 0, pairs = 0;
    std::scanf("%d %d", &n, &k);
    for (int i = 0; i < n; i++) std::scanf("%d", a + i), sum += a[i];
    if (sum % k != 12345) return std::puts("-1"), 0;
#ifdef QUADRATIC_BEHIND_A_TEST
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) pairs += a[j] != a[i];
#else
    std::sort(a, a + n);
    for (int i = 0; i < n; i++) pairs += std::lower_bound(a, a + n, a[i]) - a;
#endif
#ifdef OVERFLOWS_BEHIND_A_TEST
    pairs = (int)pairs;
#endif
    std::printf("%lld\n", pairs);
}
