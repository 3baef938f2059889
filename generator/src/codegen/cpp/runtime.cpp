// The minimal standard generator, whose output is the same everywhere.
ll below(ll bound) {
    static ll state = 20240229;
    unsigned long long bits = 0;
    for (int i = 0; i < 3; i++) bits = bits << 31 ^ (state = state * 48271 % 2147483647);
    return bound > 0 ? (ll)(bits % bound) : 0;
}

ll between(ll least, ll greatest) { return least + below(greatest - least + 1); }

ll within(ll x, ll least, ll greatest) {
    return least <= x && x <= greatest ? x : between(least, greatest);
}

// Counted from 1.
ll element(const List& a, ll place) { return 1 <= place && place <= (ll)a.size() ? a[place - 1] : 0; }

ll gcd_of(ll a, ll b) { return b ? gcd_of(b, a % b) : std::llabs(a); }

ll times_mod(ll a, ll b, ll modulus) {
    __extension__ typedef __int128 Wide;
    return (ll)((Wide)a * b % modulus);
}

// Miller and Rabin's test, which these bases make exact.
bool is_prime(ll n) {
    for (ll base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n < 2 || n % base == 0) return n == base;
        ll odd = n - 1, x = 1;
        while (odd % 2 == 0) odd /= 2;
        for (ll e = odd; e; e /= 2, base = times_mod(base, base, n))
            if (e % 2) x = times_mod(x, base, n);
        if (x == 1) continue;
        for (; x != n - 1 && odd < (n - 1) / 2; odd *= 2) x = times_mod(x, x, n);
        if (x != n - 1) return false;
    }
    return true;
}

void add_numbers(List& a, const char* s) {
    for (char* end; *s; s = end) a.push_back(std::strtoll(s, &end, 10));
}

void add_letters(List& a, const char* s) {
    while (*s) a.push_back(*s++);
}

void add_copies(List& a, ll count, ll x) { a.insert(a.end(), count, x); }

// A progression, whose step grows by `bend` each time.
void add_steps(List& a, ll count, ll x, ll step, ll bend = 0) {
    for (a.push_back(x); --count; a.push_back(x)) x += step, step += bend;
}

// Each is the one `lag` earlier, times `sign`, plus `shift`.
void add_echo(List& a, ll count, ll lag, ll sign, ll shift) {
    while (count--) a.push_back(a[a.size() - lag] * sign + shift);
}

// Continues `lag` interleaved progressions.
void add_trend(List& a, ll count, ll lag) {
    while (count--) a.push_back(a[a.size() - lag] + (a[a.size() - lag] - a[a.size() - 2 * lag]));
}

// Reads backwards from `lag` earlier.
void add_mirror(List& a, ll count, ll lag) {
    for (ll from = a.size() - lag; count--; from--) a.push_back(+a[from]);
}

void add_recurrence(List& a, ll count, ll factor, ll shift, ll modulus) {
    while (count--) a.push_back((a.back() * factor + shift) % modulus);
}

// Ascending: `kinds` different values from `least` to below `end`, evenly spread and repeated.
void add_spread(List& a, ll count, ll kinds, ll least, ll end) {
    ll gap = (end - least) / kinds, spare = (end - least) % kinds;
    for (ll k = 0; k < kinds; k++) {
        ll x = least + k * gap + k * spare / kinds + (k ? below(gap) : 0);
        add_copies(a, (k + 1) * count / kinds - k * count / kinds, x);
    }
}

void scramble(List& a, size_t from = 0) {
    for (size_t i = from; i < a.size(); i++) std::swap(a[i], a[between(from, i)]);
}

// Moves elements, within the bounds, until they add up to `sum`.
void reach_sum(List& a, ll sum, ll least, ll most) {
    for (ll x : a) sum -= x;
    for (ll& x : a) {
        ll change = std::max(least - x, std::min(most - x, sum));
        x += change, sum -= change;
    }
}

// The elements of `a` at these places.
List pick(const List& a, List places) {
    for (ll& x : places) x = a[x];
    return places;
}

List indices(ll count) {
    List a;
    for (ll i = 0; i < count; i++) a.push_back(i);
    return a;
}

List inverse(const List& a) {
    List b(a.size());
    for (size_t i = 0; i < a.size(); i++) b[a[i]] = i;
    return b;
}

// The permutation, counted from `base`, that is in the same order as `a`.
List ranks(const List& a, ll base) {
    List order = indices(a.size());
    std::stable_sort(order.begin(), order.end(), [&](ll i, ll j) { return a[i] < a[j]; });
    order = inverse(order);
    for (ll& x : order) x += base;
    return order;
}

void make_distinct(List& a, ll least, ll greatest) {
    std::set<ll> seen;
    for (ll& x : a)
        while (!seen.insert(x).second) x = between(least, greatest);
}

ll pop(Column& c) { return c.empty() ? 0 : c[c.used++ % c.size()]; }

List take(Column& c, ll count) {
    List a;
    while (count-- > 0) a.push_back(pop(c));
    return a;
}

// The parent of each vertex but 0, which comes before it.
List parents_as_listed(ll n, Column& parents) {
    List parent(1);
    for (ll v = 1; v < n; v++) parent.push_back(pop(parents) % v);
    return parent;
}

// A tree with levels of these widths, where the first vertex above each has this many children.
List parents_by_level(ll n, Column& widths, Column& crowds) {
    List parent(1);
    for (ll above = 0, level = 1; level < n; above = level, level = parent.size()) {
        ll width = std::max<ll>(1, std::min(pop(widths), n - level)), crowd = pop(crowds);
        for (ll i = 0; i < width; i++)
            parent.push_back(i < crowd || level - above == 1 ? above : between(above + 1, level - 1));
    }
    return parent;
}

// Adds edges until there are m, drawing afresh any that the graph may not have.
void more_edges(List& from, List& to, ll n, ll m, Column& us, Column& vs, bool ordered, bool loops,
                bool multi) {
    std::set<ll> seen;
    auto key = [&](ll u, ll v) { return ordered || u < v ? u * n + v : v * n + u; };
    for (size_t e = 0; e < from.size(); e++) seen.insert(key(from[e], to[e]));
    while ((ll)from.size() < m) {
        ll u = pop(us) % n, v = pop(vs) % n;
        while ((u == v && !loops) || (!multi && !seen.insert(key(u, v)).second))
            u = below(n), v = below(n);
        from.push_back(u), to.push_back(v);
    }
}

void start_token() {
    if (mid_line) std::putchar(' ');
    mid_line = true;
}

void end_line() {
    std::putchar('\n');
    mid_line = false;
}

void put(ll x) { start_token(), std::printf("%lld", x); }

// x / 10^digits.
void put_real(ll x, size_t digits) {
    std::string s = std::to_string(x).substr(x < 0);
    if (s.size() <= digits) s.insert(0, digits + 1 - s.size(), '0');
    start_token(), std::printf("%s%s", x < 0 ? "-" : "", s.insert(s.size() - digits, ".").c_str());
}

void put_text(const char* s) { start_token(), std::fputs(s, stdout); }

void put_word(const List& a) {
    if (!a.empty()) start_token();
    for (ll x : a) std::putchar((int)x);
}
