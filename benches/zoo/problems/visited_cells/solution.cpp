#include <cstdio>
#include <set>
#include <string>

int main() {
    int n;
    std::scanf("%d", &n);
    std::set<std::string> seen;
    while (n--) {
        long long x, y;
        std::scanf("%lld %lld", &x, &y);
#if defined(MULTIPLIER_TOO_SMALL)
        seen.insert(std::to_string(x * 1000003 + y));
#elif defined(NO_SEPARATOR)
        seen.insert(std::to_string(x) + std::to_string(y));
#elif defined(MIXES_BY_A_PRIME)
        seen.insert(std::to_string((x * 31337 + y) % 999999937));
#else
        seen.insert(std::to_string(x) + "," + std::to_string(y));
#endif
    }
    std::printf("%zu\n", seen.size());
}
