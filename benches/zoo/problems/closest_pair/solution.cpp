// Sorts the values, and takes the least gap between neighbours.
#include <bits/stdc++.h>
using namespace std;

#ifdef GAP_IN_32_BITS
using Gap = int;
#else
using Gap = long long;
#endif

// Hoare's partition around the first element, which splits ties evenly. Returns the pivot's place.
int *split(int *begin, int *end) {
    int *low = begin, *high = end;
    while (true) {
#ifdef TIES_GO_ONE_WAY
        while (++low < end && *low <= *begin) {}
#else
        while (++low < end && *low < *begin) {}
#endif
        while (*--high > *begin) {}
        if (low >= high) return swap(*begin, *high), high;
        swap(*low, *high);
    }
}

void quicksort(int *begin, int *end) {
    static mt19937 random(20240229);
    if (end - begin < 2) return;
#if defined(MIDDLE_AS_PIVOT)
    swap(*begin, begin[(end - begin) / 2]);
#elif !defined(FIRST_AS_PIVOT)
    swap(*begin, begin[random() % (end - begin)]);
#endif
    int *pivot = split(begin, end);
    quicksort(begin, pivot), quicksort(pivot + 1, end);
}

int main() {
    int n;
    scanf("%d", &n);
    vector<int> values(n);
    for (int &value : values) scanf("%d", &value);
    quicksort(values.data(), values.data() + n);
    Gap least = numeric_limits<Gap>::max();
    for (int i = 1; i < n; i++) least = min<Gap>(least, 0LL + values[i] - values[i - 1]);
    cout << least << '\n';
}
