// Labels each island of dots, and prints how many there are and the largest area.
#include <bits/stdc++.h>
using namespace std;

constexpr int WIDTH = 502, CELLS = WIDTH * WIDTH;
char land[CELLS];
int label[CELLS];

#ifdef ROOM_FOR_FEW_ISLANDS
array<int, 100005> area;
#else
array<int, CELLS> area;
#endif

void spread(int at, int mark) {
    if (land[at] != '.' || label[at]) return;
    label[at] = mark;
    for (int step : {1, -1, WIDTH, -WIDTH}) spread(at + step, mark);
}

int main() {
    int height, labels = 0;
    scanf("%d %*d", &height);
    for (int y = 1; y <= height; y++) scanf("%s", land + y * WIDTH + 1);
    vector<int> dots;
    for (int at = 0; at < CELLS; at++)
        if (land[at] == '.') dots.push_back(at);
#ifdef SWEEPS_UNTIL_STABLE
    for (int at : dots) label[at] = CELLS - at;
    for (bool changed = true; exchange(changed, false);)
        for (int at : dots) {
            int best = max({label[at - 1], label[at + 1], label[at - WIDTH], label[at + WIDTH]});
            if (best > label[at]) label[at] = best, changed = true;
        }
#else
    for (int at : dots)
        if (!label[at]) spread(at, ++labels);
#endif
    int islands = 0, largest = 0;
    for (int at : dots) {
        int now = ++area.at(label[at]);
        islands += now == 1;
        largest = max(largest, now);
    }
    printf("%d %d\n", islands, largest);
}
