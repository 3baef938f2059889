// Right, but it clears 24 MB before each of up to 50,000 tests.
#include <stdio.h>
#include <string.h>

struct {
    int degree, neighbour_xor, leaves;
} vertex[2000005];
char word[500005];
int size;

void join(int a, int b) {
    vertex[a].degree++, vertex[a].neighbour_xor ^= b;
    vertex[b].degree++, vertex[b].neighbour_xor ^= a;
}

const char *result(void) {
    int threes = 0;
    for (int v = 1; v <= size; v++)
        if (vertex[v].degree == 1) vertex[vertex[v].neighbour_xor].leaves++;
    for (int v = 1; v <= size; v++) {
        if (vertex[v].degree < 3) continue;
        if (vertex[v].degree > 3 || vertex[v].leaves < 2) return "White";
        threes++;
    }
    return threes == 2 && size % 2 ? "White" : "Draw";
}

int main(void) {
    for (scanf("%*d"); scanf("%d", &size) == 1; puts(result())) {
        memset(vertex, 0, sizeof vertex);
        for (int i = 1, a, b; i < size && scanf("%d %d", &a, &b); i++) join(a, b);
        scanf("%s", word);
        for (int i = 0; word[i]; i++)
            if (word[i] == 'W') size += 3, join(i + 1, size), join(size, size - 1), join(size, size - 2);
    }
}
