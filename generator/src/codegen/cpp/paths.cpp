// The vertices that can be reached from `start`, nearest first.
List reached_from(const List& from, const List& to, bool directed, ll start) {
    std::set<std::pair<ll, ll>> edges;
    for (size_t e = 0; e < from.size(); e++) {
        edges.insert({from[e], to[e]});
        if (!directed) edges.insert({to[e], from[e]});
    }
    List order = {start};
    std::set<ll> found = {start};
    for (size_t i = 0; i < order.size(); i++)
        for (auto e = edges.lower_bound({order[i], 0}); e != edges.end() && e->first == order[i]; ++e)
            if (found.insert(e->second).second) order.push_back(e->second);
    return order;
}

// Turns every edge toward its greater end, or toward its lesser.
void turn_edges(List& from, List& to, bool rising) {
    for (size_t e = 0; e < from.size(); e++)
        if ((from[e] < to[e]) != rising) std::swap(from[e], to[e]);
}

// If no path leads from `start` to `goal`, moves the last edge so that one does. With `in_order`,
// that edge leads the same way as from `start` to `goal`.
void open_path(List& from, List& to, bool directed, bool in_order, ll start, ll goal) {
    List order = reached_from(from, to, directed, start);
    if (from.empty() || std::count(order.begin(), order.end(), goal)) return;
    from.back() = to.back();
    order = reached_from(from, to, directed, start);
    while (in_order && (order.back() < goal) != (start < goal)) order.pop_back();
    from.back() = order.back(), to.back() = goal;
}

// If a path leads from `start` to `goal`, the edges into `goal` are turned around or moved.
void close_path(List& from, List& to, bool directed, bool in_order, ll start, ll goal, ll n) {
    List order = reached_from(from, to, directed, start);
    if (!std::count(order.begin(), order.end(), goal)) return;
    std::set<std::pair<ll, ll>> pairs;
    for (size_t e = 0; e < from.size(); e++) pairs.insert({from[e], to[e]});
    for (size_t e = 0; e < from.size(); e++) {
        if (!directed && from[e] == goal) std::swap(from[e], to[e]);
        if (to[e] != goal) continue;
        if (directed && !in_order && pairs.insert({goal, from[e]}).second) std::swap(from[e], to[e]);
        for (ll tries = 0; to[e] == goal && tries < 100000; tries++) {
            ll u = below(n), v = below(n);
            if (in_order && (u < v) != (start < goal)) std::swap(u, v);
            if (u != v && u != goal && v != goal && !pairs.count({v, u}) && pairs.insert({u, v}).second)
                from[e] = u, to[e] = v;
        }
    }
}

// Prints an edge, and adds it to the set of edges and to that of reversed edges.
void put_and_keep(std::set<std::pair<ll, ll>>* sets, bool directed, ll u, ll v) {
    put(u), put(v);
    if (u == v) return;
    sets[0].insert({u, v}), sets[1].insert({v, u});
    if (!directed) sets[0].insert({v, u}), sets[1].insert({u, v});
}

// The first edge from (u, v) on, going around. With no edges, a loop at u.
auto next_edge(const std::set<std::pair<ll, ll>>& edges, ll u, ll v) -> std::pair<ll, ll> {
    auto e = edges.lower_bound({u, v});
    return e != edges.end() ? *e : edges.empty() ? std::make_pair(u, u) : *edges.begin();
}

// Where a short walk from `start` ends, which is elsewhere if it can be. Each step looks for an
// edge to a random label, of the magnitude of `near`.
ll walk_from(const std::set<std::pair<ll, ll>>& edges, ll start, ll near) {
    ll at = start;
    for (ll steps = below(30); steps >= 0; steps--) {
        auto e = next_edge(edges, at, below(2 * near + 1));
        if (e.first != at) e = next_edge(edges, at, 0);
        if (e.first == at && e.second != start) at = e.second;
    }
    return at;
}
