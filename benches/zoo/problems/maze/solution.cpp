// Breadth-first search from the top left corner to the bottom right.
#include <bits/stdc++.h>
using namespace std;

#ifdef DISTANCE_IN_16_BITS
using Distance = uint16_t;
#else
using Distance = int;
#endif

#ifdef NEVER_STEPS_UP
const pair<int, int> steps[] = {{0, 1}, {1, 0}, {0, -1}};
#else
const pair<int, int> steps[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
#endif

// A border of zero bytes surrounds the maze.
char cell[1002][1003];

int main() {
    int rows, columns;
    scanf("%d %d", &rows, &columns);
    for (int y = 1; y <= rows; y++) scanf("%s", cell[y] + 1);
    queue<tuple<int, int, Distance>> pending;
    if (cell[1][1] == '.') pending.emplace(1, 1, 0);
    for (; !pending.empty(); pending.pop()) {
        auto [y, x, distance] = pending.front();
        if (y == rows && x == columns) return printf("%d\n", distance), 0;
        cell[y][x] = '#';
        for (auto [dy, dx] : steps) {
            if (cell[y + dy][x + dx] != '.') continue;
            pending.emplace(y + dy, x + dx, distance + 1);
#ifndef MARKS_WHEN_POPPED
            cell[y + dy][x + dx] = '#';
#endif
        }
    }
    puts("-1");
}
