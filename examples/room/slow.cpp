// The largest sum of a segment. It gives up on a start once the sum is negative, which is quick on random inputs.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> a(n);
    for (long long &element : a) std::cin >> element;
    long long best = a[0];
    for (int start = 0; start < n; start++) {
        long long sum = 0;
        for (int end = start; end < n && sum >= 0; end++) {
            sum += a[end];
            best = std::max(best, sum);
        }
    }
    std::cout << best << "\n";
}
