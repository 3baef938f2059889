// Big integers are decimal text.
std::string big_negated(const std::string& x) {
    return x[0] == '-' ? x.substr(1) : x == "0" ? x : "-" + x;
}

bool big_less(const std::string& x, const std::string& y) {
    if ((x[0] == '-') != (y[0] == '-')) return x[0] == '-';
    const std::string &a = x[0] == '-' ? y : x, &b = x[0] == '-' ? x : y;
    return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// The number that has these amounts in its places, lowest first. Their total is not negative.
std::string big_carried(const List& places, bool negative) {
    std::string text;
    ll carry = 0;
    for (ll amount : places) {
        ll digit = ((carry + amount) % 10 + 10) % 10;
        carry = (carry + amount - digit) / 10;
        text += (char)('0' + digit);
    }
    text.erase(text.find_last_not_of('0') + 1);
    return text.empty() ? "0" : (negative ? "-" : "") + std::string(text.rbegin(), text.rend());
}

std::string big_sum(const std::string& x, const std::string& y) {
    bool negative = big_less(x, big_negated(y));
    List places(std::max(x.size(), y.size()) + 1);
    for (const std::string* term : {&x, &y})
        for (size_t at = (*term)[0] == '-'; at < term->size(); at++)
            places[term->size() - 1 - at] += ((*term)[at] - '0') * (((*term)[0] == '-') == negative ? 1 : -1);
    return big_carried(places, negative);
}

// Zeros are skipped, so powers of ten are quick.
std::string big_product(const std::string& x, const std::string& y) {
    List places(x.size() + y.size());
    for (size_t i = 0; i < x.size(); i++)
        for (size_t j = y[0] == '-'; x[i] > '0' && j < y.size(); j++)
            places[places.size() - 2 - i - j] += (x[i] - '0') * (y[j] - '0');
    return big_carried(places, (x[0] == '-') != (y[0] == '-'));
}

std::string big_power(const std::string& base, ll exponent) {
    if (exponent <= 0) return "1";
    std::string half = big_power(base, exponent / 2), square = big_product(half, half);
    return exponent % 2 ? big_product(base, square) : square;
}

// Moves any minus sign to the front, and replaces a leading zero.
void make_integer(List& x) {
    bool negative = x.size() > 1 && std::count(x.begin(), x.end(), '-');
    if (x.empty()) x.push_back('0');
    for (ll& digit : x)
        if (digit < '0') digit = between('0', '9');
    if (negative) x[0] = '-';
    if (x.size() > 1 && x[negative] == '0') x[negative] = between('1', '9');
}

// A number outside its range moves inside, by a distance that is made of its last digits.
void keep_within(List& x, const std::string& least, const std::string& greatest) {
    std::string text(x.begin(), x.end());
    bool low = big_less(text, least);
    if (!low && !big_less(greatest, text)) return;
    size_t room = big_sum(greatest, big_negated(least)).size() - 1;
    std::string distance = big_sum("0" + text.substr(text.size() - std::min(room, text.size() - 1)), "0");
    text = low ? big_sum(least, distance) : big_sum(greatest, big_negated(distance));
    x.assign(text.begin(), text.end());
}
