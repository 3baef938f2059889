#include <algorithm>
#include <cstdio>

int a[200001];
long long blocks[1000];

int main() {
    int n, l, r;
    std::scanf("%d %d %d", &n, &l, &r);
    for (int i = 1; i <= n; i++) std::scanf("%d", a + i);
    long long sum = 0;
#if defined(SMALL_CASE_ONE_SHORT)
    if (n <= 3000) {
        for (int i = l; i <= std::min(r, 3000 - 1); i++) sum += a[i];
        return std::printf("%lld\n", sum), 0;
    }
#elif defined(COUNTS_ONE_BLOCK_TWICE)
    const int B = 447;
    for (int i = 1; i <= n; i++) blocks[i / B] += a[i];
    if (r - l >= B) {
        while (l % B) sum += a[l++];
        // When just one whole block is left, it goes in here and again below.
        if (r + 1 - l == B) sum += blocks[l / B];
        for (; l + B <= r + 1; l += B) sum += blocks[l / B];
    }
#endif
    for (int i = l; i <= r; i++) sum += a[i];
    std::printf("%lld\n", sum);
}
