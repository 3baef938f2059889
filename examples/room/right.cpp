// The largest sum of a segment.
#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = -2e9, ending_here = 0;
    for (int i = 0; i < n; i++) {
        long long a;
        std::cin >> a;
        ending_here = std::max(a, ending_here + a);
        best = std::max(best, ending_here);
    }
    std::cout << best << "\n";
}
