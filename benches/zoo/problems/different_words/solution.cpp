#include <cstdio>
#include <set>
#include <string>
#include <utility>
typedef long long ll;

ll hash(const std::string &word, ll base, ll modulus) {
    ll sum = 0;
#ifdef RISING_POWERS
    ll power = 1;
    for (char c : word) sum = (sum + (c - 'a' + 1) * power) % modulus, power = power * base % modulus;
#else
    for (char c : word) sum = ((__int128)sum * base + c) % modulus;
#endif
    return sum;
}

char word[10001];

int main() {
    int k;
    std::scanf("%d", &k);
    std::set<std::pair<std::string, std::pair<ll, ll>>> seen;
    while (k--) {
        std::scanf("%s", word);
#if defined(RISING_POWERS)
        seen.insert({"", {hash(word, 53, 1e9 + 9), 0}});
#elif defined(TWO_MODULI)
        seen.insert({"", {hash(word, 131, 1000000007), hash(word, 137, 998244353)}});
#elif defined(TWO_BASES)
        seen.insert({"", {hash(word, 233, 19260817), hash(word, 13331, 19260817)}});
#elif defined(MERSENNE_MODULUS)
        seen.insert({"", {hash(word, 1000003, (1LL << 61) - 1), 0}});
#else
        seen.insert({word, {}});
#endif
    }
    std::printf("%zu\n", seen.size());
}
