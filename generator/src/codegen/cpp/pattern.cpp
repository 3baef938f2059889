// An automaton. Each row says whether a word can end in its state, and then gives the next states.
struct Pattern {
    std::string letters;
    ll width;
    List classes, rows;
    // For each count of letters, the states from which a word can end after so many. These repeat.
    std::vector<std::vector<bool>> endings;
    ll cycle_start;
    Pattern(const char* l, ll w, List c, List r) : letters(l), width(w), classes(c), rows(r) {
        std::vector<bool> set;
        for (size_t at = 0; at < rows.size(); at += width) set.push_back(rows[at]);
        for (std::set<std::vector<bool>> seen; seen.insert(set).second;) {
            endings.push_back(set);
            set.assign(set.size(), false);
            for (size_t at = 0; at < rows.size(); at++)
                if (at % width && rows[at] >= 0 && endings.back()[rows[at]]) set[at / width] = true;
        }
        cycle_start = std::find(endings.begin(), endings.end(), set) - endings.begin();
    }
    bool ends(ll state, ll after) const {
        if (after > cycle_start) after = cycle_start + (after - cycle_start) % (endings.size() - cycle_start);
        return state >= 0 && endings[after][state];
    }
    ll step(ll state, ll letter) const {
        return letter < '!' || letter > '~' ? -1 : rows[state * width + classes[letter - '!']];
    }
    // Replaces each letter that does not fit: at random, or else by the first that does.
    void fit(List& word, bool at_random) const {
        ll state = 0, after = word.size();
        for (ll& letter : word) {
            after--;
            if (!ends(step(state, letter), after))
                for (ll at = at_random ? below(letters.size()) : 0; !ends(step(state, letter), after); at++)
                    letter = letters[at % letters.size()];
            state = step(state, letter);
        }
    }
    // The first legal length from `length` up, or -1.
    ll length_from(ll length, ll greatest) const {
        for (ll last = std::min<ll>(greatest, length + endings.size()); length <= last; length++)
            if (ends(0, length)) return length;
        return -1;
    }
    void repair(List& word, ll least, ll greatest) const {
        ll length = std::min<ll>(word.size(), greatest);
        while (length >= least && length >= 0 && !ends(0, length)) length--;
        if (length < least || length < 0) length = length_from(std::max(least, 0LL), greatest);
        if (length >= 0) word.resize(length), fit(word, true);
    }
    // Makes the next word of the same length, or else the first of the next length.
    bool advance(List& word, ll greatest) const {
        List states(1);
        for (ll letter : word) states.push_back(step(states.back(), letter));
        for (ll size = word.size(), at = size; at--; word[at] = 0)
            for (size_t next = letters.find(word[at]) + 1; next < letters.size(); next++)
                if (ends(step(states[at], letters[next]), size - at - 1))
                    return word[at] = letters[next], fit(word, false), true;
        ll length = length_from(word.size() + 1, greatest);
        if (length >= 0) word.assign(length, 0), fit(word, false);
        return length >= 0;
    }
    // A word that occurs twice is drawn again, and then replaced by the shortest that is unused.
    void repair_all(std::vector<List>& words, ll least, ll greatest, bool distinct) const {
        std::set<List> seen;
        List spare(std::max(0LL, length_from(least, greatest)));
        if (!spare.empty()) fit(spare, false);
        for (List& word : words) {
            repair(word, least, greatest);
            if (!distinct || spare.empty()) continue;
            for (int tries = 0; tries < 3 && seen.count(word); tries++)
                word.assign(word.size(), 0), fit(word, true);
            while (seen.count(word) && seen.count(spare) && advance(spare, greatest)) {}
            if (seen.count(word)) word = spare;
            seen.insert(word);
        }
    }
};
