// Turns round each bracket that could not be matched, and closes each with its own kind.
void balance(List& word, const std::string& pairs) {
    List open;
    word.resize(word.size() / 2 * 2);
    size_t left = word.size();
    for (ll& letter : word) {
        size_t rank = pairs.find(letter);
        if (rank == std::string::npos) rank = below(pairs.size());
        if (open.empty() || (rank % 2 == 0 && open.size() < left))
            letter = pairs[rank / 2 * 2], open.push_back(pairs[rank / 2 * 2 + 1]);
        else
            letter = open.back(), open.pop_back();
        left--;
    }
}
