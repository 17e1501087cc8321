/* Langton's ant on a 256 by 256 torus. The input is a number of steps; the output is the black cells. */
#include <stdint.h>
#include <stdio.h>

static uint8_t black[1 << 16];

int main(void) {
    static const int8_t east[] = {0, 1, 0, -1}, south[] = {-1, 0, 1, 0};
    long steps, total = 0;
    if (scanf("%ld", &steps) != 1) return 1;
    uint8_t x = 0, y = 0;
    unsigned facing = 0;
    while (steps--) {
        uint8_t *cell = &black[y << 8 | x];
        facing = (facing + 1 + 2 * *cell) % 4;
        *cell ^= 1;
        x += east[facing];
        y += south[facing];
    }
    for (unsigned cell = 0; cell < sizeof black; cell++) total += black[cell];
    printf("%ld\n", total);
}
