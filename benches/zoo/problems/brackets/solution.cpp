// Counts the brackets that are left when all matching pairs are gone.
#include <bits/stdc++.h>
using namespace std;

int unmatched(const string &word) {
    string left;
    for (char c : word) {
        if (c == ')' && !left.empty() && left.back() == '(') {
            left.pop_back();
            continue;
        }
#ifdef COPIES_THE_STACK
        left = left + c;
#else
        left += c;
#endif
    }
    return left.size();
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int tests, n;
    cin >> tests;
    for (string word; tests-- && cin >> n >> word;) {
#ifdef BALANCE_OFFSET_TOO_SMALL
        // Marks each balance that is reached, and then looks for the lowest.
        const int offset = min(n, 100000);
        vector<bool> reached(offset + n + 1);
        int balance = offset, lowest = 0;
        reached[balance] = true;
        for (char c : word) reached.at(balance += c == '(' ? 1 : -1) = true;
        while (!reached[lowest]) lowest++;
        cout << (offset - lowest) + (balance - lowest) << '\n';
#else
        cout << unmatched(word) << '\n';
#endif
    }
}
