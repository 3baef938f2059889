// The Miller-Rabin test, with bases that are enough below 2 * 10^12.
#include <bits/stdc++.h>
using namespace std;

using Wide = unsigned __int128;

bool passes(uint64_t x, uint64_t base) {
    int twos = __builtin_ctzll(x - 1);
#ifdef TRUSTS_FERMAT
    twos = 0;
#endif
    Wide power = 1, square = base;
    for (uint64_t rest = (x - 1) >> twos; rest; rest /= 2, square = square * square % x)
        if (rest % 2) power = power * square % x;
    if (power == 1) return true;
    for (; twos--; power = power * power % x)
        if (power == x - 1) return true;
    return false;
}

bool is_prime(uint64_t x) {
    if (x < 2) return false;
#ifdef TRIES_EVERY_DIVISOR
    for (uint64_t d = 2; d * d <= x; d += 1 + (d > 2))
        if (x % d == 0) return false;
#else
#ifdef ONE_BASE_SHORT
    const uint64_t bases[] = {2, 3, 5, 7};
#else
    const uint64_t bases[] = {2, 3, 5, 7, 11};
#endif
    for (uint64_t base : bases) {
        if (x % base == 0) return x == base;
        if (!passes(x, base)) return false;
    }
#endif
    return true;
}

int main() {
    uint64_t x;
    for (cin >> x; cin >> x;) puts(is_prime(x) ? "prime" : "no");
}
