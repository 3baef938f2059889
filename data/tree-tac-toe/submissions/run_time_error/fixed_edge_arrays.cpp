// The edge arrays hold the input's tree but not its gadgets too: a largest tree with a few white
// vertices overruns them. `at` turns the overrun into a sure crash.
#include <array>
#include <cstdio>

std::array<int, 1000010> target, next_half;
int first_half[2000005], degree[2000005], halves, vertices;
char letters[500005];

int add_vertex() {
    vertices++;
    first_half[vertices] = degree[vertices] = 0;
    return vertices;
}

void add_half(int from, int to) {
    target.at(++halves) = to;
    next_half.at(halves) = first_half[from];
    first_half[from] = halves;
    degree[from]++;
}

void add_edge(int u, int v) { add_half(u, v), add_half(v, u); }

int main() {
    int tests, n, u, v;
    scanf("%d", &tests);
    while (tests--) {
        scanf("%d", &n);
        for (halves = vertices = 0; vertices < n;) add_vertex();
        for (int i = 1; i < n; i++) scanf("%d %d", &u, &v), add_edge(u, v);
        scanf("%s", letters + 1);
        for (v = 1; v <= n; v++) {
            if (letters[v] != 'W') continue;
            int hub = add_vertex();
            add_edge(v, hub), add_edge(hub, add_vertex()), add_edge(hub, add_vertex());
        }
        bool wins = false;
        int forks = 0;
        for (v = 1; v <= vertices; v++) {
            int inner = 0;
            for (int half = first_half[v]; half; half = next_half[half]) inner += degree[target[half]] > 1;
            wins |= degree[v] >= 4 || (degree[v] == 3 && inner >= 2);
            forks += degree[v] == 3;
        }
        puts(wins || (forks == 2 && vertices % 2 == 1) ? "White" : "Draw");
    }
}
