// Counts the places where the pattern occurs in the text, with the prefix function.
#include <bits/stdc++.h>
using namespace std;

int main() {
    string text, pattern;
    cin.tie(nullptr)->sync_with_stdio(false);
    cin >> text >> pattern;
    int n = text.size(), m = pattern.size(), count = 0;
#if defined(COMPARES_AT_EVERY_PLACE)
    for (int i = 0; i + m <= n; i++) {
        int j = 0;
        while (j < m && text[i + j] == pattern[j]) j++;
        count += j == m;
    }
#elif defined(HASH_WRAPS_AROUND)
    const uint64_t base = 1000003;
    uint64_t wanted = 0, window = 0, power = 1;
    for (char c : pattern) wanted = wanted * base + c, power *= base;
    for (int i = 0; i < n; i++) {
        window = window * base + text[i] - (i >= m ? text[i - m] * power : 0);
        count += i + 1 >= m && window == wanted;
    }
#else
    string both = pattern + '#' + text;
    vector<int> border(both.size());
    for (int i = 1, k = 0; i <= n + m; i++) {
#ifdef FALLS_BACK_TO_ZERO
        if (k < m && both[i] != both[k]) k = 0;
#endif
        while (k > 0 && both[i] != both[k]) k = border[k - 1];
        border[i] = k += both[i] == both[k];
        count += k == m;
    }
#endif
    cout << count << '\n';
}
