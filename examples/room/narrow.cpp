// The largest sum of a segment, with a bug: its sums have 32 bits.
#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    int best = -2e9, ending_here = 0;
    for (int i = 0; i < n; i++) {
        int a;
        std::cin >> a;
        ending_here = std::max(a, ending_here + a);
        best = std::max(best, ending_here);
    }
    std::cout << best << "\n";
}
