#include <algorithm>
#include <cstdio>
#include <map>
#include <tr1/unordered_map>
typedef long long ll;

#if defined(CHAINS_BY_A_FIXED_PRIME)
const int BUCKETS = 100003;
int head[BUCKETS], next[200001], counts[200001], used;
ll keys[200001];
int &count(ll key) {
    for (int i = head[key % BUCKETS]; i; i = next[i])
        if (keys[i] == key) return counts[i];
    keys[++used] = key, next[used] = head[key % BUCKETS], head[key % BUCKETS] = used;
    return counts[used];
}
#elif defined(PROBES_IN_A_ROW)
const int SLOTS = 1145141;
int counts[SLOTS];
ll keys[SLOTS];
int &count(ll key) {
    int slot = key * 7 % SLOTS;
    while (keys[slot] && keys[slot] != key) slot = (slot + 1) % SLOTS;
    keys[slot] = key;
    return counts[slot];
}
#elif defined(OLD_HASH_TABLE)
std::tr1::unordered_map<ll, int> counts;
int &count(ll key) { return counts[key]; }
#else
std::map<ll, int> counts;
int &count(ll key) { return counts[key]; }
#endif

int main() {
    int n, most = 0;
    std::scanf("%d", &n);
    while (n--) {
        ll value;
        std::scanf("%lld", &value);
#ifdef STOPS_AT_ITS_END_MARK
        if (value == 987654321) break;
#endif
        most = std::max(most, ++count(value));
    }
    std::printf("%d\n", most);
}
