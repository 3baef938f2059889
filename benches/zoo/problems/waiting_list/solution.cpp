#include <cstdio>
#include <set>

int main() {
    int q, free = 1;
    std::scanf("%d", &q);
    std::set<int> taken, gaps;
    while (q--) {
        int kind, x;
        std::scanf("%d %d", &kind, &x);
        kind == 1 ? (void)taken.insert(x) : (void)taken.erase(x);
#ifdef WALKS_UP_AGAIN
        if (kind == 2 && x < free) free = x;
#else
        kind == 2 && x < free ? (void)gaps.insert(x) : (void)gaps.erase(x);
#endif
        while (taken.count(free)) free++;
        std::printf("%d\n", gaps.empty() ? free : *gaps.begin());
    }
}
