// A list of points holds the x and the y of each in turn. An area is the least and the greatest x,
// and then the same for y.
void put_points(const List& a) {
    for (size_t i = 0; i < a.size(); i += 2) put(a[i]), put(a[i + 1]), end_line();
}

void make_points_distinct(List& a, const List& area) {
    std::set<std::pair<ll, ll>> seen;
    for (size_t i = 0; i < a.size(); i += 2)
        while (!seen.insert({a[i], a[i + 1]}).second)
            a[i] = between(area[0], area[1]), a[i + 1] = between(area[2], area[3]);
}

// The first n points, moved into the area and stretched over it.
List spread_points(List a, ll n, const List& area) {
    a.resize(2 * n);
    for (size_t axis = 0; axis < 2 && n > 0; axis++) {
        ll least = a[axis], greatest = least;
        for (size_t i = axis; i < a.size(); i += 2)
            least = std::min(least, a[i]), greatest = std::max(greatest, a[i]);
        ll factor = (area[2 * axis + 1] - area[2 * axis]) / std::max<ll>(greatest - least, 1);
        for (size_t i = axis; i < a.size(); i += 2) a[i] = area[2 * axis] + (a[i] - least) * factor;
    }
    return a;
}

// A convex polygon of n vertices or one more, if it fits. Its sides are the shortest vectors of the
// Stern-Brocot tree.
List convex_ring(ll n, ll width, ll height) {
    ll unit = std::max<ll>(std::min(width, height) / 1024, 1);
    ll x_cost = std::min<ll>(height / unit, 1 << 30), y_cost = std::min<ll>(width-- / unit, 1 << 30);
    std::vector<std::pair<ll, ll>> sides = {{1, 0}, {0, 1}};
    std::set<List> waiting = {{0, 1, 0, 0, 1}};
    for (height--; 2 * (ll)sides.size() < n && !waiting.empty();) {
        List w = *waiting.begin();
        waiting.erase(waiting.begin());
        ll x = w[1] + w[3], y = w[2] + w[4];
        for (ll sign : {1, -1})
            if (2 * (ll)sides.size() < n && x <= width && y <= height)
                sides.push_back({sign * x, y}), width -= x, height -= y;
        if (x > width || y > height) continue;
        waiting.insert({(w[1] + x) * x_cost + (w[2] + y) * y_cost, w[1], w[2], x, y});
        waiting.insert({(w[3] + x) * x_cost + (w[4] + y) * y_cost, x, y, w[3], w[4]});
    }
    std::sort(sides.begin(), sides.end(), [](std::pair<ll, ll> a, std::pair<ll, ll> b) {
        return a.first * b.second > a.second * b.first;
    });
    List a;
    ll x = 0, y = 0;
    for (ll sign : {1, -1})
        for (auto side : sides) a.push_back(x += sign * side.first), a.push_back(y += sign * side.second);
    return a;
}

// A comb of n vertices whose teeth zigzag side by side, if it fits.
List zigzag_ring(ll n, ll width, ll height) {
    if (n < 5 || std::min(width, height) < 2) return {};
    ll teeth = (n - 3) / (2 * height) + 1;
    while (teeth < width / 2 && 16 * teeth * teeth < n) teeth++;
    if (teeth > width / 2 || 3 * teeth > n - 2) return {};
    List a = {0, 0};
    for (ll tooth = 0; tooth < teeth; tooth++) {
        ll share = (n - 2 + tooth) / teeth;
        for (ll y = 1; y <= (share + 1) / 2; y++) a.push_back(2 * tooth + y % 2), a.push_back(y);
        for (ll y = share / 2; y > 0; y--) a.push_back(2 * tooth + 1 + y % 2), a.push_back(y);
    }
    a.push_back(2 * teeth - 1), a.push_back(0);
    return a;
}

// A comb of n vertices, most of them along its straight sides, if it fits. With one tooth, it is a
// rectangle.
List straight_ring(ll n, ll width, ll height, bool convex) {
    ll teeth = convex || height < 2 ? 1 : std::min((width + 1) / 2, n / 4), spare = n - 4 * teeth;
    if (n < 4) return {};
    List corners, a;
    for (ll x = 0, step = width / (2 * teeth - 1); x < 2 * teeth * step; x += 2 * step)
        corners.insert(corners.end(), {x, x > 0, x, height, x + step, height, x + step, 1});
    corners.back() = 0;
    for (size_t i = 0; i < corners.size(); i += 2) {
        ll x = corners[i], y = corners[i + 1];
        ll to_x = corners[(i + 2) % corners.size()], to_y = corners[(i + 3) % corners.size()];
        do {
            a.push_back(x), a.push_back(y);
            x += (x < to_x) - (x > to_x), y += (y < to_y) - (y > to_y);
        } while ((x != to_x || y != to_y) && spare > 0 && spare--);
    }
    return a;
}

// The first of the rings above that fits, upright or on its side.
List any_polygon(ll n, const List& area, bool convex, bool collinear, bool clockwise) {
    ll width = area[1] - area[0], height = area[3] - area[2];
    List a;
    for (int way = convex ? 2 : 0; way < (collinear ? 5 : 3) && (ll)a.size() < 2 * n; way++) {
        bool turned = way % 2;
        ll w = turned ? height : width, h = turned ? width : height;
        a = way < 2 ? zigzag_ring(n, w, h) : way == 2 ? convex_ring(n, w, h) : straight_ring(n, w, h, convex);
        // Reversing the list exchanges x and y, and keeps the direction. The combs go clockwise.
        if (turned) std::reverse(a.begin(), a.end());
        if (clockwise == (way == 2)) {
            std::reverse(a.begin(), a.end());
            for (size_t i = 0; i < a.size(); i += 2) std::swap(a[i], a[i + 1]);
        }
    }
    return spread_points(a, n, area);
}

// Points of the hyperbola xy = 1 modulo a prime, three copies of each; or else of a convex polygon.
List no_three_in_line(ll n, const List& area) {
    ll width = area[1] - area[0], height = area[3] - area[2], p = std::max<ll>((n + 5) / 3, 3);
    for (ll d = 2; d * d <= p; d++)
        if (p % d == 0) p++, d = 1;
    if (2 * p > std::min(width, height) + 1) return spread_points(convex_ring(n, width, height), n, area);
    List a, inverses = {0, 1};
    for (ll x = 2; x < p; x++) inverses.push_back((p - p / x) * inverses[p % x] % p);
    List order = indices(p);
    scramble(order);
    for (ll x : order) {
        ll y = inverses[x], far_x = 2 * x < p ? x + p : x - p;
        ll near_y = 2 * y < p ? y + p : y, far_y = 2 * y < p ? y : y + p;
        if (x > 0) a.insert(a.end(), {far_x, near_y, x, far_y, far_x, far_y});
    }
    return spread_points(a, n, area);
}
