// Adds edges between two sides until there are m. If there are edges already, they are a spanning
// tree from the top down, which decides the sides. Otherwise these are the even and the odd vertices.
void more_edges_across(List& from, List& to, ll n, ll m, Column& us, Column& vs, bool ordered,
                       bool multi) {
    std::set<ll> seen;
    auto key = [&](ll u, ll v) { return ordered || u < v ? u * n + v : v * n + u; };
    List side = {0}, members[2] = {{0}, {}};
    for (size_t e = 0; e < from.size(); e++) {
        seen.insert(key(from[e], to[e]));
        side.push_back(1 - side[std::min(from[e], to[e])]);
        members[side.back()].push_back(e + 1);
    }
    bool has_tree = !from.empty();
    auto side_of = [&](ll v) { return has_tree ? side[v] : v % 2; };
    auto any = [&](ll s) {
        return has_tree ? members[s][below(members[s].size())] : 2 * below((n + 1 - s) / 2) + s;
    };
    while ((ll)from.size() < m) {
        ll u = pop(us) % n, v = pop(vs) % n;
        while (side_of(u) == side_of(v) || (!multi && !seen.insert(key(u, v)).second))
            u = any(below(2)), v = any(1 - side_of(u));
        from.push_back(u), to.push_back(v);
    }
}
