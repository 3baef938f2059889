// The cells that share a side with this one.
List cells_beside(ll cell, ll width, ll cells) {
    List a;
    for (ll next : {cell - width, cell + width, cell - 1, cell + 1})
        if (next >= 0 && next < cells && (next % width == cell % width || next / width == cell / width))
            a.push_back(next);
    return a;
}

// Writes the letter `outside` around each piece of these letters once it has `most` cells.
void cut_pieces(List& a, ll width, std::string letters, ll most, ll outside) {
    std::vector<bool> seen(a.size());
    for (size_t start = 0; start < a.size(); start++) {
        List waiting = {(ll)start};
        for (ll i = 0, size = 0; i < (ll)waiting.size(); i++) {
            ll cell = waiting[i];
            if (seen[cell] || letters.find((char)a[cell]) == letters.npos) continue;
            seen[cell] = true;
            if (size++ >= most) a[cell] = outside;
            else for (ll next : cells_beside(cell, width, a.size())) waiting.push_back(next);
        }
    }
}

// Writes the letter `inside` along paths that join all pieces of these letters into one.
void join_pieces(List& a, ll width, std::string letters, ll inside) {
    auto is_in = [&](ll cell) { return letters.find((char)a[cell]) != letters.npos; };
    List from(a.size(), -1), near, far;
    for (size_t cell = 0; cell < a.size() && near.empty(); cell++)
        if (is_in(cell)) near.push_back(from[cell] = cell);
    for (size_t done = 0; !near.empty() || done < far.size();) {
        ll cell = near.empty() ? far[done++] : near.back();
        if (!near.empty()) near.pop_back();
        for (ll next : cells_beside(cell, width, a.size())) {
            if (from[next] >= 0) continue;
            from[next] = cell;
            (is_in(next) ? near : far).push_back(next);
            for (ll back = cell; is_in(next) && !is_in(back); back = from[back]) a[back] = inside;
        }
    }
}
