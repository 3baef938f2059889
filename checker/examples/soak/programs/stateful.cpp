// Reads a letter and a number. Prints all the state that it can see, changes some of it as the
// letter says, and prints the number. A reset can undo the lower-case letters, and not the others.
#include <cerrno>
#include <cfenv>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <iomanip>
#include <iostream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#include <vector>
#include <xmmintrin.h>

volatile int given = 7, zero, table[8 << 20] = {}, filled[5000] = {1, 2, 3};
thread_local volatile int per_thread = 5;
char *volatile memory;
struct Early {
    int count = ++zero;
    ~Early() { std::cerr << "end"; }
} early;

int calls() {
    static int count;
    return ++count;
}

int descend(int depth) {
    volatile char frame[1000] = {};
    frame[depth % 1000] = 1;
    return depth ? descend(depth - 1) + frame[0] : 0;
}

void print_state(int number) {
    int old_errno = errno, file = open("/dev/null", O_RDONLY);
    close(file);
    struct sigaction action;
    sigaction(SIGUSR1, nullptr, &action);
    rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    int spread = 0;
    for (int place = 0; place < 8; place++) spread += table[place * 1000003] + filled[place * 600];
    auto *block = static_cast<volatile char *>(calloc(5000, 1));
    std::cout << old_errno << ' ' << given << ' ' << early.count << ' ' << per_thread << ' ' << calls()
              << ' ' << spread << ' ' << rand() << ' ' << 1.0 / 3 << ' ' << 255 << ' ' << file << ' '
              << fegetround() << ' ' << (_mm_getcsr() & 0x8040) << ' ' << !getenv("MARK") << ' '
              << (action.sa_handler == SIG_DFL) << ' ' << (files.rlim_cur > 100) << ' '
              << access("litter", F_OK) << ' ' << access("../litter", F_OK) << ' ' << MB_CUR_MAX << ' '
              << (clock() < CLOCKS_PER_SEC / 10) << ' ' << int(block[number % 5000]) << std::endl;
}

int main() {
    char letter;
    int number;
    if (scanf("%c %d", &letter, &number) != 2) return 9;
    print_state(number);
    rlimit few = {50, 50};
    switch (letter) {
    case 'b': given++, per_thread++, table[number % 8 * 1000003]++, filled[number % 8 * 600]++; break;
    case 'c': srand(number), errno = 5, setenv("MARK", "1", 1); break;
    case 'd': descend(200); break;
    case 'e': return 3;
    case 'f': fesetround(FE_UPWARD), _mm_setcsr(_mm_getcsr() | 0x8040); break;
    case 'g': std::ios::sync_with_stdio(false), std::cout << std::hex << std::setprecision(2); break;
    case 'h': for (int i = 0; i < 100; i++) memset(memory = (char *)malloc(5000), 1, 5000); break;
    case 'i': memset(memory = (char *)malloc(300000), 1, 300000); break;
    case 'j': open("/dev/null", O_RDONLY), close(0); break;
    case 'k': signal(SIGUSR1, SIG_IGN), setlocale(LC_ALL, "C.UTF-8"); break;
    case 'l': fprintf(stderr, "%5000s", ""); break;
    case 'm': atexit([] { fputs("bye", stderr); }), ungetc('x', stdin); break;
    case 'n': printf("never flushed"), _exit(0);
    case 'o': printf("%5000s", ""); break;
    case 'p': try { std::vector<int>().at(1); } catch (std::exception &) {} break;
    case 'q': printf("%d", number), fclose(stdout); return 0;
    case 'A': abort();
    case 'C': if (!fork()) alarm(60), pause(); break;
    case 'D': mkdir("litter", 0700), chdir("litter"); break;
    case 'F': fclose(fopen("litter", "w")); break;
    case 'L': setrlimit(RLIMIT_NOFILE, &few); break;
    case 'M': memset(memory = (char *)malloc(80 << 20), 1, 80 << 20); break;
    case 'P': mprotect((void *)((size_t)&table[1000003] & ~4095), 4096, PROT_NONE); break;
    case 'S': *memory = 1; break;
    case 'H': std::thread([] { given++; }).join(); break;
    case 'T': while (clock() < 60L * CLOCKS_PER_SEC) {} break;
    case 'W': sleep(60);
    }
    printf("%d", number);
}
