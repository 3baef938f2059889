// Finds a secret number from 1 to n by binary search, with a bug: it never guesses the last candidate.
#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    while (low < high) {
        int middle = (low + high) / 2;
        std::cout << middle << std::endl;
        std::string reply;
        std::cin >> reply;
        if (reply == "right") return 0;
        if (reply == "higher") low = middle + 1;
        else high = middle - 1;
    }
}
