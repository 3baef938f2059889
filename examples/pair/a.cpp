// Finds two elements that add up to k, with a bug: it may use one element twice.
#include <iostream>
#include <map>

int main() {
    int n, k;
    std::cin >> n >> k;
    std::map<int, int> place;
    for (int i = 1, a; i <= n; i++) {
        std::cin >> a;
        place[a] = i;
        if (place.count(k - a)) {
            std::cout << place[k - a] << " " << i << "\n";
            return 0;
        }
    }
    std::cout << "-1\n";
}
