#include <algorithm>
#include <cstdio>
#include <vector>
typedef std::pair<long long, long long> Point;

long long turn(Point a, Point b, Point c) {
    return (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
}

int main() {
    int n;
    std::scanf("%d", &n);
    std::vector<Point> points(n), hull;
    for (auto &[x, y] : points) std::scanf("%lld %lld", &x, &y);
    std::sort(points.begin(), points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    for (Point point : points) {
        while (hull.size() > 1 && turn(hull.end()[-2], hull.back(), point) <= 0) hull.pop_back();
        hull.push_back(point);
    }
#ifdef COUNTS_IN_A_BYTE
    unsigned char corners = hull.size();
#else
    int corners = hull.size();
#endif
    std::printf("%d\n", corners);
}
