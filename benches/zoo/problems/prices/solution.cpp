#include <cmath>
#include <cstdio>

int main() {
#if defined(LETS_PRINTF_ROUND)
    long double price;
    std::scanf("%Lf", &price);
    std::printf("%.2Lf\n", price);
#else
    long long whole, part;
    std::scanf("%lld.%lld", &whole, &part);
    long long cents = whole * 100 + (part + 5000000) / 10000000;
#ifdef ROUNDS_TWICE
    cents = whole * 100 + ((part + 5) / 10 + 500000) / 1000000;
#endif
    std::printf("%lld.%02lld\n", cents / 100, cents % 100);
#endif
}
