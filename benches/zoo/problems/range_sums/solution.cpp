// A segment tree with lazy additions.
#include <bits/stdc++.h>
using namespace std;

struct Node {
#ifdef SUMS_IN_A_DOUBLE
    double sum;
#else
    long long sum;
#endif
#ifdef PENDING_IN_32_BITS
    int pending;
#else
    long long pending;
#endif
    void add(long long each, int length) { sum += each * length, pending += each; }
};
vector<Node> nodes;

// Adds `each` to every element of [l, r], and returns their new sum.
long long visit(int node, int low, int high, int l, int r, int each) {
    if (r < low || high < l) return 0;
    Node &here = nodes.at(node);
    if (l <= low && high <= r) return here.add(each, high - low + 1), here.sum;
    int middle = (low + high) / 2;
    Node &left = nodes.at(2 * node), &right = nodes.at(2 * node + 1);
    left.add(here.pending, middle - low + 1), right.add(here.pending, high - middle);
    long long sum = visit(2 * node, low, middle, l, r, each);
    sum += visit(2 * node + 1, middle + 1, high, l, r, each);
    here = {left.sum + right.sum, 0};
    return sum;
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, q;
    cin >> n >> q;
#ifdef THREE_NODES_PER_ELEMENT
    nodes.resize(3 * n);
#else
    nodes.resize(4 * n);
#endif
    for (int i = 1, x; i <= n && cin >> x; i++) visit(1, 1, n, i, i, x);
    for (int kind, l, r, x; q-- && cin >> kind >> l >> r;) {
        if (kind == 1) cin >> x, visit(1, 1, n, l, r, x);
        else cout << visit(1, 1, n, l, r, 0) << '\n';
    }
}
