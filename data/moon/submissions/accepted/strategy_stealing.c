// David always wins: if picking the root loses to some reply, he opens with that reply instead.
#include <stdio.h>

int main(void) {
    puts("David");
}
