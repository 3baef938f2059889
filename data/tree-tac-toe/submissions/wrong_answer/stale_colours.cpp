// Marks white vertices but never unmarks them, so each test inherits those of the tests before.
#include <iostream>
#include <string>
#include <vector>

bool is_white[500000];

int main() {
    std::cin.tie(nullptr)->sync_with_stdio(false);
    int t, n;
    for (std::cin >> t; t-- && std::cin >> n;) {
        std::vector<int> ends(2 * n - 2), degree(n), leaves(n);
        for (int &v : ends) std::cin >> v, degree[--v]++;
        std::string letters;
        std::cin >> letters;
        int whites = 0, forks = 0, sure = 0;
        for (int v = 0; v < n; v++) {
            if (letters[v] == 'W') is_white[v] = true;
            if (is_white[v]) degree[v]++, whites++;
        }
        for (size_t i = 0; i < ends.size(); i++) leaves[ends[i]] += degree[ends[i ^ 1]] == 1;
        for (int v = 0; v < n; v++)
            if (degree[v] >= 3) forks++, sure |= degree[v] > 3 || leaves[v] < 2;
        std::cout << (sure || (forks + whites == 2 && (n + whites) % 2) ? "White\n" : "Draw\n");
    }
}
